#pragma once

#include <jni.h>

#include <cstdint>
#include <vector>

#include "object/method.hpp"
#include "replay/format/coding.hpp"

namespace vm::replay {

// A call of a logged native, or all the native code below a thread's first Java frame.
struct ReplayedCall {
  const Slot* arguments = nullptr;
  const Method* method = nullptr;
  const ReplayedCall* outer = nullptr;
  std::vector<uint32_t> locals = {};  // The names that it has given.
};

// The references and IDs that the recorded native code held, by the names that its events gave them. Even the weak ones
// keep their objects alive here, since the program cannot tell. Each function throws BadRecording for a wrong name.
class HeldObjects {
 public:
  jobject get_object(Decoder& fields, const ReplayedCall& call) const;
  uint32_t get_new_object_name(Decoder& fields);
  // `owner` is null for a global reference.
  void set_object(uint32_t name, Ref object, ReplayedCall* owner);
  void release_locals(const ReplayedCall& call);

  void* get_member(Decoder& fields) const;
  uint32_t get_new_member_name(Decoder& fields);
  void set_member(uint32_t name, void* id) { members_[name] = id; }

 private:
  struct Held {
    Ref* root;
    const ReplayedCall* owner = nullptr;
  };

  std::vector<Held> objects_;
  std::vector<void*> members_;
};

}  // namespace vm::replay
