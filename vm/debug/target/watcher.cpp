#include "debug/target/watcher.hpp"

#include <utility>

#include "classfile/attributes.hpp"
#include "loader/resolution.hpp"
#include "object/klass.hpp"

namespace vm::debugger {
namespace {

SeenWrite seen_at(const Sight& sight, WriteKind kind) {
  return {kind, &sight.actor(), &sight.method(), sight.bci, sight.position};
}

}  // namespace

Watcher::Watcher(Location location, const Ref* cell, Slot* notepad, const RunClock& clock, Report report)
    : location_(std::move(location)),
      cell_(cell),
      notepad_(cell != nullptr && location_.type != BasicType::reference ? notepad : nullptr),
      clock_(clock),
      report_(std::move(report)) {
  if (cell_ == nullptr || is_gone()) return;
  renew();
  note_writes_under_way();
}

KeptValue Watcher::renew() {
  if (notepad_ == nullptr) return std::exchange(last_object_, KeptValue(read()));
  return KeptValue({location_.type, std::exchange(*notepad_, read().bits)});
}

// A frame that has called Java code from the middle of a bytecode is loading or initialising a class.
void Watcher::note_writes_under_way() {
  for (const auto& [number, thread] : clock_.threads()) {
    if (thread->is_unmounted()) continue;
    bool is_top = true;
    for (FrameIterator frame(thread->stack()); !frame.done(); frame.next()) {
      if (std::exchange(is_top, false) || frame->state != FrameState::instruction) continue;
      const auto bci = static_cast<uint32_t>(frame->bci());
      if (!writer_of(location_, *frame->method, frame->method->code().at(bci))) continue;
      earlier_.push_back({WriteKind::written, thread, frame->method, bci, {.moment = {}, .thread = number}});
      earlier_.back().earlier = {number, thread->offset_of(*frame)};
    }
  }
}

// Any later write has a wire, so this comes before it.
void Watcher::settle_earlier_writes() {
  std::erase_if(earlier_, [&](SeenWrite& write) {
    if (!clock_.threads().contains(write.position.thread)) return true;
    for (FrameIterator frame(write.thread->stack()); !frame.done(); frame.next()) {
      const FrameAddress address{write.position.thread, write.thread->offset_of(*frame)};
      if (address == write.earlier && frame->method == write.method && std::cmp_equal(frame->bci(), write.bci))
        return false;
    }
    if (!has_changed()) return true;
    write.old_value = renew();
    write.new_value = KeptValue(read());
    report_(std::move(write));
    return true;
  });
}

void Watcher::settle(const Sight& sight) {
  if (is_gone()) return;
  std::erase_if(pending_, [&](Pending& pending) { return has_ended(pending); });
  if (sight.bci == 0 && is_in_own_frame(sight) && !sight.previous_bci()) {
    SeenWrite entry = seen_at(sight, WriteKind::frame_begins);
    entry.new_value = KeptValue(sight.local(location_.index));
    report_(std::move(entry));
  }
  Position before = sight.position;
  before.moment = {clock_.last_tick_of_holder()};
  before.steps -= before.is_in_scope && before.steps != 0 ? 1 : 0;
  compare(sight.frame, before);
}

void Watcher::compare(const Frame& frame, Position position) {
  if (cell_ == nullptr || is_gone()) return;
  settle_earlier_writes();
  if (!has_changed()) return;
  KeptValue old_value = renew();
  // The collector has cleared a reference.
  if (old_value.is_collected()) return;
  report_({WriteKind::written, &DebuggedThread::of(*clock_.holder()).thread, frame.method,
           static_cast<uint32_t>(frame.bci()), position, std::move(old_value), KeptValue(read())});
}

// The writer need not have the turn: it may have lost it just after the write.
bool Watcher::has_ended(Pending& pending) {
  if (!clock_.threads().contains(pending.thread)) return true;
  SeenWrite& write = pending.write;
  const FrameIterator top(write.thread->stack());
  if (write.kind == WriteKind::frame_ends) {
    report_(std::move(write));
    return true;
  }
  if (top.done() || write.thread->offset_of(*top) < pending.offset) return true;
  if (write.thread->offset_of(*top) > pending.offset) return false;
  if (top->method != write.method || !top->has_bci()) return true;
  if (std::cmp_equal(top->bci(), write.bci)) return false;
  if (std::cmp_equal(top->bci(), write.method->code().at(write.bci).next_bci())) finish(pending, *top);
  return true;
}

void Watcher::finish(Pending& pending, const Frame& frame) {
  SeenWrite& write = pending.write;
  if (cell_ == nullptr) {
    const BasicType stored = write.method->code().at(write.bci).info().type;
    const bool is_declared = stored == BasicType::void_ || stored == stack_type_of(location_.type);
    write.new_value = KeptValue({is_declared ? location_.type : stored, frame.slots[location_.index]});
    write.is_own_store = is_declared;
  } else {
    const bool is_own = pending.is_certain && names_own_field(write);
    if (!has_changed() && !is_own) return;
    write.is_own_store = is_own;
    write.old_value = renew();
    write.new_value = KeptValue(read());
  }
  report_(std::move(write));
}

// A reference is resolved only once its bytecode has run.
const Field* Watcher::field_named_by(const SeenWrite& write) {
  const Instruction instruction = write.method->code().at(write.bci);
  if (instruction.kind() != BytecodeKind::field_store) return nullptr;
  return try_resolve_field(write.method, instruction.code(), instruction.pool_index());
}

SampleWrite Watcher::sample_of(const SeenWrite& write) const {
  return {location_, write.method->code().at(write.bci), cell_ != nullptr ? *cell_ : Ref::null, field_named_by(write),
          notepad_};
}

// Another class may have a field of the same name.
bool Watcher::names_own_field(const SeenWrite& write) const {
  if (write.method->code().at(write.bci).kind() != BytecodeKind::field_store) return true;
  const Field* field = field_named_by(write);
  if (field == nullptr || field->offset != location_.offset) return false;
  return !field->flags.is_static() || field->holder->mirror().ref() == *cell_;
}

bool Watcher::prepare(const Sight& sight) {
  if (is_gone()) return false;
  return cell_ != nullptr ? prepare_heap_write(sight) : prepare_local_write(sight);
}

bool Watcher::prepare_heap_write(const Sight& sight) {
  const std::optional<HeapWriter> writer = writer_of(location_, sight.method(), sight.instruction());
  if (!writer || (writer->object_depth != 0 && sight.operand(writer->object_depth).ref() != *cell_)) return false;
  const std::optional<bool> aims = aims_at(location_, *writer, sight);
  if (aims == false) return false;
  pending_.push_back(
      {seen_at(sight, WriteKind::written), sight.position.thread, sight.address().offset, aims.has_value()});
  return true;
}

// javac gives the slot to another variable once this one's block has ended.
bool Watcher::is_about_own_local(const Sight& sight) const {
  const Instruction instruction = sight.instruction();
  if (!instruction.info().writes_local() || std::cmp_not_equal(instruction.local(), location_.index)) return false;
  const std::optional<LocalVariable> declared =
      local_variable_at(sight.method().pool(), sight.method().code(), location_.index, instruction.next_bci());
  return location_.field.empty() || !declared || declared->name.view() == location_.field;
}

bool Watcher::is_in_own_frame(const Sight& sight) const {
  return sight.address() == location_.frame && has_name(sight.method(), location_.method);
}

bool Watcher::prepare_local_write(const Sight& sight) {
  if (!is_in_own_frame(sight)) return false;
  const bool returns = sight.instruction().info().is_return();
  if (!returns && !is_about_own_local(sight)) return false;
  SeenWrite write = seen_at(sight, returns ? WriteKind::frame_ends : WriteKind::written);
  const TypedValue old_value = sight.local(location_.index);
  if (!returns && (location_.field.empty() || (old_value.name && old_value.name.view() == location_.field)))
    write.old_value = KeptValue(old_value);
  pending_.push_back({std::move(write), sight.position.thread, sight.address().offset, true});
  return true;
}

void Watcher::see_throw(const Sight& sight) {
  if (cell_ != nullptr || sight.position.thread != location_.frame.thread) return;
  if (sight.address().offset < location_.frame.offset) report_(seen_at(sight, WriteKind::frame_ends));
}

}  // namespace vm::debugger
