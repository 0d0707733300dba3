#include "runtime/continuations/frozen_stack.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "object/known_continuations.hpp"
#include "runtime/continuations/frame_survey.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

Object* object_in(Object* holder, uint32_t offset) { return Object::at(holder->field<Ref>(offset)); }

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

}  // namespace

class FrozenStack::Writer {
 public:
  Writer(Thread& thread, const ContinuationEntry& entry)
      : thread_(thread), entry_(entry), locks_(thread.locks().subspan(entry.outer_locks)) {}

  // Each of these two returns a chunk with room. They may collect.
  Handle prepare() {
    survey_frames();
    return provide_chunk(survey_.references.size() + survey_.kept.size() + locks_.size());
  }
  // A compiled frame has another size than the interpreter's, so it gives way to those. That cannot be undone.
  Handle prepare_with_clock() {
    const Handle chunk = provide_chunk(ObjectSet(thread_, entry_).objects.size());
    const UnfailingAllocation unfailing("while a continuation was frozen");
    if (const FrameKind* compiled = frame_kinds().compiled) compiled->replace_by_interpreted(thread_);
    survey_frames();
    return chunk;
  }

  void write(Handle chunk, const void* resume_code, Waiter* waiter) {
    words_ = object_in(chunk.operator->(), known::chunk_words)->elements<Slot>();
    Object* const array = object_in(chunk.operator->(), known::chunk_references);
    Ref* const references = array->elements<Ref>();
    Header& header = *reinterpret_cast<Header*>(words_);
    header = {.java_slots = java_slots(),
              .native_slots = native_slots(),
              .lock_count = static_cast<uint32_t>(locks_.size()),
              .reference_count = 0,
              .first_reference = 0,
              .first_pointer = 0,
              .position = thread_.anchor.position,
              .state = thread_.anchor.state,
              .frame = place_of(thread_.anchor.frame),
              .frame_changes = frame_changes(),
              .resume_code = low_address(resume_code),
              .waiter = waiter};
    java_words_ = header.java_slots;
    std::copy_n(entry_.base, header.java_slots, words_ + header_words);
    std::copy(survey_.native_begin, survey_.native_end, words_ + header_words + header.java_slots);
    for (const Slot* slot : survey_.pointers)
      link(header.first_pointer, slot, static_cast<uint32_t>(place_of(std::bit_cast<const Slot*>(*slot))));

    if (options().schedule.has_clock) {
      const UnfailingAllocation unfailing("while a continuation was frozen");
      const ObjectSet set(thread_, entry_);
      guarantee(std::ssize(set.objects) <= array->length(), "the tiers disagree on what a frame holds");
      header.reference_count = std::ranges::copy(set.objects, references).out - references;
      link_references(header, std::bind_front(&ObjectSet::index_of, &set));
    } else {
      uint32_t count = 0;
      link_references(header, [&](Ref object) {
        references[count] = object;
        return count++;
      });
      for (const Handle kept : survey_.kept) references[count++] = kept.ref();
      header.reference_count = count;
    }
    if (header.reference_count != 0) array->remember(Object::elements_offset, header.reference_count * sizeof(Ref));
    chunk.set<int32_t>(known::chunk_bottom, 1);
    entry_.continuation.set_ref(known::continuation_tail, chunk);
  }

 private:
  uint32_t java_slots() const { return static_cast<uint32_t>(java_stack_top(thread_) - entry_.base); }
  uint32_t native_slots() const { return static_cast<uint32_t>(survey_.native_end - survey_.native_begin); }

  void survey_frames() {
    const FrameKinds& kinds = frame_kinds();
    for (FrameAnchor at = thread_.anchor; at.state != FrameState::none;) {
      const Slot* links = kinds.of(at.state).survey(at, survey_);
      survey_.pointers.push_back(links + Frame::caller_frame_slot);
      at = kinds.caller_of(links);
    }
  }

  Handle provide_chunk(size_t reference_count) const {
    Handle chunk = entry_.continuation.get_ref(known::continuation_tail);
    if (!chunk) chunk = new_instance(known::StackChunk);
    provide_array(chunk, known::chunk_words, header_words + java_slots() + native_slots() + locks_.size(),
                  [](int32_t length) { return new_array_of(BasicType::long_, length); });
    provide_array(chunk, known::chunk_references, reference_count,
                  [](int32_t length) { return new_array_of(known::Object, length); });
    return chunk;
  }

  // A link to a compiled frame may point just below the native slots.
  bool is_native(const Slot* slot) const {
    return survey_.native_begin != nullptr && slot + Frame::compiled_link_distance >= survey_.native_begin &&
           slot <= survey_.native_end;
  }

  StackPlace place_of(const Slot* slot) const {
    return static_cast<StackPlace>(is_native(slot) ? 2 * (slot - survey_.native_begin) + 1 : 2 * (slot - entry_.base));
  }

