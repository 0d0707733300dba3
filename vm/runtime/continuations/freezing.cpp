#include "runtime/continuations/freezing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "runtime/continuations/frame_survey.hpp"
#include "runtime/continuations/frozen_stack.hpp"
#include "runtime/objects.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

constexpr const char* freezing = "while a continuation was frozen";
// The slots that end a run of compiled frames: the return slot, and the links to the interpreter.
constexpr size_t run_end_slots = 1 + Frame::link_slots;

uint32_t frame_changes() { return Runtime::get().frame_changes.load(std::memory_order_relaxed); }

// With a clock the heap must be the same in every tier. Tiers name the same objects, but in other orders and some of
// them twice, so each is stored once, by address.
class ObjectSet final : public RootVisitor {
 public:
  ObjectSet(const Thread& thread, const ContinuationEntry& entry) {
    for (LockEntry& lock : thread.locks().subspan(entry.outer_locks)) visit(lock.object);
    for (FrameIterator frame({thread.anchor, entry.record, entry.record}); !frame.done(); frame.next())
      frame->visit_roots(*this);
    std::ranges::sort(objects);
    objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
  }

  void visit(Ref& cell) override {
    if (cell != Ref::null) objects.push_back(cell);
  }
  void keep_class(Klass* klass) override {
    if (!klass->loader_data().is_pinned()) objects.push_back(klass->mirror().ref());
  }

  uint32_t index_of(Ref object) const {
    const auto found = std::ranges::lower_bound(objects, object);
    guarantee(found != objects.end() && *found == object, "the tiers disagree on what a frame holds");
    return static_cast<uint32_t>(found - objects.begin());
  }

  boost::container::small_vector<Ref, 96> objects;
};

// Most threads park at the same few places, so the arrays of the last time usually fit.
template <typename Make>
void provide_array(Handle chunk, uint32_t field, size_t length, Make make) {
  if (const Ref last = chunk.get<Ref>(field); last != Ref::null) {
    const auto room = static_cast<size_t>(Object::at(last)->length());
    if (room >= length && room <= 2 * length + 16) return;
  }
  chunk.set_ref(field, make(static_cast<int32_t>(std::min<size_t>(length, INT32_MAX))));
}

// What goes into one chunk.
struct Piece {
  size_t words() const { return FrozenStack::header_words + java.size() + native.size() + locks.size(); }
  size_t objects() const { return references.size() + kept.size() + locks.size(); }

  FrameAnchor top;
  std::span<Slot> java;
  std::span<Slot> native;
  std::span<const Slot* const> references;
  std::span<const Slot* const> pointers;
  std::span<const Handle> kept;
  std::span<const LockEntry> locks = {};
};

void provide_room(Handle chunk, size_t words, size_t objects) {
  provide_array(chunk, known::chunk_words, words,
                [](int32_t length) { return new_array_of(BasicType::long_, length); });
  provide_array(chunk, known::chunk_references, objects,
                [](int32_t length) { return new_array_of(known::Object, length); });
}

class PieceWriter {
 public:
  PieceWriter(const Piece& piece, Handle chunk)
      : piece_(piece),
        words_(Object::at(chunk.get<Ref>(known::chunk_words))->elements<Slot>()),
        array_(Object::at(chunk.get<Ref>(known::chunk_references))),
        header_(*reinterpret_cast<FrozenStack::Header*>(words_)) {
    header_ = {.java_slots = static_cast<uint32_t>(piece.java.size()),
               .native_slots = static_cast<uint32_t>(piece.native.size()),
               .lock_count = static_cast<uint32_t>(piece.locks.size()),
               .position = piece.top.position,
               .state = piece.top.state,
               .frame = place_of(piece.top.frame),
               .frame_changes = frame_changes()};
    std::ranges::copy(piece.native, std::ranges::copy(piece.java, words_ + FrozenStack::header_words).out);
    for (const Slot* slot : piece.pointers) add_pointer(slot);
  }

  void add_pointer(const Slot* slot) {
    link(header_.first_pointer, slot, static_cast<uint32_t>(place_of(std::bit_cast<const Slot*>(*slot))));
  }

  void add_references() {
    Ref* const references = array_->elements<Ref>();
    uint32_t count = 0;
    link_references([&](Ref object) {
      references[count] = object;
      return count++;
    });
    for (const Handle kept : piece_.kept) references[count++] = kept.ref();
    note_references(count);
  }

  void add_references(const ObjectSet& set) {
    guarantee(std::ssize(set.objects) <= array_->length(), "the tiers disagree on what a frame holds");
    std::ranges::copy(set.objects, array_->elements<Ref>());
    link_references([&](Ref object) { return set.index_of(object); });
    note_references(set.objects.size());
  }

  void set_resumption(const void* resume_code, Waiter* waiter) {
    header_.resume_code = low_address(resume_code);
    header_.waiter = waiter;
  }

