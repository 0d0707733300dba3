// The stubs between compiled code, the interpreter and the runtime. In the interpreter rsi is the Method that is being
// entered, rdi a selector, and rsp is aligned for a call.
#include "arch/x86_64/back_end/short_copies.hpp"
#include "arch/x86_64/back_end/x86_back_end.hpp"
#include "base/settings/options.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/frame_observer.hpp"
#include "interp/interpreter.hpp"
#include "interp/slow_paths.hpp"
#include "object/klass.hpp"
#include "opto/code/runtime_calls.hpp"

namespace vm::opto {
namespace {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

constexpr size_t anchor_offset = offsetof(ThreadContext, anchor);
constexpr x86::Mem anchor_position = thread_word(anchor_offset + offsetof(FrameAnchor, position), 4);
constexpr x86::Mem anchor_state = thread_word(anchor_offset + offsetof(FrameAnchor, state), 4);
constexpr x86::Mem anchor_frame = thread_word(anchor_offset + offsetof(FrameAnchor, frame));

// With the Java frame and the return address, a multiple of 16.
constexpr int32_t saved_bytes = (Registers::count + 1) / 2 * 16;

// `jmp [rax + compiled_entry_offset]` and an int3: the call goes on to whatever the Method's entry now is.
static_assert(Method::compiled_entry_offset <= INT8_MAX);
constexpr uint32_t jump_through_method = 0xCC0060FF | Method::compiled_entry_offset << 16;

class SharedCodeGenerator {
 public:
  explicit SharedCodeGenerator(Helpers& helpers) : helpers_(helpers) {}

  SharedCode run() {
    shared_.return_to_compiled = low_address(&return_stream_[1]);
    shared_.saved_slots = saved_bytes / sizeof(Slot);
    shared_.dead_entry = jump_through_method;
    generate_runtime_calls();
    generate_interpreter_calls();
    generate_selector_miss();
    generate_entries();
    helper(Helper::copy_bytes, "copy_bytes", [&] { generate_short_copy(as_); });
    buffer_.make_executable("compiler stubs");
    return shared_;
  }

 private:
  template <typename Body>
  LowAddress stub(const char* name, Body body) {
    as_.align(asmjit::AlignMode::kData, 16);
    const StubCodeMark mark(buffer_, "compiler", name);
    body();
    return low_address(mark.begin());
  }

  template <typename Body>
  void helper(Helper which, const char* name, Body body) {
    helpers_[which] = stub(name, body);
  }

  void transfer_registers(bool saves) {
    for (uint32_t reg = 0; reg < Registers::count; reg++) {
      const x86::Mem place = x86::qword_ptr(rsp, saved_bytes - 8 - static_cast<int32_t>(reg) * 8);
      const asmjit::Operand value =
          reg < Registers::integers ? asmjit::Operand(value_registers[reg]) : x86::xmm(reg - Registers::integers);
      as_.emit(reg < Registers::integers ? x86::Inst::kIdMov : x86::Inst::kIdMovsd, saves ? place : value,
               saves ? value : place);
    }
  }

  void store_countdown() {
    if (has_clock_) as_.mov(thread_word(offsetof(ThreadContext, countdown)), countdown_register);
  }

  void load_countdown() {
    if (has_clock_) as_.mov(countdown_register, thread_word(offsetof(ThreadContext, countdown)));
  }

  void load_trail_top() {
    if (has_clock_) as_.mov(trail_register, thread_word(offsetof(ThreadContext, trail_top)));
  }

  // For a place where no register holds a value.
  void load_clock() {
    load_countdown();
    load_trail_top();
  }

  // Without a trail, its register may hold a value. Leaves the flags as they are.
  void load_trail_top_if_any() {
    if (!has_clock_) return;
    const asmjit::Label has_none = as_.newLabel();
    as_.mov(rcx, thread_word(offsetof(ThreadContext, trail_top)));
    as_.jecxz(rcx, has_none);
    as_.mov(trail_register, rcx);
    as_.bind(has_none);
  }

  void save_registers() {
    store_countdown();
    as_.push(rbp);
    as_.sub(rsp, saved_bytes);
    transfer_registers(true);
  }

  // Leaves the flags as they are.
  void restore_and_return() {
    transfer_registers(false);
    load_countdown();
    load_trail_top_if_any();
    as_.lea(rsp, x86::ptr(rsp, saved_bytes + 8));
    as_.ret();
  }

  void anchor_compiled_frame(int32_t distance) {
    as_.lea(rax, x86::ptr(rsp, distance));
    as_.mov(anchor_frame, rax);
    as_.mov(anchor_state, static_cast<int>(FrameState::compiled));
  }

  template <typename Function>
  void call_cpp(Function* function) {
    as_.mov(rax, reinterpret_cast<uintptr_t>(function));
    as_.call(rax);
  }