  void link(uint32_t& first, const Slot* slot, uint32_t value) const {
    const auto index = static_cast<uint32_t>(
        header_words + (is_native(slot) ? java_words_ + (slot - survey_.native_begin) : slot - entry_.base));
    words_[index] = std::bit_cast<Slot>(Link{value, first});
    first = index;
  }

  template <typename IndexOf>
  void link_references(Header& header, IndexOf index_of) const {
    for (const Slot* slot : survey_.references) link(header.first_reference, slot, index_of(static_cast<Ref>(*slot)));
    Slot* word = words_ + header_words + header.java_slots + header.native_slots;
    for (const LockEntry& lock : locks_)
      *word++ = std::bit_cast<Slot>(Link{index_of(lock.object), lock.flags - low_address(entry_.base)});
  }

  Thread& thread_;
  const ContinuationEntry& entry_;
  const std::span<const LockEntry> locks_;
  FrameSurvey survey_;
  Slot* words_ = nullptr;
  ptrdiff_t java_words_ = 0;
};

FrozenStack::FrozenStack(Ref continuation)
    : chunk_(object_in(Object::at(continuation), known::continuation_tail)),
      words_(object_in(chunk_, known::chunk_words)->elements<Slot>()),
      references_(object_in(chunk_, known::chunk_references)->elements<Ref>()) {}

void FrozenStack::freeze(Thread& thread, const ContinuationEntry& entry, const void* resume_code, Waiter* waiter) {
  const HandleScope scope;
  if (options().schedule.has_clock) {
    Writer writer(thread, entry);
    return writer.write(writer.prepare_with_clock(), resume_code, waiter);
  }
  // At a safepoint among the allocations, an agent may move frames to other streams.
  for (;;) {
    const uint32_t changes = frame_changes();
    Writer writer(thread, entry);
    const Handle chunk = writer.prepare();
    if (changes == frame_changes()) return writer.write(chunk, resume_code, waiter);
  }
}

bool FrozenStack::has_frames(Ref continuation) {
  const Ref chunk = Object::at(continuation)->field<Ref>(known::continuation_tail);
  return chunk != Ref::null && Object::at(chunk)->field<int32_t>(known::chunk_bottom) != 0;
}

bool FrozenStack::may_be_outdated() const { return header().frame_changes != frame_changes(); }

// The frames fitted on another carrier, whose own may have been a little smaller. So they may use the reserve.
void FrozenStack::check_room(const Thread& thread, const Slot* base) const {
  const auto java_end = reinterpret_cast<uintptr_t>(base + java_slots());
  const auto native_end = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - native_slots() * sizeof(Slot);
  if (java_end > thread.stack_limit() + Thread::reserved_stack + Thread::unchecked_frame_size ||
      native_end + 2 * Thread::reserved_stack < thread.native_limit()) {
    throw_stack_overflow();
  }
}

FrameAnchor FrozenStack::copy_to(Slot* java_room, Slot* native_room, LockEntry* lock_room) const {
  const Header& sizes = header();
  const uint32_t first_native = header_words + sizes.java_slots;
  const auto slot_of = [&](uint32_t index) -> Slot& {
    return index < first_native ? java_room[index - header_words] : native_room[index - first_native];
  };
  const auto address_of = [&](StackPlace place) { return ((place & 1) != 0 ? native_room : java_room) + (place >> 1); };
  std::copy_n(words_ + header_words, sizes.java_slots, java_room);
  std::copy_n(words_ + first_native, sizes.native_slots, native_room);
  for (uint32_t index = sizes.first_reference; index != 0;) {
    const auto link = std::bit_cast<Link>(words_[index]);
    slot_of(std::exchange(index, link.next)) = static_cast<uint32_t>(references_[link.value]);
  }
  for (uint32_t index = sizes.first_pointer; index != 0;) {
    const auto link = std::bit_cast<Link>(words_[index]);
    slot_of(std::exchange(index, link.next)) = std::bit_cast<Slot>(address_of(static_cast<StackPlace>(link.value)));
  }
  for (const Slot word : std::span(words_ + first_native + sizes.native_slots, sizes.lock_count)) {
    const auto [object, flags] = std::bit_cast<Link>(word);
    *lock_room++ = {references_[object], flags + low_address(java_room)};
  }
  return {sizes.position, sizes.state, address_of(sizes.frame)};
}

const void* FrozenStack::thaw(Thread& thread, Slot* java_room, Slot* native_room) const {
  while (thread.locks_top + lock_count() > thread.locks_end) thread.grow_lock_stack();
  thread.anchor = copy_to(java_room, native_room, thread.locks_top);
  thread.locks_top += lock_count();
  std::fill_n(references_, header().reference_count, Ref::null);
  chunk_->field<int32_t>(known::chunk_bottom) = 0;
  return from_low<void>(header().resume_code);
}

}  // namespace vm
