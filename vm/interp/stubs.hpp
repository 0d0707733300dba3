#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "arch/macro_assembler.hpp"
#include "base/memory/low_memory.hpp"
#include "interp/addresses.hpp"
#include "interp/dispatch_counts.hpp"
#include "interp/tos_state.hpp"
#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

enum class Fault : uint8_t {
  null_pointer,
  index,  // array, index
  divide_by_zero,
  cast,         // object's class, wanted class
  receiver,     // the same
  array_store,  // value's class
  retry,        // No exception: inlined code goes to the call that the site's word names.
};

// The linkers read these fields, whose offsets are not known until their classes are loaded.
struct LinkerOffsets : LowAllocated {
  uint32_t form, vmentry, method, vmtarget, vmindex;
  std::atomic<bool> are_known;
};

// Generated code that is entered from outside, or that stands in a Method's entry in place of a stream.
struct StubAddresses {
  using CallStub = Slot (*)(ThreadContext* thread, void* method, Slot* frame, uint8_t* heap);
  using ResumeStub = Slot (*)(ThreadContext* thread, size_t native_bytes, Slot* unused, uint8_t* heap);

  CallStub call_stub = nullptr;
  ResumeStub resume_stub = nullptr;
  // These are in the constants section: a root that is always null, and streams of one instruction.
  LowAddress null_cell = 0;
  LowAddress return_to_runtime = 0;
  LowAddress first_call = 0;
  LowAddress native_call = 0;
  LowAddress early_return = 0;          // Returns what is in the frame's first slot.
  std::array<LowAddress, 6> linkers{};  // By Linker.
  LinkerOffsets* linker_offsets = nullptr;

  LowAddress intrinsic_codelet = 0;
  // For compiled code: the labels of Stubs that have these names.
  LowAddress call_method = 0;
  LowAddress unwind = 0;
  LowAddress selector_miss = 0;
};

// The entry of a method that has an intrinsic.
struct IntrinsicEntry : LowAllocated {
  LowAddress codelet;
  LowAddress method;
  std::atomic<LowAddress> otherwise;  // What the entry would be without.
  NativeInvoker intrinsic;
};

// The load acquires. So the thread sees the whole stream, and the statics of any class that the translator found
// initialised.
inline Address entry_of(Reg method) { return ordered(at(method, Method::entry_offset)); }

// The code that codelets share, and the sequences that stubs and codelets both use.
class Stubs {
  CodeBuffer& buffer_;
  MacroAssembler& masm_;
  DispatchCounts& counts_;

 public:
  Stubs(CodeBuffer& buffer, MacroAssembler& masm, DispatchCounts& counts)
      : buffer_(buffer), masm_(masm), counts_(counts) {}

  StubAddresses generate(bool with_tracing);
  // In the stubs section: those that codelets have asked for since the last time.
  void generate_faults();
  // The ids of the labels that later codelets may use.
  std::vector<uint32_t*> shared_labels();
  // At an entry that a stream can name, if dispatches are counted. Changes t6 and t7, which hold nothing there.
  void count_dispatch(LazyName name);

  // Raises the exception for the site that is `offset` bytes into the current instruction.
  Label fault(Fault kind, int32_t offset, Reg first = Reg::none, Reg second = Reg::none);

  // Tells the runtime where the top frame is: at ip, or for a method that is not in a stream, at t0.
  void anchor_frame(FrameState state);
  // Calls a slow path with the frame anchored, and unwinds if it leaves an exception.
  template <typename Function>
  void call_runtime(Function* function, FrameState state, std::initializer_list<Reg> arguments = {}) {
    anchor_frame(state);
    masm_.call_c(reinterpret_cast<const void*>(function), arguments);
    branch_if_exception(unwind);
  }
  // Goes on wherever a slow path has left the anchor.
  void resume_at_anchor();
  void load_anchor();  // Into ip and frame.
  // Does the `charge` at ip, and moves ip past it. Changes t0.
  void charge_and_go_on();
  // Polls for a safepoint, at the branch target that is in ip.
  void poll(bool is_after_load_pins);
  // t0 is the Method, and its frame is current and holds the arguments. `entry` may hold its entry already.
  void enter_method(Reg entry = Reg::none);
  // Pops the frame. tos is stored in the call's result slot if there is a value.
  void return_to_caller(bool has_value);
  // Sets t0 to what the class has for the selector, or else goes to `missed`. Changes t2 and t3.
  void probe_selector_table(Reg klass, Reg selector, Label missed);
  // Both set t0 to the Method that a linker jumps to, and change t1 and t5. For the second, t0 is the linker.
  void find_target_of_handle(Reg handle);
  void find_target_of_member();

  Label unwind = masm_.new_label();
  Label call_method = masm_.new_label();        // enter_method(), for paths that are seldom taken.
  Label selector_miss = masm_.new_label();      // t1 is the selector; the callee's frame is current.
  Label search_supertypes = masm_.new_label();  // A subroutine: t7 = t6 is a subtype of t7.
  Label single_step = masm_.new_label();        // A subroutine.

 private:
  // stub_sequences.cpp
  void branch_if_exception(Label target);
  void reenter_method();

  // stubs.cpp
  LowAddress stub(const char* name, const std::function<void()>& body);
  LowAddress codelet_stub(const char* name, const std::function<void()>& body);
  LowAddress constant_word(uint32_t word);
  LowAddress entry_stream(const char* name, const std::function<void()>& body);
  LowAddress generate_selector_miss();
  void generate_single_step();
  void generate_count_pair();

  // linker_stubs.cpp
  void generate_linkers(StubAddresses& addresses);
  void load_linker_field(Reg to, Reg object, size_t which);
  void pop_member_name(Reg member);
  void load_target(Reg member);

  LinkerOffsets* linker_offsets_ = nullptr;  // Lasts as long as the code that reads it.
  Label poll_at_label_ = masm_.new_label();
  Label poll_after_load_pins_ = masm_.new_label();
  Label poll_at_entry_ = masm_.new_label();
  Label alarm_is_near_ = masm_.new_label();
  Label null_receiver_ = masm_.new_label();
  Label raise_ = masm_.new_label();
  Label count_pair_ = masm_.new_label();
  using FaultKey = std::tuple<Fault, int32_t, Reg, Reg>;
  std::map<FaultKey, Label> faults_;
  std::vector<FaultKey> new_faults_;
};

}  // namespace vm
