#pragma once

#include <string>
#include <vector>

#include "heap/roots.hpp"
#include "jdk/binding/boundary.hpp"
#include "replay/play/held_objects.hpp"
#include "replay/play/replayed_turns.hpp"
#include "replay/play/script.hpp"
#include "replay/shared/native_roles.hpp"

namespace vm::replay {

// Stands in for all native code but what only asks the VM, and for the launcher.
class ReplayedCalls final : public Boundary, private RootSource {
 public:
  ReplayedCalls(Script& script, ReplayedTurns& turns);

  const JniTable& functions() const override { return functions_; }
  uint64_t call(Slot* arguments, Method& method, const std::function<uint64_t()>& run) override;
  void* adopt_function(const Method& method, const char* symbol, void* found) override;
  void note_new_thread(Thread& thread) override { turns_.number_thread(thread); }
  void note_attaching(ThreadWish& wish) override;
  bool takes_signal(int number) override {
    Script::interrupt(number);
    return true;
  }

  // Does what the native code below the current thread's Java frames did, until that detached the thread.
  void play_thread();

 private:
  struct ReplayedThread;

  void after_collection() override { callees_.forget(); }
  void take_call(const Slot* arguments, const Method& method);
  void repeat_effect(ReplayedCall& call);
  void repeat_array_write(Decoder fields, const ReplayedCall& call);
  void repeat_entry(Decoder fields);

  Script& script_;
  ReplayedTurns& turns_;
  const JniTable& functions_;
  Callees callees_;
  std::vector<std::string> callee_names_;
  HeldObjects held_;
};

}  // namespace vm::replay
