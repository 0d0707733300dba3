// The slow paths of calls, resolution and allocation. unwinding.cpp has those of exceptions and locks.
#include "interp/slow_paths.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "interp/costs/allocations.hpp"
#include "interp/costs/probes.hpp"
#include "interp/frame_moves.hpp"
#include "interp/frame_observer.hpp"
#include "interp/interpreter.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "interp/quickening.hpp"
#include "interp/translation.hpp"
#include "loader/linking.hpp"
#include "loader/resolution.hpp"
#include "loader/selection.hpp"
#include "runtime/builtin.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"
#include "runtime/plain_exceptions.hpp"
#include "runtime/reserved_stack.hpp"
#include "runtime/strings.hpp"
#include "runtime/uncounted_scope.hpp"

namespace vm::slow_path {
namespace {

const CodeletTable& codelets() { return Interpreter::get().codelets; }

LowAddress entry_of_linker(Linker linker) {
  LinkerOffsets& offsets = *codelets().stubs().linker_offsets;
  offsets.form = known::method_handle_form;
  offsets.vmentry = known::lambda_form_vmentry;
  offsets.method = known::member_name_method;
  offsets.vmtarget = known::resolved_method_vmtarget;
  offsets.vmindex = known::member_name_vmindex;
  offsets.are_known = true;
  return codelets().stubs().linkers[static_cast<size_t>(linker)];
}

// Only the boot loader's methods have intrinsics, and they are never unloaded, so the entry is never freed.
bool install_intrinsic(Method& method) {
  const NativeInvoker intrinsic = usable_intrinsic(method);
  if (intrinsic == nullptr || intrinsic_entry_of(method) != nullptr) return false;
  const StubAddresses& stubs = codelets().stubs();
  method.set_entry(
      low_address(new IntrinsicEntry{{}, stubs.intrinsic_codelet, low_address(&method), stubs.first_call, intrinsic}));
  return true;
}

void translate_first(Method& method) {
  // Nothing reaches the translator unverified, whoever found the method.
  if (method.holder()->state < ClassState::linked) link_class(method.holder());
  try {
    Translation::of(method.current()).stream_after(nullptr);
  } catch (const WorkBudget::Spent&) {
    throw_new(known::LinkageError, format("{} is too intricate to translate: its subroutines, branches and handlers "
                                          "combine in too many ways",
                                          method.to_string()));
  }
}

// A type check of null must not resolve its class, and its codelet does not look at the class either.
bool tests_null(Bytecode code, LowAddress position) {
  if (code != Bytecode::checkcast && code != Bytecode:: instanceof) return false;
  const layout::FrameOffset object = words_at<layout::SlotTypeCheck>(position).object;
  return static_cast<Ref>(Thread::current().anchor.frame[object / sizeof(Slot)]) == Ref::null;
}

// A charge that runs on into the resolver has a label. Without that test, the word might be an operand.
void patch_charge_before(const Stream& stream, LowAddress position, const CodeletTable::Entry& resolver,
                         const CodeletTable::Entry& codelet) {
  const LowAddress charge = position - charge_length;
  if (resolver.charged_start == 0 || charge < stream.address_of(stream.labels.front().word)) return;
  const std::atomic_ref word(*from_low<LowAddress>(charge));
  if (word == resolver.charged_start && stream.address_of(stream.site_at(charge, FrameState::label).word) == charge) {
    word.store(codelet.charged_start, std::memory_order_release);
  }
}

void write_fixed_words(LowAddress position, const Quickened& quick) {
  auto* next_word = from_low<uint32_t>(position + word_size);
  for (const uint32_t word : quick.words.given()) std::atomic_ref(*next_word++).store(word, std::memory_order_relaxed);
}

// The later instructions that would resolve alike then need no call of the runtime. After one that is resolved, all
// are.
void patch_twins(const Stream& stream, const Site& site, const Quickened& quick, LowAddress resolver,
                 LowAddress codelet) {
  if (stream.next_twins.empty()) return;
  for (uint32_t twin = stream.next_twins[&site - stream.sites.data()]; twin != 0; twin = stream.next_twins[twin]) {
    const LowAddress position = stream.address_of(stream.sites[twin].word);
    const std::atomic_ref codelet_word(*from_low<LowAddress>(position));
    if (codelet_word.load(std::memory_order_relaxed) != resolver) return;
    write_fixed_words(position, quick);
    codelet_word.store(codelet, std::memory_order_release);
  }
}

// A tier may do such a method's work without calling it. So with a clock, calling it must never overflow the stack.
bool enters_frameless_method(FrameAnchor anchor) {
  return options().schedule.has_clock && anchor.state == FrameState::entering &&
         may_skip_bytecode(*from_low<Method>(anchor.position));
}

[[gnu::noinline]] Slot invoke_locked(NativeInvoker invoker, Slot* frame, Method* method) {
  const ObjectLock lock(method->flags().is_static() ? method->holder()->mirror() : from_slot<Handle>(frame[0]));
  return invoker(frame, method);
}

Slot made(Handle object) {
  move_frame_if_due(GoesOn::after, to_slot(object));
  return to_slot(object);
}

}  // namespace

void poll() {
  guarded([] {
    Thread& thread = Thread::current();
    if (!enters_frameless_method(thread.anchor)) check_java_stack(thread.anchor.frame);
    thread.poll();
    thread.run_poll_actions();
    move_frame_if_due(GoesOn::before);
  });
}

void prepare_method(Method* method) {
  guarded([&] {
    if (method->linker() != Linker::none) return method->set_entry(entry_of_linker(method->linker()));
    if (method->flags().is_abstract()) {
      const Klass* receiver = from_slot<Handle>(Thread::current().anchor.frame[0]).klass();
      throw_abstract_method_error(receiver, *method);
    }
    if (install_intrinsic(*method)) return;
    if (!method->flags().is_native()) {
      translate_first(*method);
      return move_frame_if_due(GoesOn::before);
    }
    method->native_invoker = NativeBinder::get().bind(*method);
    install_entry(*method, codelets().stubs().native_call);
  });
}

void check_frame() {
  guarded([] {
    Thread& thread = Thread::current();
    Method& method = Stream::holding(thread.anchor.position).method();
    if (reinterpret_cast<uintptr_t>(thread.anchor.frame + frame_slots_of(method.code())) < thread.stack_limit()) return;
    thread.anchor = {low_address(&method), FrameState::entering, thread.anchor.frame};
    throw_stack_overflow();
  });
}

[[gnu::flatten]] Slot call_native(Slot* frame, Method* method) {
  return guarded([&] {
    const NativeInvoker invoker = method->native_invoker.load(std::memory_order_relaxed);
    return method->flags().is_synchronized() ? invoke_locked(invoker, frame, method) : invoker(frame, method);
  });
}

Slot call_native_observed(Slot* frame, Method* method) {
  return guarded([&] { return FrameObserver::get().call_native(*method, [&] { return call_native(frame, method); }); });
}

const void* resume_continuation(Slot* native_room) {
  Thread& thread = Thread::current();
  const StubAddresses& stubs = codelets().stubs();
  const void* const after_lock = guarded([&] { return thaw_continuation(thread, native_room); });
  guarded([&] {
    const bool is_at_lock = thread.anchor.state == FrameState::instruction;
    finish_resuming(thread);
    if (!is_at_lock) return;
    move_frame_if_due((thread.locks().back().flags & LockEntry::for_method) != 0 ? GoesOn::before : GoesOn::after);
  });
  FrameAnchor& top = thread.anchor;
  if (top.state == FrameState::native && FrameObserver::exists())
    guarded([&] { FrameObserver::get().note_native_exit(*from_low<Method>(top.position), 0); });
  if (thread.pending_exception != Ref::null)
    return top.state == FrameState::compiled ? after_lock : from_low<void>(stubs.unwind);
  if (top.state == FrameState::compiled) top = {0, FrameState::none, Frame::java_frame_of_run(top.frame)};
  if (top.state == FrameState::none || top.state == FrameState::instruction) return after_lock;
  if (top.state != FrameState::label) top.position = stubs.early_return;
  if (top.state == FrameState::native) top.frame[0] = 0;
  return from_low<void>(*from_low<LowAddress>(top.position));
}

Method* select(Klass* receiver, const Selector* selector) {
  return guarded([&] { return select_method(receiver, *selector); });
}

// Threads that race here write the same words. The codelet's address is written last, which publishes them.
uintptr_t resolve() {
  return guarded([]() -> uintptr_t {
    const LowAddress position = Thread::current().anchor.position;
    const Stream& stream = Stream::holding(position);
    const Site& site = stream.site_at(position, FrameState::instruction);
    const uint32_t bci = site.place.bci;
    const Instruction instruction = stream.method().code().at(bci);
    if (tests_null(instruction.code(), position)) {
      return codelets().entry(layout_of(stream.method(), instruction).id, 0).start;
    }
    const UncountedScope uncounted;
    const Quickened quick = quicken(stream.method(), instruction);
    if (instruction.code() == Bytecode::invokedynamic) note_appendix(resolve_call(&stream.method(), bci).appendix);
    const CodeletTable::Entry& codelet = codelets().entry(quick.id, 0);
    write_fixed_words(position, quick);
    const CodeletTable::Entry& resolver = codelets().entry(instruction.code(), 0);
    const std::atomic_ref codelet_word(*from_low<LowAddress>(position));
    if (const LowAddress current = codelet_word;
        quick.is_lasting && (current == resolver.start || current == resolver.traced_start)) {
      codelet_word.store(current == resolver.start ? codelet.start : codelet.traced_start, std::memory_order_release);
      if (stream.is_charged) patch_charge_before(stream, position, resolver, codelet);
      patch_twins(stream, site, quick, resolver.start, codelet.start);
    }
    move_frame_if_due(GoesOn::before);
    return codelet.start;
  });
}

void retranslate(bool is_hot) {
  guarded([&] {
    LowAddress& position = Thread::current().anchor.position;
    const Stream& outdated = Stream::holding(position);
    const Place place = outdated.site_at(position, FrameState::label).place;
    Translation& translation = Translation::of(outdated.method());
    if (outdated.is_resumable && FrameObserver::exists() && FrameObserver::get().holds_top_frame(outdated.method())) {
      words_at<layout::BlockCountdown>(position).runs_left = options().hot_after;
      return;
    }
    if (is_hot) translation.note_heat();
    // The new stream lacks the block if a branch to it now tests a constant. Then the frame stays, and stops counting.
    if (const auto label = translation.stream_after(&outdated).label_address(place)) {
      position = *label;
    } else {
      words_at<layout::BlockCountdown>(position).runs_left = std::numeric_limits<int32_t>::max();
    }
  });
}

Slot new_instance(Klass* klass) {
  return guarded([&] { return made(vm::new_instance(klass)); });
}

void register_finalizer() {
  guarded([] { register_instance(from_slot<Handle>(Thread::current().anchor.frame[0])); });
}

Slot new_array(Klass* klass, int32_t length) {
  return guarded([&]() -> Slot {
    if (length >= 0) return made(vm::new_array(klass, length));
    raise_plain_exception(PlainException::negative_size, new_string(std::to_string(length)));
    return 0;
  });
}

Slot new_multi_array(Klass* klass, uint32_t dimensions, const Slot* lengths) {
  return guarded([&] {
    std::vector<int32_t> values(dimensions);
    std::transform(lengths, lengths + dimensions, values.begin(), from_slot<int32_t>);
    return made(count_multi_array(vm::new_multi_array(klass, values)));
  });
}

uint32_t is_subtype(const Klass* klass, const Klass* wanted) { return klass->is_subtype_of(wanted) ? 1 : 0; }

}  // namespace vm::slow_path
