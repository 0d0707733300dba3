#include "replay/play/held_objects.hpp"

#include <utility>

#include "heap/roots.hpp"
#include "jdk/entry.hpp"
#include "loader/loading.hpp"
#include "replay/shared/jni_effects.hpp"

namespace vm::replay {
namespace {

const Ref* argument_cell(Decoder& fields, const ReplayedCall* call) {
  for (uint64_t depth = fields.number(); depth != 0 && call != nullptr; depth--) call = call->outer;
  if (call == nullptr || call->method == nullptr) Decoder::reject();
  const uint64_t place = fields.number_up_to(call->method->argument_slots());
  return place == 0 ? call->method->holder()->mirror().cell()
                    : reinterpret_cast<const Ref*>(call->arguments + place - 1);
}

}  // namespace

jobject HeldObjects::get_object(Decoder& fields, const ReplayedCall& call) const {
  switch (fields.choice(ObjectForm::boot_class)) {
    case ObjectForm::null: return nullptr;
    case ObjectForm::argument: return jobject_at(argument_cell(fields, &call));
    case ObjectForm::name:
      if (const uint64_t name = fields.number(); name < objects_.size() && *objects_[name].root != Ref::null) {
        return jobject_at(objects_[name].root);
      }
      break;
    case ObjectForm::boot_class:
      if (const Klass* klass = in_vm([&] { return find_boot_class(CountedSymbol(fields.text())); })) {
        return jobject_at(klass->mirror().cell());
      }
  }
  Decoder::reject();
}

uint32_t HeldObjects::get_new_object_name(Decoder& fields) {
  const uint64_t name = fields.number_up_to(objects_.size());
  if (name == objects_.size()) objects_.push_back({new_global_root(Handle())});
  return name;
}

void HeldObjects::set_object(uint32_t name, Ref object, ReplayedCall* owner) {
  *objects_[name].root = object;
  if (std::exchange(objects_[name].owner, owner) != owner && owner != nullptr) owner->locals.push_back(name);
}

// A name may have gone to another call meanwhile.
void HeldObjects::release_locals(const ReplayedCall& call) {
  for (const uint32_t name : call.locals) {
    if (objects_[name].owner == &call) set_object(name, Ref::null, nullptr);
  }
}

void* HeldObjects::get_member(Decoder& fields) const {
  const uint64_t name = fields.number();
  if (name >= members_.size() || members_[name] == nullptr) Decoder::reject();
  return members_[name];
}

uint32_t HeldObjects::get_new_member_name(Decoder& fields) {
  const uint64_t name = fields.number_up_to(members_.size());
  if (name == members_.size()) members_.push_back(nullptr);
  return name;
}

}  // namespace vm::replay