 private:
  // A link to a compiled frame may point just below the native slots.
  bool is_native(const Slot* slot) const {
    return !piece_.native.empty() && slot + Frame::compiled_link_distance >= piece_.native.data() &&
           slot <= &piece_.native.back();
  }

  FrozenStack::StackPlace place_of(const Slot* slot) const {
    return static_cast<FrozenStack::StackPlace>(is_native(slot) ? 2 * (slot - piece_.native.data()) + 1
                                                                : 2 * (slot - piece_.java.data()));
  }

  void link(uint32_t& first, const Slot* slot, uint32_t value) const {
    const ptrdiff_t distance =
        is_native(slot) ? std::ssize(piece_.java) + (slot - piece_.native.data()) : slot - piece_.java.data();
    const auto index = static_cast<uint32_t>(FrozenStack::header_words + distance);
    words_[index] = std::bit_cast<Slot>(FrozenStack::Link{value, first});
    first = index;
  }

  template <typename IndexOf>
  void link_references(IndexOf index_of) {
    for (const Slot* slot : piece_.references) link(header_.first_reference, slot, index_of(static_cast<Ref>(*slot)));
    Slot* word = words_ + piece_.words() - piece_.locks.size();
    for (const LockEntry& lock : piece_.locks)
      *word++ =
          std::bit_cast<Slot>(FrozenStack::Link{index_of(lock.object), lock.flags - low_address(piece_.java.data())});
  }

  void note_references(size_t count) {
    header_.reference_count = static_cast<uint32_t>(count);
    if (count != 0) array_->remember(Object::elements_offset, count * sizeof(Ref));
  }

  const Piece& piece_;
  Slot* const words_;
  Object* const array_;
  FrozenStack::Header& header_;
};

// Puts the chunk, which has been written, above `parent`.
void stack_chunk(Handle chunk, Ref parent) {
  if (parent != Ref::null) {
    const FrozenStack older(parent);
    auto& header = *Object::at(chunk.get<Ref>(known::chunk_words))->elements<FrozenStack::Header>();
    header.older_java_slots = older.older_java_slots() + older.java_slots();
    header.older_native_slots = older.older_native_slots() + older.native_slots();
  }
  if (chunk.get<Ref>(known::chunk_parent) != parent) chunk->store_ref(known::chunk_parent, parent);
  chunk.set<int32_t>(known::chunk_has_frames, -1);
}

// Each piece costs memory, so a shallow stack stays whole. But that of a thread that keeps leaving is now and then cut
// finely. The pieces that it returns to then grow together again, into just the frames that it works in.
size_t size_of_first_piece(Handle continuation) {
  const uint32_t times = ++continuation->field<uint32_t>(known::continuation_freezes);
  return times >= 16 && std::has_single_bit(times) ? FrameSurvey::smallest_piece : FrameSurvey::largest_piece / 2;
}

class Freezer {
 public:
  Freezer(Thread& thread, const void* resume_code, Waiter* waiter)
      : thread_(thread),
        entry_(*thread.continuation),
        resume_code_(resume_code),
        waiter_(waiter),
        survey_(size_of_first_piece(entry_.continuation)) {}

  // False if it must begin again: at a safepoint among the allocations, an agent may have moved frames.
  bool run() {
    const uint32_t changes = frame_changes();
    survey_frames();
    choose_cuts();
    boost::container::small_vector<Handle, 4> chunks;
    for (size_t i = 0; i <= survey_.cuts.size(); i++) {
      const Piece piece = piece_at(i);
      provide_room(chunks.emplace_back(i == 0 ? newest_chunk() : new_instance(known::StackChunk)), piece.words(),
                   piece.objects());
    }
    if (changes != frame_changes()) return false;
    for (size_t i = 0; i < chunks.size(); i++) write_piece(i, chunks[i]);
    install(std::span(chunks.data(), chunks.size()));
    return true;
  }

  // A compiled frame has another size than the interpreter's, so it gives way to those. That cannot be undone.
  void run_with_clock() {
    const Handle chunk = newest_chunk();
    provide_room(chunk, piece_at(0).words(), ObjectSet(thread_, entry_).objects.size());
    const UnfailingAllocation unfailing(freezing);
    if (const FrameKind* compiled = frame_kinds().compiled) compiled->replace_by_interpreted(thread_);
    survey_frames();
    survey_.cuts.clear();
    const Piece piece = piece_at(0);
    PieceWriter writer(piece, chunk);
    writer.add_references(ObjectSet(thread_, entry_));
    writer.set_resumption(resume_code_, waiter_);
    install({&chunk, 1});
  }

 private:
  using Cut = FrameSurvey::Cut;

  std::span<const LockEntry> locks() const { return thread_.locks().subspan(entry_.outer_locks); }

  Handle newest_chunk() const {
    const Handle chunk = entry_.continuation.get_ref(known::continuation_tail);
    return chunk ? chunk : new_instance(known::StackChunk);
  }

