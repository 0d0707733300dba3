// What the collector sees of a compiled frame.
//
// With a clock, the frame keeps alive exactly what the interpreter's frames would. All else that it holds, such as a
// hoisted load or a constant of its code, is weak.
#include "opto/code/frame_roots.hpp"

#include <algorithm>
#include <span>

#include "base/settings/options.hpp"
#include "opto/code/compiled_frames.hpp"
#include "opto/code/compiled_method.hpp"
#include "runtime/continuations/frame_survey.hpp"

namespace vm::opto {
namespace {

// Inlined methods share one frame, so its roots are visited once, for the outermost.
bool is_whole_compiled_frame(const Frame& frame) {
  return frame.state == FrameState::compiled && frame.inlined->caller == nullptr;
}

std::span<const ValuePlace> references_at(const SiteTable& table, const CodeSite& site) {
  return std::span(table.places).subspan(site.first_place, site.reference_count);
}

Ref& cell_at(Slot* return_slot, ValuePlace place) { return *reinterpret_cast<Ref*>(return_slot + place.code); }

// Several slots may share a place, which must be updated only once. So the visitor gets copies.
void keep_frame_state(const SiteTable& table, const CodeSite& site, const Slot* return_slot, RootVisitor& visitor) {
  const std::span<const ValuePlace> references = references_at(table, site);
  const auto holds_object = [&](ValuePlace place) {
    if (place.is_constant()) return table.constant_at(place).cell != nullptr;
    return std::ranges::find(references, place.code, &ValuePlace::code) != references.end();
  };
  size_t first_place = site.first_place + site.reference_count;
  for (const SiteScope* scope = site.scope; scope != nullptr; scope = scope->outer()) {
    const bool has_lost_stack = scope == site.scope && site.kind == SiteKind::fault;
    const size_t count = has_lost_stack ? scope->method->code().max_locals : scope->slot_count;
    for (const ValuePlace place : std::span(table.places).subspan(first_place, count)) {
      if (!holds_object(place)) continue;
      auto copy = static_cast<Ref>(table.value_at(place, return_slot));
      visitor.visit(copy);
    }
    first_place += scope->slot_count;
  }
}

void update_frame(Slot* return_slot, const WeakUpdate& update) {
  const CompiledMethod& code = CompiledMethod::of_frame(return_slot);
  bool has_lost_one = false;
  for (const ValuePlace place : references_at(code.table, code.site_of(return_slot))) {
    Ref& cell = cell_at(return_slot, place);
    if (cell == Ref::null) continue;
    update(cell);
    has_lost_one |= cell == Ref::null;
  }
  if (has_lost_one || code.cells.has_lost_one()) code.mark_for_deoptimization(return_slot);
}

}  // namespace

void CompiledFrames::visit_roots(const Frame& frame, RootVisitor& visitor) const {
  if (!is_whole_compiled_frame(frame)) return;
  CompiledMethod& code = CompiledMethod::of_frame(frame.return_slot);
  code.has_frames = true;
  const CodeSite& site = code.site_of(frame.return_slot);
  if (options().schedule.has_clock) return keep_frame_state(code.table, site, frame.return_slot, visitor);
  code.cells.keep_alive(visitor);
  for (const ValuePlace place : references_at(code.table, site)) visitor.visit(cell_at(frame.return_slot, place));
}

const Slot* CompiledFrames::survey(FrameAnchor anchor, FrameSurvey& survey) const {
  Slot* const java_frame_slot = anchor.frame - 1;
  const bool is_top = anchor.frame == Thread::current().anchor.frame;
  survey.pointers.push_back(java_frame_slot);
  Slot* const begin = java_frame_slot - (is_top ? saved_slots_ : 0);
  survey.add_native_slots(begin, begin);
  Slot* return_slot = anchor.frame;
  while (*return_slot != return_to_interpreter_) {
    if (return_slot != anchor.frame) survey.pass_boundary(Frame::java_frame_of_run(anchor.frame), return_slot);
    CompiledMethod& code = CompiledMethod::of_frame(return_slot);
    survey.keep(code.keeper());
    for (const ValuePlace place : references_at(code.table, code.site_of(return_slot)))
      survey.visit(cell_at(return_slot, place));
    return_slot += code.frame_slots;
  }
  Slot* const links = return_slot + 1 + Frame::link_slots;
  survey.add_native_slots(begin, links);
  return links;
}

void update_compiled_frames(const WeakUpdate& update) {
  Thread::for_each([&](const Thread& thread) {
    for (FrameIterator frames(StackView::whole(thread)); !frames.done(); frames.next()) {
      if (is_whole_compiled_frame(*frames)) update_frame(frames->return_slot, update);
    }
  });
}

}  // namespace vm::opto
