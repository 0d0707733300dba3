#include "service/jvmti/heap/tag_table.hpp"

namespace vm::jvmti {

jlong TagTable::get(Ref object) {
  const std::lock_guard lock(mutex_);
  const jlong* tag = tags_.find(object);
  return tag != nullptr ? *tag : 0;
}

void TagTable::set(Ref object, jlong tag) {
  const std::lock_guard lock(mutex_);
  if (tag == 0) return tags_.erase(object);
  tags_[object] = tag;
}

void TagTable::clear() {
  const std::lock_guard lock(mutex_);
  tags_ = {};
}

void TagTable::for_each(const std::function<void(Ref, jlong)>& visit) {
  const std::lock_guard lock(mutex_);
  tags_.for_each(visit);
}

void TagTable::update(bool young_only, const WeakUpdate& update, const std::function<void(jlong)>& free) {
  const auto update_or_free = [&](Ref& cell) {
    const Ref before = cell;
    update(cell);
    if (cell == Ref::null) free(*tags_.find(before));
  };
  const auto ignore = [](Ref) {};
  tags_.update(young_only, update_or_free, ignore, ignore);
}

}  // namespace vm::jvmti