  void survey_frames() {
    const FrameKinds& kinds = frame_kinds();
    for (FrameAnchor at = thread_.anchor; at.state != FrameState::none;) {
      const Slot* links = kinds.of(at.state).survey(at, survey_);
      const FrameAnchor callee = std::exchange(at, kinds.caller_of(links));
      if (callee.state != FrameState::compiled && at.state != FrameState::none)
        survey_.pass_boundary(callee.frame, nullptr);
      survey_.pointers.push_back(links + Frame::caller_frame_slot);
    }
  }

  // A lock's frame must be on the stack while its entry is.
  void choose_cuts() {
    if (!entry_.is_virtual_thread || !locks().empty() || frame_kinds().are_frames_watched) survey_.cuts.clear();
    if (!survey_.cuts.empty() && survey_.frames_since_cut < FrameSurvey::smallest_piece) survey_.cuts.pop_back();
  }

  // The newest is 0. Neighbours overlap, since each gets slots that make it whole.
  Piece piece_at(size_t index) const {
    const Cut* newer = index > 0 ? &survey_.cuts[index - 1] : nullptr;
    const Cut* older = index < survey_.cuts.size() ? &survey_.cuts[index] : nullptr;
    const auto part_of = [&](const auto& all, size_t Cut::*count) {
      return std::span(all.data() + (newer != nullptr ? newer->*count : 0),
                       all.data() + (older != nullptr ? older->*count : all.size()));
    };
    Slot* native_begin = survey_.native_begin;
    Slot* native_end = survey_.native_end;
    if (newer != nullptr) native_begin += newer->native_slots - (newer->return_slot != nullptr ? 1 : 0);
    if (older != nullptr)
      native_end = survey_.native_begin + older->native_slots + (older->return_slot != nullptr ? run_end_slots : 0);
    return {newer != nullptr ? FrameAnchor{0, FrameState::entering, newer->java_frame} : thread_.anchor,
            {older != nullptr ? older->java_frame - Frame::link_slots - 1 : entry_.base,
             newer != nullptr ? newer->java_frame + 1 : java_stack_top(thread_)},
            {native_begin, native_end},
            part_of(survey_.references, &Cut::references),
            part_of(survey_.pointers, &Cut::pointers),
            part_of(survey_.kept, &Cut::kept),
            newer != nullptr ? std::span<const LockEntry>() : locks()};
  }

  // The stacks are first changed to what they would be if the piece's newest frame had called the interpreter, and C++
  // had called its oldest.
  void write_piece(size_t index, Handle chunk) {
    const Piece piece = piece_at(index);
    boost::container::small_vector<const Slot*, 3> pointers;
    if (Slot* caller = index > 0 ? survey_.cuts[index - 1].return_slot : nullptr) {
      Slot* const callee = piece.top.frame;
      caller[-1] = std::bit_cast<Slot>(callee);
      callee[Frame::caller_frame_slot] = std::bit_cast<Slot>(caller - Frame::compiled_link_distance);
      callee[Frame::return_address_slot] = frame_kinds().return_to_compiled;
      pointers = {caller - 1, callee + Frame::caller_frame_slot};
    }
    std::span<Slot> ending;
    std::array<Slot, run_end_slots> of_older_frames{};
    if (index < survey_.cuts.size()) {
      ending = survey_.cuts[index].return_slot != nullptr ? piece.native.last(run_end_slots)
                                                          : piece.java.subspan(1, Frame::link_slots);
      std::ranges::copy(ending, of_older_frames.begin());
      const std::array<Slot, run_end_slots> links{
          frame_kinds().return_to_interpreter, std::bit_cast<Slot>(piece.java.data()), frame_kinds().return_to_runtime};
      std::ranges::copy(std::span(links).last(ending.size()), ending.begin());
      pointers.push_back(&ending.back() - 1);
    }

    PieceWriter writer(piece, chunk);
    for (const Slot* slot : pointers) writer.add_pointer(slot);
    writer.add_references();
    if (index == 0) writer.set_resumption(resume_code_, waiter_);
    std::copy_n(of_older_frames.begin(), ending.size(), ending.begin());
  }

  // The newest is first. The pieces that have not been thawed stay below them all.
  void install(std::span<const Handle> chunks) const {
    Ref parent = chunks.front().get<Ref>(known::chunk_parent);
    for (auto chunk = chunks.rbegin(); chunk != chunks.rend(); parent = (chunk++)->ref()) stack_chunk(*chunk, parent);
    if (entry_.continuation.get<Ref>(known::continuation_tail) != parent)
      entry_.continuation->store_ref(known::continuation_tail, parent);
  }

  Thread& thread_;
  const ContinuationEntry& entry_;
  const void* const resume_code_;
  Waiter* const waiter_;
  FrameSurvey survey_;
};

}  // namespace

void freeze_frames(Thread& thread, const void* resume_code, Waiter* waiter) {
  const HandleScope scope;
  if (options().schedule.has_clock) return Freezer(thread, resume_code, waiter).run_with_clock();
  while (!Freezer(thread, resume_code, waiter).run()) {
  }
}

}  // namespace vm
