#pragma once

#include <jni.h>

#include <functional>
#include <mutex>

#include "interp/costs/weak_table.hpp"
#include "object/attachment.hpp"

namespace vm::jvmti {

// The tags of one environment. A tag of 0 is none. For threads that are running, or have stopped the world.
class TagTable final : public Attachment {
 public:
  jlong get(Ref object);
  void set(Ref object, jlong tag);
  void clear();
  // `visit` must not use the table.
  void for_each(const std::function<void(Ref, jlong)>& visit);

  // For RootSource::update_weak_roots(). `free` gets the tag of each object that has died.
  void update(bool young_only, const WeakUpdate& update, const std::function<void(jlong)>& free);

  // Calls `use` with the object's tag, which it may change, and returns what that returns.
  template <typename Use>
  auto edit(Ref object, Use use) {
    const jlong before = get(object);
    jlong tag = before;
    const auto result = use(tag);
    if (tag != before) set(object, tag);
    return result;
  }

 private:
  std::mutex mutex_;
  WeakTable<jlong> tags_;
};

}  // namespace vm::jvmti
