#include "interp/costs/library_state.hpp"

#include <algorithm>

#include "loader/jdk_loaders.hpp"

namespace vm {
namespace {

// In one object. What is replaced more often is working state, such as the result for the latest argument.
constexpr uint32_t most_replacements = 32;

// These go by name, since loading a class could start a collection.
bool implements(const Klass* klass, Symbol interface) {
  return std::ranges::any_of(klass->all_interfaces(), [&](const Klass* one) { return one->name() == interface; });
}

bool is_task(const Klass* klass) {
  return implements(klass, "java/lang/Runnable"_symbol) || implements(klass, "java/util/concurrent/Future"_symbol);
}

bool is_hash_map(const Klass* klass) { return implements(klass, "java/util/Map"_symbol); }

bool is_flag(const Field* field) { return field != nullptr && field->type == BasicType::boolean; }

int32_t length_if_array(Ref object) {
  return Object::at(object)->klass()->is_array() ? Object::at(object)->length() : 0;
}

bool holds_array(const Field& field) { return field.descriptor.view().starts_with('['); }

// As `next` does in a bucket's node.
bool links_to_own_class(const Field& field) {
  const std::string_view type = field.descriptor.view();
  return field.type == BasicType::reference && type.substr(1, type.size() - 2) == field.holder->name().view();
}

const Field* declared_field_at(Klass* klass, uint64_t offset, bool is_static) {
  for (const Field& field : klass->fields()) {
    if (field.offset == offset && field.flags.is_static() == is_static) return &field;
  }
  return nullptr;
}

// A thread belongs to whoever runs it, but it also holds the values of the library's ThreadLocals. The collector
// decides what a Reference's own fields hold.
bool is_kept_by_library(const Field& field) {
  const Symbol holder = field.holder->name();
  if (!field.holder->is_from_jdk() || (field.type != BasicType::reference && !is_flag(&field))) return false;
  if (field.flags.is_static()) return true;
  if (holder == "java/lang/Thread"_symbol) return field.name == "threadLocals"_symbol;
  return holder != "java/lang/ref/Reference"_symbol &&
         !(field.holder->is_library_state && implements(field.holder, "java/lang/Runnable"_symbol));
}

// Null unless the library keeps a reference or a flag there.
const Field* library_field_at(Object* object, uint64_t offset) {
  const Field* field = nullptr;
  if (object->klass()->shape == Shape::mirror && offset >= object->klass()->instance_size) {
    field = declared_field_at(Klass::of_mirror(object), offset, true);
  } else {
    for (Klass* klass = object->klass(); klass != nullptr && field == nullptr; klass = klass->super())
      field = declared_field_at(klass, offset, false);
  }
  return field != nullptr && is_kept_by_library(*field) ? field : nullptr;
}

}  // namespace

bool is_callers_class(const Klass& klass) {
  if (!klass.is_from_jdk()) return !klass.is_array();
  return klass.is_hidden() && !klass.loader().is_boot() && kind_of(klass.loader()) != LoaderKind::platform;
}

std::optional<CellAccess> LibraryState::read(Object* object, uint64_t offset) {
  const Field* field = library_field_at(object, offset);
  if (field != nullptr && field->flags.is_final()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const std::optional<Cell> cell = find_cell(object, offset, field);
  if (!cell) return std::nullopt;
  const bool is_empty = !is_flag(field) && object->field<Ref>(offset) == Ref::null;
  if (!is_empty && field != nullptr && field->holder->name() == "java/lang/ref/ReferenceQueue"_symbol &&
      field->name == "head"_symbol)
    return CellAccess{*cell, false, true};
  // A map's other arrays, for counting and for growing, are usually absent.
  const bool is_of_buckets = field == nullptr || !holds_array(*field) || field->name == "table"_symbol;
  return !cell->is_table() || (is_empty && is_of_buckets) ? std::optional(CellAccess{*cell, is_empty}) : std::nullopt;
}

std::optional<CellAccess> LibraryState::write(Object* object, uint64_t offset, uint32_t value) {
  const Field* field = library_field_at(object, offset);
  if (is_flag(field) ? object->field<uint8_t>(offset) == (value & 1) : Ref{value} == Ref::null) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const std::optional<Cell> cell = find_cell(object, offset, field);
  if (!cell) return std::nullopt;
  const uint32_t latest_old = latest_number_;
  if (!is_flag(field)) reach(object, Ref{value});
  own_what_is_reached();
  const bool is_empty = !is_flag(field) && (cell->is_table() || object->field<Ref>(offset) == Ref::null);
  CellAccess fill{*cell, is_empty, false, latest_old + 1, latest_number_ - latest_old};
  if (cell->is_table() && field != nullptr && holds_array(*field))
    fill.buckets = object->field<Ref>(offset) == Ref::null ? Buckets::added : Buckets::replaced;
  if (is_empty) return fill;
  if (!is_flag(field) && fill.new_count == 0) return std::nullopt;
  uint32_t& replacements = owned_.find(object->ref())->replacements;
  if (replacements == most_replacements) return std::nullopt;
  replacements++;
  fill.extends_array = !is_flag(field) && length_if_array(Ref{value}) > length_if_array(object->field<Ref>(offset));
  return fill;
}

void LibraryState::own_appendix(Ref appendix) {
  const std::lock_guard lock(mutex_);
  if (appendix != Ref::null && !is_marked(appendix) && may_own(Object::at(appendix))) own(Object::at(appendix), 0);
  own_what_is_reached();
}

std::optional<Cell> LibraryState::find_cell(Object* object, uint64_t offset, const Field* field) {
  const bool is_array = object->klass()->shape == Shape::reference_array;
  if (!is_owned(object) || (!is_array && field == nullptr)) return std::nullopt;
  if (!is_marked(object->ref())) own(object, 0);
  own_what_is_reached();
  const Owned owned = *owned_.find(object->ref());
  if (owned.table != 0 && (is_array || links_to_own_class(*field))) return Cell{owned.table, 0};
  if (!is_array && holds_array(*field) && is_hash_map(object->klass())) return Cell{owned.number, 0};
  return Cell{owned.number, static_cast<uint32_t>(offset)};
}

bool LibraryState::may_own(Object* object) const {
  const Klass* klass = object->klass();
  if (klass->is_library_state) return true;
  if (klass->is_array()) return klass->shape == Shape::reference_array;
  if (klass->name() == "java/lang/String"_symbol || is_callers_class(*klass) || is_task(klass)) return false;
  if (!klass->is_reference_class() || klass->shape == Shape::soft_reference) return true;
  // An entry with a weak key, as in a thread's table of ThreadLocals, belongs to the key's owner.
  const Ref key = object->field<Ref>(known::reference_referent);
  return key == Ref::null || is_owned(Object::at(key));
}

void LibraryState::own(Object* object, uint32_t table) {
  owned_[object->ref()] = {++latest_number_, table};
  marks_.begin()[static_cast<uint32_t>(object->ref())] = 1;
  unscanned_.push_back(object);
}

void LibraryState::reach(Object* holder, Ref value) {
  if (value == Ref::null || is_marked(value) || !may_own(Object::at(value))) return;
  Object* object = Object::at(value);
  const Owned from = *owned_.find(holder->ref());
  if (object->klass()->is_array()) return own(object, is_hash_map(holder->klass()) ? from.number : 0);
  own(object, holder->klass()->is_array() || holder->klass() == object->klass() ? from.table : 0);
}

// A Class object's statics are left out, since each is published by a store of its own.
void LibraryState::own_what_is_reached() {
  while (!unscanned_.empty()) {
    Object* object = unscanned_.back();
    unscanned_.pop_back();
    const Klass* klass = object->klass();
    for (int32_t i = 0; klass->is_array() && i < object->length(); i++) reach(object, object->elements<Ref>()[i]);
    for (const uint32_t offset : klass->reference_offsets()) {
      const Ref value = object->field<Ref>(offset);
      if (value != Ref::null && !is_marked(value) && library_field_at(object, offset) != nullptr) reach(object, value);
    }
    if (klass->shape == Shape::soft_reference) reach(object, object->field<Ref>(known::reference_referent));
  }
}

void LibraryState::update_weak_roots(bool young_only, const WeakUpdate& update) {
  const auto set_mark_to = [this](uint8_t mark) {
    return [this, mark](Ref object) { marks_.begin()[static_cast<uint32_t>(object)] = mark; };
  };
  owned_.update(young_only, update, set_mark_to(0), set_mark_to(1));
}

}  // namespace vm
