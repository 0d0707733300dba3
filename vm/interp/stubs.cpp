#include "interp/stubs.hpp"

#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/dispatch_counts.hpp"
#include "interp/slow_paths.hpp"
#include "object/klass.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

using enum Reg;
using enum BasicType;

constexpr size_t anchor = offsetof(ThreadContext, anchor);
constexpr Address frame_limit{thread, offsetof(ThreadContext, frame_limit)};
constexpr Address anchor_position{thread, anchor + offsetof(FrameAnchor, position)};
constexpr Address anchored_frame{thread, anchor + offsetof(FrameAnchor, frame)};
constexpr Address receiver{frame};

}  // namespace

LinkerOffsets& linker_offsets() {
  static auto* const offsets = static_cast<LinkerOffsets*>(allocate_low(sizeof(LinkerOffsets)));
  return *offsets;
}

void Stubs::anchor_frame(FrameState state) {
  const bool names_method = state == FrameState::entering || state == FrameState::native;
  masm_.store(int_, anchor_position, names_method ? t0 : ip);
  masm_.store(int_, in_thread(anchor + offsetof(FrameAnchor, state)), static_cast<int32_t>(state));
  masm_.store(long_, anchored_frame, frame);
}

void Stubs::branch_if_exception(Label target) {
  masm_.load(int_, t5, in_thread(offsetof(ThreadContext, pending_exception)));
  masm_.branch(Condition::not_equal, int_, t5, 0, target);
}

void Stubs::resume_at_anchor() {
  masm_.load(int_, ip, anchor_position);
  masm_.load(long_, frame, anchored_frame);
  masm_.dispatch(0);
}

void Stubs::poll_and_dispatch() {
  masm_.branch(Condition::above_equal, long_, frame, frame_limit, poll_at_label_);
  masm_.dispatch(0);
}

// One comparison serves for stack overflow and for safepoints.
void Stubs::enter_method(Reg entry) {
  if (entry == none) {
    masm_.load(int_, ip, entry_of(t0));
  } else {
    masm_.move(long_, ip, entry);
  }
  masm_.branch(Condition::above_equal, long_, frame, frame_limit, poll_at_entry_);
  masm_.dispatch(0);
}

void Stubs::reenter_method() {
  masm_.load(int_, t0, anchor_position);
  masm_.load(int_, ip, entry_of(t0));
  masm_.dispatch(0);
}

void Stubs::return_to_caller(bool has_value) {
  masm_.load(long_, ip, {frame, Frame::return_address_slot * int32_t{sizeof(Slot)}});
  masm_.load(long_, frame, {frame, Frame::caller_frame_slot * int32_t{sizeof(Slot)}});
  if (has_value) {
    masm_.load(int_, t0, {ip, -int32_t{sizeof(uint32_t)}});
    masm_.store(long_, {frame, 0, t0}, tos);
  }
  masm_.dispatch(0);
}

// Other threads add to the table and replace it. The mask is acquired so that the table is at least as large as it
// says, and the selector so that its target is there.
void Stubs::probe_selector_table(Reg klass, Reg selector, Label missed) {
  masm_.arithmetic(Arithmetic::and_, int_, t2, selector, ordered(at(klass, offsetof(KlassHeader, selector_mask))));
  masm_.load(int_, t3, at(klass, offsetof(KlassHeader, selector_table)));
  masm_.branch(Condition::not_equal, int_, selector, ordered({t3, offsetof(SelectorEntry, selector), t2}), missed);
  masm_.load(int_, t0, {t3, offsetof(SelectorEntry, target), t2});
}

Label Stubs::fault(Fault kind, int32_t offset, Reg first, Reg second) {
  const auto [entry, is_new] = faults_.try_emplace({kind, offset, first, second});
  if (is_new) entry->second = masm_.new_label();
  return entry->second;
}

template <typename Body>
LowAddress Stubs::stub(const char* name, Body body) {
  masm_.align_entry();
  const StubCodeMark mark(buffer_, "stubs", name);
  body();
  return low_address(mark.begin());
}

// A stub that a stream names as its instruction.
template <typename Body>
LowAddress Stubs::codelet_stub(const char* name, Body body) {
  return stub(name, [&] {
    if (DispatchCounts::is_enabled()) DispatchCounts::generate_hook(masm_, [name] { return name; });
    body();
  });
}