  // The function returns a ResumePoint, in rax and rdx.
  void leave_by(ResumePoint (*function)()) {
    call_cpp(function);
    load_clock();
    as_.mov(rbp, anchor_frame);
    as_.mov(rsp, rax);
    as_.jmp(rdx);
  }

  void dispatch() {
    as_.mov(ecx, x86::dword_ptr(rbx));
    as_.jmp(rcx);
  }

  void generate_runtime_calls() {
    const asmjit::Label anchored = as_.newLabel();
    // No registers are saved: the site is a call, across which no value is in one.
    helper(Helper::unwind, "unwind_compiled", [&] {
      store_countdown();
      as_.push(rbp);
      anchor_compiled_frame(8);
      as_.bind(anchored);
      leave_by(runtime::unwind);
    });
    helper(Helper::call_runtime, "call_runtime", [&] {
      save_registers();
      anchor_compiled_frame(saved_bytes + 8);
      as_.mov(rdi, rbp);
      as_.call(rcx);
      as_.cmp(pending_exception(), 0);
      as_.jne(anchored);
      restore_and_return();
    });
    helper(Helper::take_trap, "take_trap", [&] {
      as_.mov(java_slot(0), rax);
      save_registers();
      anchor_compiled_frame(saved_bytes + 8);
      leave_by(runtime::take_trap);
    });
    helper(Helper::search_supertypes, "search_supertypes_compiled", [&] {
      search_interfaces();
      save_registers();
      as_.mov(edi, eax);
      as_.mov(esi, ecx);
      call_cpp(slow_path::is_subtype);
      as_.cmp(eax, 1);
      restore_and_return();
    });
  }

  // Returns if ecx is an interface, which is nearly always so. Changes no register.
  void search_interfaces() {
    const asmjit::Label next = as_.newLabel();
    const asmjit::Label done = as_.newLabel();
    const asmjit::Label missing = as_.newLabel();
    const asmjit::Label other = as_.newLabel();
    // Object and the primitives have none either, but their words never ask for a search.
    as_.cmp(x86::dword_ptr(rcx, offsetof(KlassHeader, reflected_super)), 0);
    as_.jne(other);
    as_.push(rdx);
    as_.mov(rdx, x86::qword_ptr(rax, offsetof(KlassHeader, first_interface)));
    as_.bind(next);
    as_.cmp(rdx, x86::qword_ptr(rax, offsetof(KlassHeader, interfaces_end)));
    as_.je(missing);
    as_.add(rdx, sizeof(Klass*));
    as_.cmp(ecx, x86::dword_ptr(rdx, -int32_t{sizeof(Klass*)}));
    as_.jne(next);
    as_.bind(done);
    as_.pop(rdx);
    as_.ret();
    as_.bind(missing);
    as_.test(ecx, ecx);
    as_.jmp(done);
    as_.bind(other);
  }

  void store_arguments() {
    for (uint32_t i = 0; i < Registers::arguments; i++) as_.mov(java_slot(static_cast<int>(i)), value_registers[i]);
  }

  // The callee's return writes its result where the caller's frame link points, which is just below the stack.
  void link_frame() {
    store_countdown();
    as_.push(rbp);
    as_.lea(rdx, x86::ptr(rsp, 8 - Frame::compiled_link_distance * 8));
    as_.mov(java_slot(Frame::caller_frame_slot), rdx);
    as_.mov(edx, shared_.return_to_compiled);
    as_.mov(java_slot(Frame::return_address_slot), rdx);
    as_.mov(esi, eax);
  }

  // The frame then looks like one that the interpreter is entering.
  template <typename Function>
  void call_while_entering(Function* function) {
    store_arguments();
    link_frame();
    as_.mov(anchor_position, esi);
    as_.mov(anchor_state, static_cast<int>(FrameState::entering));
    as_.mov(anchor_frame, rbp);
    call_cpp(function);
    as_.cmp(pending_exception(), 0);
    as_.jne(interpreter_.unwind);
  }

  // What the interpreter's native_call and then return_to_compiled would do, without the two dispatches.
  void call_native_and_return() {
    as_.mov(anchor_position, esi);
    as_.mov(anchor_state, static_cast<int>(FrameState::native));
    as_.mov(anchor_frame, rbp);
    as_.mov(rdi, rbp);
    call_cpp(FrameObserver::exists() ? slow_path::call_native_observed : slow_path::call_native);
    as_.cmp(pending_exception(), 0);
    as_.jne(interpreter_.unwind);
    load_clock();
    as_.pop(rbp);
    as_.ret();
  }

