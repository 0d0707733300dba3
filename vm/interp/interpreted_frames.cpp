#include "interp/interpreted_frames.hpp"

#include "bytecode/stack_effect.hpp"
#include "interp/frame_moves.hpp"
#include "interp/translation.hpp"
#include "runtime/service_threads.hpp"

namespace vm {
namespace {

std::vector<uint32_t> find_reference_slots(const Stream& stream, LowAddress position, FrameState state) {
  Method& method = stream.method();
  const uint32_t first_home = method.code().max_locals;
  const Site& site = stream.site_at(position, state);
  TypeFlow::Types types = Translation::of(method).type_flow().types_at(site.place);
  if (state == FrameState::faulted) types.resize(first_home);
  // The callee has the arguments now, and may let them die.
  if (state == FrameState::calling)
    types.resize(types.size() - StackEffect(method.code().at(site.place.bci), method.pool()).popped_slots());

  std::vector<uint32_t> slots;
  for (uint32_t slot = 0; slot < types.size(); slot++) {
    const uint32_t depth = slot - first_home;
    const bool is_unwritten =
        slot >= first_home && depth < Site::foldable_depth && (site.unwritten_homes >> depth & 1) != 0;
    if (types[slot] == SlotType::reference && !is_unwritten) slots.push_back(slot);
  }
  return slots;
}

}  // namespace

const Slot* InterpretedFrames::read(FrameAnchor anchor, Frame& frame) const {
  frame = {&Stream::holding(anchor.position).method(), anchor.frame, anchor.position, anchor.state};
  return nullptr;
}

int InterpretedFrames::bci(const Frame& frame) const {
  return Stream::holding(frame.position).site_at(frame.position, frame.state).place.bci;
}

void InterpretedFrames::visit_roots(const Frame& frame, RootVisitor& visitor) const {
  Stream& stream = Stream::holding(frame.position);
  const std::vector<uint32_t>* slots = stream.reference_maps.find(frame.position, frame.state);
  if (slots == nullptr) [[unlikely]] {
    slots = stream.reference_maps.add(frame.position, frame.state,
                                      find_reference_slots(stream, frame.position, frame.state));
  }
  for (const uint32_t slot : *slots) visitor.visit(*reinterpret_cast<Ref*>(frame.slots + slot));
}

Slot* InterpretedFrames::stack_top(FrameAnchor anchor) const {
  return anchor.frame + frame_slots_of(Stream::holding(anchor.position).method().code());
}

int64_t InterpretedFrames::uncharged(FrameAnchor anchor) const {
  const Stream& stream = Stream::holding(anchor.position);
  if (!stream.is_charged) return 0;
  return -StepClock::charge_for(stream.is_in_scope) * stream.bytecodes_ahead(anchor.position, anchor.state);
}

RestOfRun InterpretedFrames::rest_of_run(const Frame& frame) const {
  const Stream& stream = Stream::holding(frame.position);
  const bool is_under_way = frame.state == FrameState::instruction || frame.state == FrameState::faulted;
  if (!stream.is_charged || !stream.is_in_scope || !is_under_way) return {};
  return {frame.method->code().at(bci(frame)).next_bci(), stream.bytecodes_ahead(frame.position, frame.state)};
}

Slot InterpretedFrames::call(Thread& thread, Method* method, Slot* frame) const {
  if (counts_.is_on()) counts_.admit(thread, !is_service_thread());
  return stubs_.call_stub(&thread, method, frame, heap_base);
}

Slot InterpretedFrames::resume(Thread& thread, size_t native_slots) const {
  return stubs_.resume_stub(&thread, native_slots * sizeof(Slot), nullptr, heap_base);
}

void InterpretedFrames::update_frames(Thread& thread) const {
  for (FrameIterator frame(StackView::whole(thread)); !frame.done(); frame.next())
    frame_kinds().of(frame->state).catch_up(*frame);
  move_calling_frames(thread);
}

}  // namespace vm
