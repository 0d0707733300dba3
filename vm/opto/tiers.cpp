// Decides what to compile when the interpreter finds something hot, and moves hot loops to their code.
#include "interp/tiers.hpp"

#include "base/immortal.hpp"
#include "base/settings/options.hpp"
#include "interp/dispatch_counts.hpp"
#include "interp/translation.hpp"
#include "object/metadata.hpp"
#include "opto/code_lifetime.hpp"
#include "opto/compile_queue.hpp"
#include "opto/compiled_frames.hpp"
#include "opto/compiler.hpp"
#include "opto/method_history.hpp"
#include "opto/runtime_calls.hpp"
#include "runtime/monitors.hpp"

namespace vm {
namespace {

using opto::CompiledMethod;
using opto::MethodHistory;

std::atomic<bool> has_booted = false;

// Until a method that is waiting for its code asks again, and moves up the queue.
int32_t next_reminder() { return options().compiler.compile_after / 4 + 1; }

std::vector<LockEntry*> locks_of(const Thread& thread, const Slot* frame) {
  std::vector<LockEntry*> locks;
  for (LockEntry* entry = nullptr; (entry = latest_lock_of(thread, frame, entry)) != nullptr;) locks.push_back(entry);
  return locks;
}

opto::LoopEntry describe_loop(Method& method, uint32_t bci, const Slot* frame) {
  opto::LoopEntry entry{bci, static_cast<uint32_t>(locks_of(Thread::current(), frame).size()), {}};
  const TypeFlow::Types types = Translation::of(method).type_flow().types_at({0, static_cast<uint16_t>(bci)});
  for (uint32_t slot = 0; slot < method.code().max_locals; slot++) {
    const Ref object = types[slot] == SlotType::reference ? static_cast<Ref>(frame[slot]) : Ref::null;
    entry.classes.push_back(object != Ref::null ? Object::at(object)->klass() : nullptr);
  }
  return entry;
}

// 0 if the loop has no code that fits the frame.
LowAddress enter_loop_code(Method& method, uint32_t bci, Slot* frame) {
  const Thread& thread = Thread::current();
  const std::lock_guard lock(opto::compiler_mutex());
  const CompiledMethod* code = MethodHistory::of(method).code_for(bci);
  if (code == nullptr || thread.is_native_stack_low()) return 0;
  const std::vector<LockEntry*> locks = locks_of(thread, frame);
  if (locks.size() != code->loop_entry->lock_count) return 0;
  for (LockEntry* entry : locks) entry->set_holder(Frame::lock_holder_of_run(frame));
  return low_address(code->entry_stream.data());
}

class TierPolicy final : public HotCodeHandler {
 public:
  LowAddress on_hot_method(Method& method, Profile& profile) override;
  LowAddress on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame) override;
};

}  // namespace

const opto::SharedCode& opto::shared_code() { return immortal<SharedCode>(); }

bool has_compiler() { return opto::has_back_end(); }

// Dispatches are counted to study the interpreter, and plain codelets are chosen for the same reason.
bool is_compiler_on() {
  return options().compiler.is_enabled && options().fold && !DispatchCounts::is_enabled() && has_compiler();
}

void initialize_compiler() {
  options().compiler.commands.announce();
  if (!is_compiler_on()) return;
  immortal<opto::SharedCode>() = opto::generate_shared_code();
  Metadata::get().interpreted_entry = opto::shared_code().call_interpreter;
  auto* lifetime = new opto::CodeLifetime();
  Metadata::get().dependencies.add(*lifetime);
  Heap::get().roots.add(*lifetime);
  frame_kinds().compiled = new opto::CompiledFrames();
  frame_kinds().return_to_compiled = opto::shared_code().return_to_compiled;
  Translation::hot_code_handler = new TierPolicy();
}

void allow_compilation() { has_booted = true; }

LowAddress TierPolicy::on_hot_method(Method& method, Profile& profile) {
  profile.counts().calls_left = options().compiler.is_eager ? 1 : next_reminder();
  if (!has_booted) return 0;
  opto::request_compilation(method, nullptr);
  const std::lock_guard lock(opto::compiler_mutex());
  const CompiledMethod* code = MethodHistory::of(method).code_for({});
  return code != nullptr ? low_address(code->entry_stream.data()) : 0;
}

// Code for the whole method serves its next call. Code for the loop is worth making only if this call may last.
LowAddress TierPolicy::on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame) {
  constexpr int32_t rounds_after_a_trap = 16;
  constexpr uint64_t long_call = 1000;  // In rounds.
  profile.counts().rounds_left = Profile::rounds_per_call * next_reminder();
  if (!has_booted) return 0;
  LowAddress entry = enter_loop_code(method, bci, frame);
  // A method's loops share the countdown, which may have run out in one that has hardly been profiled.
  if (entry == 0 && (options().compiler.is_eager || profile.runs_of(bci) >= static_cast<uint64_t>(next_reminder()))) {
    const uint64_t calls = profile.runs_of(0);
    const bool had_code = MethodHistory::code_size(method) != 0;
    if (had_code || bci == 0 || profile.runs_of(bci) > long_call * calls || opto::waits_for_code()) {
      const opto::LoopEntry loop = describe_loop(method, bci, frame);
      opto::request_compilation(method, &loop);
    }
    if (calls > 1) opto::request_compilation(method, nullptr);
    entry = enter_loop_code(method, bci, frame);
  }
  if (entry != 0) profile.counts().rounds_left = rounds_after_a_trap;
  return entry;
}

}  // namespace vm