  void generate_interpreter_calls() {
    helper(Helper::call_interpreter, "call_interpreter", [&] {
      store_arguments();
      helpers_[Helper::call_with_frame] = low_address(buffer_.here());
      link_frame();
      as_.mov(ebx, x86::dword_ptr(rsi, Method::entry_offset));
      as_.cmp(rbp, thread_word(offsetof(ThreadContext, frame_limit)));
      as_.jae(interpreter_.call_method);
      const asmjit::Label is_native = as_.newLabel();
      as_.cmp(ebx, interpreter_.native_call);
      as_.short_().je(is_native);
      dispatch();
      as_.bind(is_native);
      call_native_and_return();
    });
    shared_.call_interpreter = helpers_[Helper::call_interpreter];
    return_stream_[1] = stub("return_to_compiled", [&] {
      load_clock();
      as_.pop(rbp);
      as_.cmp(pending_exception(), 0);
      as_.jne(helpers_[Helper::unwind]);
      as_.ret();
    });
    helper(Helper::poll_at_entry, "poll_at_compiled_entry", [&] {
      call_while_entering(runtime::poll_at_entry);
      load_clock();
      as_.pop(rbp);
      for (uint32_t i = 0; i < Registers::arguments; i++) as_.mov(value_registers[i], java_slot(static_cast<int>(i)));
      as_.test(al, al);
      as_.mov(eax, anchor_position);
      as_.cmovz(rbx, compiled_entry_of_eax());
      as_.jmp(rbx);
    });
    helper(Helper::enter_interpreter, "enter_interpreter", [&] {
      call_while_entering(runtime::enter_interpreter);
      as_.mov(ebx, anchor_position);
      dispatch();
    });
  }

  // Searches the rest of the table. If the class has not met the selector, the interpreter's stub asks the runtime.
  void generate_selector_miss() {
    helper(Helper::miss_selector, "miss_selector", [&] {
      const asmjit::Label next = as_.newLabel();
      const asmjit::Label found = as_.newLabel();
      as_.mov(ebx, object_word(rsi, Object::klass_offset));
      as_.mov(r13d, x86::dword_ptr(rbx, offsetof(KlassHeader, selector_mask)));
      as_.mov(ebx, x86::dword_ptr(rbx, offsetof(KlassHeader, selector_table)));
      as_.mov(r11d, ecx);
      as_.lea(eax, x86::ptr(r13, sizeof(SelectorEntry)));  // A stale mask may cover a part with no empty entry.
      as_.bind(next);
      as_.add(r11d, sizeof(SelectorEntry));
      as_.and_(r11d, r13d);
      as_.cmp(ecx, x86::dword_ptr(rbx, r11, 0, offsetof(SelectorEntry, selector)));
      as_.short_().je(found);
      as_.sub(eax, sizeof(SelectorEntry));
      as_.jg(next);
      store_arguments();
      link_frame();
      as_.mov(edi, ecx);
      as_.jmp(interpreter_.selector_miss);
      as_.bind(found);
      as_.mov(eax, x86::dword_ptr(rbx, r11, 0, offsetof(SelectorEntry, target)));
      load_trail_top();
      as_.jmp(compiled_entry_of_eax());
    });
  }

  // An interpreted callee would overwrite the frame's links, so they go on the native stack.
  void generate_entries() {
    shared_.enter_compiled = stub("enter_compiled", [&] {
      as_.push(java_slot(Frame::return_address_slot));
      as_.push(java_slot(Frame::caller_frame_slot));
      as_.mov(ecx, x86::dword_ptr(rbx, sizeof(LowAddress)));
      load_clock();
      as_.call(rcx);
      shared_.return_to_interpreter = low_address(buffer_.here());
      store_countdown();
      as_.pop(rbp);
      as_.pop(rbx);
      as_.mov(ecx, x86::dword_ptr(rbx, -int32_t{sizeof(uint32_t)}));
      as_.mov(x86::qword_ptr(rbp, rcx), rax);
      as_.movq(xmm0, rax);
      dispatch();
    });
    shared_.resume_interpreter = stub("resume_interpreter", [&] {
      as_.cmp(pending_exception(), 0);
      as_.jne(interpreter_.unwind);
      as_.mov(ebx, anchor_position);
      dispatch();
    });
  }

  Helpers& helpers_;
  const bool has_clock_ = options().schedule.has_clock;
  const StubAddresses& interpreter_ = Interpreter::get().codelets.stubs();
  CodeBuffer buffer_{allocate_low_pages(8 * kilobyte)};
  x86::Assembler as_{&buffer_.holder()};
  // The word before its instruction is the offset of the result's slot.
  LowAddress* return_stream_ = static_cast<LowAddress*>(allocate_low(2 * sizeof(LowAddress)));
  SharedCode shared_;
};

}  // namespace

SharedCode X86BackEnd::generate_shared_code() {
  helpers_.stress_counter = low_address(allocate_low(sizeof(int32_t)));
  return SharedCodeGenerator(helpers_).run();
}

}  // namespace vm::opto