// The word before the instruction is zero, which is the result slot of a call that returns there.
template <typename Body>
LowAddress Stubs::entry_stream(const char* name, Body body) {
  auto* words = static_cast<LowAddress*>(allocate_low(2 * sizeof(LowAddress)));
  words[1] = codelet_stub(name, body);
  return low_address(&words[1]);
}

StubAddresses Stubs::generate(bool with_tracing) {
  StubAddresses addresses;
  addresses.call_stub = reinterpret_cast<StubAddresses::CallStub>(from_low<uint8_t>(stub("call_stub", [&] {
    masm_.enter_from_c();
    masm_.bind(call_method);
    addresses.call_method = low_address(buffer_.here());
    enter_method();
  })));
  addresses.return_to_runtime = entry_stream("return_to_runtime", [&] { masm_.return_to_c(); });
  addresses.unwind = stub("unwind", [&] {
    masm_.bind(unwind);
    masm_.call_c(reinterpret_cast<const void*>(slow_path::unwind), {});
    resume_at_anchor();
  });
  stub("poll_at_label", [&] {
    masm_.bind(poll_at_label_);
    call_runtime(slow_path::poll, FrameState::label);
    masm_.dispatch(0);
  });
  stub("poll_at_entry", [&] {
    masm_.bind(poll_at_entry_);
    call_runtime(slow_path::poll, FrameState::entering);
    reenter_method();
  });
  addresses.first_call = entry_stream("first_call", [&] {
    call_runtime(slow_path::prepare_method, FrameState::entering, {t0});
    reenter_method();
  });
  addresses.native_call = entry_stream("native_call", [&] {
    call_runtime(slow_path::call_native, FrameState::native, {frame, t0});
    masm_.move(double_, float_tos, tos);
    return_to_caller(true);
  });
  addresses.intrinsic_codelet = codelet_stub("intrinsic", [&] {
    const Label declined = masm_.new_label();
    masm_.load(long_, t2, at(ip, offsetof(IntrinsicEntry, intrinsic)));
    masm_.call_c(t2, {frame});
    masm_.branch(Condition::equal, int_, tos, 0, declined);
    masm_.load(long_, tos, {frame});
    masm_.move(double_, float_tos, tos);
    return_to_caller(true);
    masm_.bind(declined);
    masm_.load(int_, t0, at(ip, offsetof(IntrinsicEntry, method)));
    masm_.load(int_, ip, ordered(at(ip, offsetof(IntrinsicEntry, otherwise))));
    masm_.dispatch(0);
  });
  stub("search_supertypes", [&] {
    const auto saved = {tos, t0, t1, t2, t3, t4, t5};
    masm_.bind(search_supertypes);
    masm_.enter_subroutine(saved, none);
    masm_.call_c(reinterpret_cast<const void*>(slow_path::is_subtype), {t6, t7});
    masm_.move(int_, t7, tos);
    masm_.leave_subroutine(saved);
  });
  addresses.selector_miss = generate_selector_miss();
  generate_linkers(addresses);
  for (size_t state = 0; with_tracing && state < tos_state_count; state++)
    generate_trace_stub(static_cast<TosState>(state));
  return addresses;
}

// Tries the entry after the first, where a collision usually ends up, before it asks the runtime.
LowAddress Stubs::generate_selector_miss() {
  return stub("selector_miss", [&] {
    const Label ask = masm_.new_label();
    masm_.bind(selector_miss);
    masm_.load(int_, t4, receiver);
    masm_.load(int_, t4, in_object(t4, Object::klass_offset));
    masm_.arithmetic(Arithmetic::add, int_, t2, t1, int32_t{sizeof(SelectorEntry)});
    masm_.arithmetic(Arithmetic::and_, int_, t2, t2, ordered(at(t4, offsetof(KlassHeader, selector_mask))));
    masm_.load(int_, t3, at(t4, offsetof(KlassHeader, selector_table)));
    masm_.branch(Condition::not_equal, int_, t1, ordered({t3, offsetof(SelectorEntry, selector), t2}), ask);
    masm_.load(int_, t0, {t3, offsetof(SelectorEntry, target), t2});
    enter_method();

    masm_.bind(ask);
    masm_.load(int_, t0, at(t1, Selector::method_offset));
    call_runtime(slow_path::select, FrameState::entering, {t4, t1});
    masm_.move(int_, t0, tos);
    enter_method();
  });
}

