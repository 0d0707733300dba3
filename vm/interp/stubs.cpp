// The stubs: code that is generated once, and that codelets, streams or C++ jump to.
#include "interp/stubs.hpp"

#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/frame_observer.hpp"
#include "interp/slow_paths.hpp"
#include "interp/tuning.hpp"
#include "object/klass.hpp"
#include "runtime/frames.hpp"

namespace vm {

using enum Reg;
using enum BasicType;

Label Stubs::fault(Fault kind, int32_t offset, Reg first, Reg second) {
  const auto [entry, is_new] = faults_.try_emplace({kind, offset, first, second});
  if (is_new) {
    entry->second = masm_.new_label();
    new_faults_.push_back(entry->first);
  }
  return entry->second;
}

std::vector<uint32_t*> Stubs::shared_labels() {
  std::vector<uint32_t*> ids;
  for (Label* label : {&unwind, &call_method, &selector_miss, &search_supertypes, &single_step, &poll_at_label_,
                       &poll_after_load_pins_, &poll_at_entry_, &alarm_is_near_, &raise_, &count_pair_}) {
    ids.push_back(&label->id);
  }
  for (auto& [key, label] : faults_) ids.push_back(&label.id);
  return ids;
}

void Stubs::count_dispatch(LazyName name) {
  if (counts_.is_on()) counts_.generate_hook(masm_, std::move(name), count_pair_);
}

LowAddress Stubs::stub(const char* name, const std::function<void()>& body) {
  masm_.align_entry();
  const StubCodeMark mark(buffer_, "stubs", name);
  body();
  return low_address(mark.begin());
}

// A stub that a stream names as its instruction.
LowAddress Stubs::codelet_stub(const char* name, const std::function<void()>& body) {
  return stub(name, [&] {
    count_dispatch([name] { return name; });
    body();
  });
}

LowAddress Stubs::constant_word(uint32_t word) {
  masm_.switch_to(SectionKind::constants);
  const LowAddress address = low_address(buffer_.here());
  masm_.emit_word(word);
  masm_.switch_to(SectionKind::instructions);
  return address;
}

// A stream whose one instruction is this stub. A callee that returns to it takes the word before it as the offset of
// the result's slot.
LowAddress Stubs::entry_stream(const char* name, const std::function<void()>& body) {
  const LowAddress codelet = codelet_stub(name, body);
  constant_word(0);
  return constant_word(codelet);
}

StubAddresses Stubs::generate(bool with_tracing) {
  StubAddresses addresses;
  addresses.null_cell = constant_word(static_cast<uint32_t>(Ref::null));
  addresses.call_stub = reinterpret_cast<StubAddresses::CallStub>(from_low<uint8_t>(stub("call_stub", [&] {
    masm_.enter_from_c();
    masm_.bind(call_method);
    addresses.call_method = low_address(buffer_.here());
    enter_method();
  })));
  addresses.resume_stub = reinterpret_cast<StubAddresses::ResumeStub>(from_low<uint8_t>(stub("resume_stub", [&] {
    masm_.enter_from_c();
    masm_.reserve_native_stack(t0);
    masm_.call_c(reinterpret_cast<const void*>(slow_path::resume_continuation), {t0});
    load_anchor();
    masm_.jump(tos);
  })));
  addresses.return_to_runtime = entry_stream("return_to_runtime", [&] { masm_.return_to_c(); });
  addresses.unwind = stub("unwind", [&] {
    masm_.bind(unwind);
    masm_.call_c(reinterpret_cast<const void*>(slow_path::unwind), {});
    resume_at_anchor();
  });
  stub("poll_at_label", [&] {
    masm_.bind(poll_after_load_pins_);
    masm_.arithmetic(Arithmetic::sub, long_, ip, ip, load_pins_length);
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
    call_runtime(FrameObserver::exists() ? slow_path::call_native_observed : slow_path::call_native, FrameState::native,
                 {frame, t0});
    masm_.move(double_, float_tos, tos);
    return_to_caller(true);
  });
  addresses.early_return = entry_stream("early_return", [&] {
    masm_.load(long_, tos, {frame});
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
    const auto saved = {tos, t0, t1, t2, t3, t4, t5, own0, own1, p0, p1, p2, p3, p4, p5};
    masm_.bind(search_supertypes);
    masm_.enter_subroutine(saved, none);
    masm_.call_c(reinterpret_cast<const void*>(slow_path::is_subtype), {t6, t7});
    masm_.move(int_, t7, tos);
    masm_.leave_subroutine(saved);
  });
  stub("raise", [&] {
    masm_.bind(raise_);
    call_runtime(slow_path::raise, FrameState::faulted, {t0, t6, t7});
  });
  addresses.selector_miss = generate_selector_miss();
  generate_linkers(addresses);
  if (with_tracing) generate_single_step();
  if (counts_.counts_pairs()) generate_count_pair();
  return addresses;
}

// Linear probing: tries the next entry of the selector table, where a collision usually ends up, and then asks the
// runtime.
LowAddress Stubs::generate_selector_miss() {
  return stub("selector_miss", [&] {
    const Label ask = masm_.new_label();
    masm_.bind(selector_miss);
    masm_.load(int_, t4, {frame});  // The receiver.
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

// The first is the way into a traced stream. The second is a subroutine of the traced entries. It does not return if
// the frame has moved to another stream.
void Stubs::generate_single_step() {
  stub("alarm_is_near", [&] {
    masm_.bind(alarm_is_near_);
    call_runtime(slow_path::begin_single_steps, FrameState::label);
    resume_at_anchor();
  });
  stub("single_step", [&] {
    const Label has_left = masm_.new_label();
    masm_.bind(single_step);
    masm_.enter_subroutine({}, none);
    anchor_frame(FrameState::instruction);
    masm_.call_c(reinterpret_cast<const void*>(slow_path::single_step), {});
    masm_.branch(Condition::equal, int_, tos, 0, has_left);
    masm_.leave_subroutine({});
    masm_.bind(has_left);
    masm_.abandon_subroutine({});
    branch_if_exception(unwind);
    resume_at_anchor();
  });
}

void Stubs::generate_count_pair() {
  stub("count_pair", [&] {
    const auto saved = {tos, t0, t1, t2, t3, t4, t5, float_tos, p0, p1, p2, p3, p4, p5};
    masm_.bind(count_pair_);
    masm_.enter_subroutine(saved, none);
    masm_.call_c(reinterpret_cast<const void*>(DispatchCounts::count_pair), {t6, t7});
    masm_.leave_subroutine(saved);
  });
}

void Stubs::generate_faults() {
  if (new_faults_.empty()) return;
  masm_.switch_to(SectionKind::stubs);
  stub("faults", [&] {
    for (const FaultKey& key : std::exchange(new_faults_, {})) {
      const auto [kind, offset, first, second] = key;
      masm_.bind(faults_.at(key));
      if (kind == Fault::retry) {
        masm_.load(int_, ip, {ip, offset});
        masm_.dispatch(0);
        continue;
      }
      if (first != none) masm_.move(int_, t6, first);
      if (second != none) masm_.move(int_, t7, second);
      masm_.move_constant(t0, static_cast<uint64_t>(kind));
      if (offset != 0) masm_.arithmetic(Arithmetic::add, long_, ip, ip, offset);
      masm_.jump(raise_);
    }
  });
  masm_.switch_to(SectionKind::instructions);
}

}  // namespace vm
