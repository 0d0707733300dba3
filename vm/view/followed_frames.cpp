#include "view/followed_frames.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/settings/options.hpp"
#include "bytecode/stack_effect.hpp"
#include "loader/resolution.hpp"

namespace vm::view {
namespace {

// The page draws the objects of no more frames than this.
constexpr size_t frames_with_objects = 32;

uint32_t cell_of(const TypedValue& value) { return static_cast<uint32_t>(value.slot); }

// The first of the operand stack's slots that the instruction has filled, if the stack now ends at `end`.
uint32_t first_pushed_slot(Instruction instruction, const Method& method, uint32_t end) {
  const BytecodeInfo& row = instruction.info();
  uint32_t first = end - StackEffect(instruction, method.pool()).pushed_slots();
  // `dup` leaves its operand where it is, and so does checkcast.
  for (size_t i = 0; row.is_shuffle() && first < end && row.shuffle_source(i) == i; i++) first++;
  return instruction.code() == Bytecode::checkcast ? end : first;
}

}  // namespace

template <typename CauseOf>
void FollowedFrames::read_values(Followed& followed, const Frame& frame, CauseOf cause_of) {
  if (!has_values(frame)) return;
  const FrameValues values = values_of(frame);
  const uint32_t end =
      values.stack.empty() ? 0 : cell_of(values.stack.back()) + std::max(slots_of(values.stack.back().type), 1U);
  const Owner owner = frame_owner(followed.number);
  uint32_t unused = 0;
  followed.stack.clear();
  for (const std::vector<TypedValue>* list : {&values.locals, &values.stack}) {
    for (TypedValue value : *list) {
      for (; unused < cell_of(value); unused++) log_.set(owner, followed.cells, unused, {}, {});
      // The page applies a local's declared type, which can change while its value does not.
      value.type = stack_type_of(value.type);
      log_.set(owner, followed.cells, unused++, objects_.content_of(value), cause_of(value, end));
      if (value.local < 0) followed.stack.push_back(cell_of(value));
    }
  }
  for (; unused < followed.cells.size(); unused++) log_.set(owner, followed.cells, unused, {}, {});
}

// Only a branch or a handler leads back to the first bytecode. Otherwise this is a new call in the old frame's place.
bool FollowedFrames::continues(const Followed& frame, const Step& step) {
  if (!frame.is(step.frame) || frame.has_returned) return false;
  if (step.bci != 0 || frame.has_caught) return true;
  bool leads_to_start = false;
  step.method().code().at(frame.bci).for_each_target([&](uint32_t target) { leads_to_start |= target == 0; });
  return leads_to_start;
}

std::optional<FollowedObjects::Target> FollowedFrames::target_of(Followed& frame, Method& method) {
  const Instruction instruction = method.code().at(frame.bci);
  const auto operand = [&](size_t depth) { return frame.cells[frame.stack[frame.stack.size() - depth]]; };
  frame.owes_write = false;
  if (instruction.kind() == BytecodeKind::array_store)
    return objects_.element_target(operand(3), static_cast<int32_t>(operand(2).bits));
  if (!instruction.info().is_field_access()) return {};
  // The class of a static may have to be initialised first, and that takes steps.
  const Field* field = try_resolve_field(&method, instruction.code(), instruction.pool_index());
  frame.owes_write = field == nullptr || (field->flags.is_static() && !field->holder->is_initialized());
  if (field != nullptr && field->flags.is_static()) objects_.reach_statics_of(*field->holder);
  if (field == nullptr || instruction.kind() != BytecodeKind::field_store) return {};
  return objects_.field_target(field->flags.is_static() ? Content() : operand(2), *field);
}

bool FollowedFrames::resume(FollowedThread& thread, const Step& step, const Followed* callee) {
  Followed& frame = thread.frames.back();
  const Instruction previous = step.method().code().at(frame.bci);
  const bool has_stepped = frame.latest_time != Cause::no_time;
  const bool has_result = callee != nullptr && callee->is_called_directly && callee->has_returned;
  if (frame.owes_write && !frame.has_thrown) {
    if (const auto target = target_of(frame, step.method())) objects_.note_write(*target, frame.latest_time);
  }

  const bool is_handler = frame.has_caught || frame.has_thrown;
  const bool is_from_callee = is_handler || (has_result && previous.info().is_invoke());
  const uint32_t pusher = is_from_callee ? thread.latest_time : frame.latest_time;
  read_values(frame, step.frame, [&](const TypedValue& value, uint32_t end) -> Cause {
    if (value.local >= 0) {
      const bool is_stored = has_stepped && previous.info().writes_local() && previous.local() == cell_of(value);
      return is_stored ? Cause{frame.latest_time, Cause::Kind::written} : Cause();
    }
    const bool is_pushed = is_handler || cell_of(value) >= first_pushed_slot(previous, step.method(), end);
    return is_pushed && pusher != Cause::no_time ? Cause{pusher, Cause::Kind::written} : Cause();
  });
  frame.has_thrown = frame.has_caught = false;
  return has_result || (frame.latest_time == thread.latest_time && !previous.info().is_invoke());
}

void FollowedFrames::add_frame(FollowedThread& thread, const Frame& frame, Cause cause) {
  const Followed* caller = thread.frames.empty() ? nullptr : &thread.frames.back();
  ListedMethod& method = methods_.of(*frame.method);
  const auto bci = static_cast<uint32_t>(frame.bci());
  if (caller != nullptr) records_[caller->number].method->note_place(*caller->method, caller->bci);
  records_.push_back({&method, caller != nullptr ? caller->number + 1 : 0, caller != nullptr ? caller->bci : 0});
  thread.frames.push_back({static_cast<uint32_t>(records_.size() - 1), frame.method, offset_of(frame), bci});
  read_values(thread.frames.back(), frame, [&](const TypedValue& /*value*/, uint32_t /*end*/) { return cause; });
}

// The real stack is walked only down to a frame that could not have moved without a step on the page.
bool FollowedFrames::enter(FollowedThread& thread, const Step& step) {
  std::vector<Followed>& frames = thread.frames;
  std::vector<Frame> callers;
  std::optional<Frame> anchor;
  size_t kept = frames.size();
  bool is_direct = true;
  FrameIterator real;
  for (real.next(); !real.done() && !anchor; real.next()) {
    while (kept > 0 && frames[kept - 1].offset > offset_of(*real)) kept--;
    const ListedMethod& method = methods_.of(*real->method);
    const Followed* same = kept > 0 && frames[kept - 1].is(*real) ? &frames[kept - 1] : nullptr;
    if (same != nullptr && !same->has_returned && same->bci == static_cast<uint32_t>(real->bci()) &&
        (same->latest_time != Cause::no_time || (method.is_shown && !options().trace.is_gated()))) {
      anchor = *real;
    } else {
      is_direct = false;
      if (method.is_shown || !real->method->is_hidden()) callers.push_back(*real);
    }
  }
  if (!anchor) kept = 0;
  const bool is_next = anchor && is_direct && frames[kept - 1].latest_time == thread.latest_time;
  const Cause discovery{thread.latest_time, Cause::Kind::discovered};
  const auto discovered = [&](const TypedValue& /*value*/, uint32_t /*end*/) { return discovery; };
  // Its arguments have left its stack. A field's operands stay, while an initialiser runs.
  const bool is_call = anchor && anchor->method->code().at(frames[kept - 1].bci).info().is_invoke();
  if (is_call) read_values(frames[kept - 1], *anchor, discovered);

  std::ranges::reverse(callers);
  for (const Frame& caller : callers) {
    const bool is_there = kept < frames.size() && frames[kept].is(caller) && !frames[kept].has_returned &&
                          frames[kept].bci == static_cast<uint32_t>(caller.bci());
    if (is_there) {
      read_values(frames[kept], caller, discovered);
    } else {
      frames.resize(kept);
      add_frame(thread, caller, discovery);
    }
    kept++;
  }
  frames.resize(kept);
  const Cause::Kind passing = is_next && is_call ? Cause::Kind::written : Cause::Kind::hidden_code;
  add_frame(thread, step.frame, step.bci == 0 ? Cause{thread.latest_time, passing} : discovery);
  frames.back().is_called_directly = anchor && is_direct;
  objects_.reach_statics_of(*step.method().holder());
  return is_next;
}

uint32_t FollowedFrames::add(const Step& step, uint32_t time, bool follows_on) {
  FollowedThread& thread = threads_[step.thread];
  std::vector<Followed>& frames = thread.frames;
  if (const std::optional<Write> write = std::exchange(write_, {})) objects_.note_write(write->target, write->time);

  std::optional<Followed> callee;
  for (; !frames.empty() && frames.back().offset > offset_of(step.frame) && frames.back().has_returned;
       frames.pop_back())
    callee = std::move(frames.back());
  const auto own = std::find_if(frames.rbegin(), frames.rend(),
                                [&](const Followed& each) { return each.offset <= offset_of(step.frame); });
  Cause of_discovery{thread.latest_time, Cause::Kind::discovered};
  bool is_next = false;
  if (own != frames.rend() && continues(*own, step)) {
    if (own != frames.rbegin()) callee.reset();
    frames.erase(own.base(), frames.end());
    const Followed& frame = frames.back();
    if (frame.latest_time != Cause::no_time && !thread.is_unwinding &&
        step.method().code().at(frame.bci).info().is_allocation())
      of_discovery = {frame.latest_time, Cause::Kind::written};
    if (callee) objects_.reach_statics_of(*step.method().holder());
    is_next = resume(thread, step, callee ? &*callee : nullptr);
  } else {
    is_next = enter(thread, step);
  }

  Followed& frame = frames.back();
  frame.bci = step.bci;
  frame.latest_time = thread.latest_time = time;
  frame.has_returned = step.instruction().info().is_return();
  if (std::exchange(thread.is_unwinding, false) || !follows_on || !is_next) {
    if (of_discovery.kind == Cause::Kind::written) of_discovery.kind = Cause::Kind::discovered;
    objects_.distrust();
    for (size_t depth = 1; depth <= std::min(frames.size(), frames_with_objects); depth++) {
      for (const Content content : frames[frames.size() - depth].cells) objects_.reach(content);
    }
  }
  objects_.read_reached({time - 1, Cause::Kind::hidden_code}, of_discovery);
  if (const auto target = target_of(frame, step.method()); target && !frame.owes_write)
    write_ = Write{*target, time, step.thread};
  objects_.read_reached({}, {time - 1, Cause::Kind::discovered});
  return frame.number;
}

void FollowedFrames::note_exception(const ExceptionEvent& event) {
  FollowedThread& thread = threads_[event.place.thread];
  thread.is_unwinding = true;
  const auto frame = std::find_if(thread.frames.rbegin(), thread.frames.rend(),
                                  [&](const Followed& each) { return each.offset <= offset_of(event.place.frame); });
  if (frame == thread.frames.rend() || !frame->is(event.place.frame)) return;
  if (write_ && write_->time == frame->latest_time) write_.reset();
  frame->has_thrown = true;
  frame->has_caught = event.kind == ExceptionEvent::Kind::caught;
}

void FollowedFrames::write(Json& page, PageMethods& listed) const {
  std::vector<uint32_t> methods, callers, bcis;
  for (const FrameRecord& record : records_) {
    callers.push_back(record.caller == 0 ? 0 : static_cast<uint32_t>(methods.size()) + 1 - record.caller);
    methods.push_back(listed.number_of(*record.method));
    bcis.push_back(record.caller_bci);
  }
  page["frames"] = {{"method", methods}, {"caller", callers}, {"callerBci", bcis}};
}

}  // namespace vm::view