// Saves the cached value where the tracer can see it, and where a collection can update it.
void Stubs::generate_trace_stub(TosState state) {
  if constexpr (!is_product) {
    static constexpr const char* names[] = {"trace_btos", "trace_ctos", "trace_stos", "trace_itos", "trace_ltos",
                                            "trace_ftos", "trace_dtos", "trace_atos", "trace_vtos"};
    stub(names[static_cast<size_t>(state)], [&] {
      const auto saved = {is_floating(state) ? float_tos : tos};
      const Label threw = masm_.new_label();
      masm_.bind(trace[static_cast<size_t>(state)] = masm_.new_label());
      masm_.enter_subroutine(saved, t1);
      masm_.move_constant(t0, static_cast<uint64_t>(state));
      anchor_frame(FrameState::instruction);
      masm_.call_c(reinterpret_cast<const void*>(BytecodeTracer::trace), {t0, t1});
      branch_if_exception(threw);
      masm_.leave_subroutine(saved);
      masm_.bind(threw);
      masm_.abandon_subroutine(saved);
      masm_.jump(unwind);
    });
  }
}

void Stubs::load_linker_field(Reg to, Reg object, size_t which) {
  masm_.move_constant(t5, low_address(&linker_offsets()) + which);
  masm_.load(int_, t5, {t5});
  masm_.arithmetic(Arithmetic::add, long_, t5, t5, heap);
  masm_.load(int_, to, {t5, 0, object, ref_shift});
}

// The MemberName is the linker's last argument. The target's frame simply does not count it.
void Stubs::pop_member_name(Reg member) {
  masm_.load(int_, member, at(t0, Method::argument_slots_offset));
  masm_.load(int_, member, {frame, -int32_t{sizeof(Slot)}, member, 3});
}

void Stubs::load_target(Reg member) {
  load_linker_field(t1, member, offsetof(LinkerOffsets, method));
  load_linker_field(t0, t1, offsetof(LinkerOffsets, vmtarget));
}

void Stubs::find_target_of_handle(Reg handle) {
  load_linker_field(t1, handle, offsetof(LinkerOffsets, form));
  load_linker_field(t1, t1, offsetof(LinkerOffsets, vmentry));
  load_target(t1);
}

void Stubs::find_target_of_member() {
  pop_member_name(t1);
  load_target(t1);
}

void Stubs::generate_linkers(StubAddresses& addresses) {
  const auto linker = [&](Linker which) -> LowAddress& { return addresses.linkers[static_cast<size_t>(which)]; };
  const auto load_receiver = [&](Reg to) {
    masm_.load(int_, to, receiver);
    masm_.branch(Condition::equal, int_, to, 0, null_receiver_);
  };

  stub("null_receiver", [&] {
    masm_.bind(null_receiver_);
    masm_.move_constant(t1, static_cast<uint64_t>(Fault::null_pointer));
    call_runtime(slow_path::raise, FrameState::entering, {t1});
  });
  linker(Linker::invoke_basic) = entry_stream("invoke_basic", [&] {
    load_receiver(t1);
    find_target_of_handle(t1);
    enter_method();
  });
  linker(Linker::link_to_static) = entry_stream("link_to_static", [&] {
    find_target_of_member();
    enter_method();
  });
  linker(Linker::link_to_special) = entry_stream("link_to_special", [&] {
    load_receiver(t1);
    find_target_of_member();
    enter_method();
  });
  linker(Linker::link_to_virtual) = linker(Linker::link_to_interface) = entry_stream("link_to_virtual", [&] {
    const Label by_selector = masm_.new_label();
    load_receiver(t4);
    masm_.load(int_, t4, in_object(t4, Object::klass_offset));
    pop_member_name(t1);
    load_linker_field(t1, t1, offsetof(LinkerOffsets, vmindex));
    masm_.branch_on_bits(Condition::equal, t1, 1, by_selector);
    masm_.load(int_, t0, {t4, -1, t1});
    enter_method();
    masm_.bind(by_selector);
    probe_selector_table(t4, t1, selector_miss);
    enter_method();
  });
}

void Stubs::generate_faults() {
  stub("faults", [&] {
    const Label raise = masm_.new_label();
    masm_.bind(raise);
    call_runtime(slow_path::raise, FrameState::faulted, {t0, t6, t7});
    for (const auto& [key, label] : faults_) {
      const auto [kind, offset, first, second] = key;
      masm_.bind(label);
      if (first != none) masm_.move(int_, t6, first);
      if (second != none) masm_.move(int_, t7, second);
      masm_.move_constant(t0, static_cast<uint64_t>(kind));
      if (offset != 0) masm_.arithmetic(Arithmetic::add, long_, ip, ip, offset);
      masm_.jump(raise);
    }
  });
}

}  // namespace vm
