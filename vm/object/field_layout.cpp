#include <algorithm>

#include "base/fatal.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"

namespace vm {
namespace {

// Places fields largest first, references together. Smaller ones fill what alignment leaves before the first.
// Returns the end.
uint32_t place(std::vector<Field*> fields, uint32_t start) {
  const auto rank = [](const Field* field) {
    return 2 * size_of(field->type) + (field->type == BasicType::reference ? 1 : 0);
  };
  std::stable_sort(fields.begin(), fields.end(), [&](const Field* a, const Field* b) { return rank(a) > rank(b); });
  if (fields.empty()) return start;
  // Libraries find AccessibleObject.override, at 12, by the offset of a lone boolean in a class of their own.
  if (start == Object::header_size && size_of(fields[0]->type) == 1) start += sizeof(Ref);
  const uint32_t gap_end = align_up(start, size_of(fields[0]->type));
  uint32_t gap = start;
  uint32_t end = gap_end;
  for (Field* field : fields) {
    const uint32_t size = size_of(field->type);
    uint32_t& next = align_up(gap, size) + size <= gap_end ? gap : end;
    field->offset = align_up(next, size);
    next = field->offset + size;
  }
  return end;
}

// Statics follow the fields of java.lang.Class, which is not laid out yet when its own supertypes are.
constexpr uint32_t mirror_instance_size = 112;

}  // namespace

void Klass::lay_out_fields() {
  fields_.reserve(file().fields.size());
  const auto add = [&](const FieldInfo* info, Symbol name, Symbol descriptor, AccessFlags flags) {
    fields_.push_back({this, info, name, descriptor, 0, flags, basic_type_of(descriptor.view()[0])});
  };
  for (const FieldInfo& info : file().fields) add(&info, info.name, info.descriptor, info.flags);
  const bool is_boot = loader_data_->is_boot();
  for (const InjectedField& injected : injected_fields()) {
    if (!is_boot || name_ != injected.holder.name() || !injected.releases) continue;
    add(nullptr, Symbol::of(injected.name), Symbol::of(injected.descriptor), {AccessFlags::private_});
  }

  std::vector<Field*> instance_fields;
  std::vector<Field*> static_primitives;
  uint32_t statics_end = mirror_instance_size;
  for (Field& field : fields_) {
    if (!field.flags.is_static()) {
      instance_fields.push_back(&field);
    } else if (field.type != BasicType::reference) {
      static_primitives.push_back(&field);
    } else {
      field.offset = statics_end;
      statics_end += sizeof(Ref);
      static_reference_count_++;
    }
  }
  statics_size_ = align_up(place(static_primitives, statics_end), object_alignment) - mirror_instance_size;

  fields_end_ = place(instance_fields, super_ != nullptr ? super_->fields_end_ : Object::header_size);
  instance_size = align_up(fields_end_, object_alignment);
  if (shape == Shape::mirror) {
    guarantee(instance_size <= mirror_instance_size, "java.lang.Class has more fields than its objects have room for");
    instance_size = mirror_instance_size;
  }

  if (super_ != nullptr) reference_offsets_ = super_->reference_offsets_;
  const bool declares_referent = is_boot && name_ == known::Reference.name();
  for (const Field* field : instance_fields) {
    if (field->type != BasicType::reference || (declares_referent && field->name == "referent")) continue;
    reference_offsets_.push_back(field->offset);
  }
  std::sort(reference_offsets_.begin(), reference_offsets_.end());
}

}  // namespace vm
