// A backtrace is an int[]: a flag, then two words for each frame: the Method's identity, and the number of its version
// above the bci. Where a frame's class could be unloaded, it is an Object[] instead, of that int[] and those classes.
#include "runtime/backtrace.hpp"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "base/settings/options.hpp"
#include "codegen/code_cache.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/continuations/thread_stack.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"
#include "runtime/objects.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

// Up to here, recording a trace needs no native memory.
constexpr size_t usual_backtrace_depth = 1024;

constexpr uint32_t bci_bits = 16;
constexpr uint32_t untold_version = UINT16_MAX;

Handle words_of(Handle backtrace) {
  return backtrace && backtrace.klass()->shape == Shape::reference_array ? backtrace.element(0) : backtrace;
}

TracedFrame traced(Method& body, uint32_t bci, uint16_t compiled_slots = 0) {
  const Klass* holder = body.holder();
  return {.identity = low_address(&body.identity()),
          .place = std::min(body.version().number(), untold_version) << bci_bits | bci,
          .unloadable_holder = holder->loader_data().is_pinned() ? 0 : low_address(holder),
          .compiled_slots = compiled_slots,
          .is_left_out = is_left_out_of_traces(body),
          .may_construct = body.is_constructor() || body.name() == "fillInStackTrace"_symbol};
}

// Walks the current thread's stack. A FrameIterator would search the code's tables at each frame. But all that a trace
// needs follows from the address at which the frame goes on, so it is remembered by that.
class BacktraceWalk {
 public:
  explicit BacktraceWalk(const Klass* throwable) : throwable_(throwable) {
    const StackView stack = StackView::of(Thread::current());
    if (add_frames(stack) && stack.mount != nullptr) add_frames(older_frames_of(*stack.mount));
  }

  std::span<const uint32_t> words() const { return {begin_, top_}; }

  bool starts_at_raiser = false;
  boost::container::small_vector<Klass*, 8> unloadable;

 private:
  enum class Stage : uint8_t { in_fillers, in_constructors, recording };

  // A key is an address. Above that is a compiled frame's count of calls out from its innermost method, or any other's
  // state.
  static constexpr uint64_t one_call_out = uint64_t{1} << 32;
  static constexpr int state_shift = 56;

  // False if the trace is full.
  bool add_frames(const StackView& stack) {
    const EntryRecord* entry = stack.entry;
    for (FrameAnchor at = stack.top; at.state != FrameState::none;) {
      const Slot* links = at.state == FrameState::compiled ? add_compiled_run(at.frame) : add_frame(at);
      if (links == nullptr) return false;
      at = kinds_.caller_of(links);
      if (at.state == FrameState::none && entry != stack.last) {
        at = entry->anchor;
        entry = entry->previous;
      }
    }
    return true;
  }

  // These two return the links to the next frame, or null if the trace is full.
  const Slot* add_frame(FrameAnchor at) {
    if (at.state == FrameState::entering) return at.frame;
    const uint64_t key = uint64_t{at.position} | uint64_t{static_cast<uint32_t>(at.state)} << state_shift;
    const TracedFrame* frame = cache_.find(key);
    return add(frame != nullptr ? *frame : read_frame(at, key)) ? at.frame : nullptr;
  }

  const Slot* add_compiled_run(Slot* return_slot) {
    for (;;) {
      const TracedFrame* frame = nullptr;
      for (uint64_t key = *return_slot; frame == nullptr || frame->compiled_slots == 0; key += one_call_out) {
        frame = cache_.find(key);
        if (frame == nullptr) [[unlikely]] {
          if (const Slot* links = read_inlined(return_slot, key)) return links;
          frame = &read_;
        }
        if (!add(*frame)) return nullptr;
      }
      return_slot += frame->compiled_slots;
    }
  }

  [[gnu::noinline]] const TracedFrame& read_frame(FrameAnchor at, uint64_t key) {
    Frame frame{};
    kinds_.of(at.state).read(at, frame);
    read_ = traced(*frame.method, frame.bci());
    cache_.add(key, read_);
    return read_;
  }

  // Sets `read_`. Past the end of the run, returns its links instead.
  [[gnu::noinline]] const Slot* read_inlined(Slot* return_slot, uint64_t key) {
    Frame frame{};
    if (const Slot* links = kinds_.compiled->read({0, FrameState::compiled, return_slot}, frame)) return links;
    const InlinedFrame* inlined = frame.inlined;
    for (uint64_t i = 0; i < key / one_call_out; i++) inlined = inlined->caller;
    read_ = traced(*inlined->method, inlined->bci, inlined->caller == nullptr ? inlined->frame_slots : 0);
    // A frame that is to be deoptimised goes on at the same address, wherever it is.
    const auto* address = from_low<uint8_t>(static_cast<LowAddress>(*return_slot));
    if (address != CodeCache::get().heap().blob_at(address)->entry(CodeOffsets::Entry::deopt_handler))
      cache_.add(key, read_);
    return nullptr;
  }

  // False if the trace is full.
  [[gnu::always_inline]] bool add(const TracedFrame& frame) {
    if (stage_ != Stage::recording) {
      if (frame.may_construct && constructs_throwable(*from_low<Method>(frame.identity))) return true;
      stage_ = Stage::recording;
      starts_at_raiser = !frame.is_left_out;
    }
    if (frame.is_left_out) return true;
    if (top_ == limit_ && !make_room()) [[unlikely]] {
      return false;
    }
    top_[0] = frame.identity;
    top_[1] = frame.place;
    top_ += 2;
    if (frame.unloadable_holder != 0) keep_alive(from_low<Klass>(frame.unloadable_holder));
    return true;
  }

  bool constructs_throwable(const Method& method) {
    if (method.is_constructor()) {
      stage_ = Stage::in_constructors;
    } else if (stage_ != Stage::in_fillers) {
      return false;
    }
    return throwable_->is_subtype_of(method.holder());
  }

  [[gnu::noinline]] bool make_room() {
    const size_t used = words().size();
    const size_t wanted = std::min(2 * used, 2 * deepest_backtrace());
    if (wanted == used) return false;
    if (more_words_.empty()) more_words_.assign(begin_, top_);
    more_words_.resize(wanted);
    begin_ = more_words_.data();
    top_ = begin_ + used;
    limit_ = begin_ + wanted;
    return true;
  }

  void keep_alive(Klass* holder) {
    if (unloadable.empty() || &unloadable.back()->loader_data() != &holder->loader_data()) unloadable.push_back(holder);
  }

  const Klass* throwable_;
  const FrameKinds& kinds_ = Runtime::get().frame_kinds;
  decltype(ExceptionCaches::frames)& cache_ = Runtime::get().exception_caches.frames;
  Stage stage_ = Stage::in_fillers;
  TracedFrame read_{};
  std::array<uint32_t, 2 * usual_backtrace_depth> usual_words_;
  std::vector<uint32_t> more_words_;
  uint32_t* begin_ = usual_words_.data();
  uint32_t* top_ = begin_;
  uint32_t* limit_ = begin_ + 2 * std::min(usual_backtrace_depth, deepest_backtrace());
};

}  // namespace

BacktraceEntry BacktraceEntry::in_version(Method& identity, uint32_t version, int bci) {
  if (version == 0) return {&identity, bci};
  for (const auto& later : identity.holder()->later_versions) {
    if (later->number() != version) continue;
    for (const auto& body : later->bodies) {
      if (&body->identity() == &identity) return {body.get(), bci};
    }
  }
  return {&identity, lost_bci};
}

size_t deepest_backtrace() { return options().stack_trace_depth != 0 ? options().stack_trace_depth : INT32_MAX / 2; }

bool is_left_out_of_traces(const Method& method) { return method.is_hidden() && !options().shows_hidden_frames; }

void fill_in_backtrace(Handle throwable) {
  if (!options().records_stack_traces) return;
  const BacktraceWalk walk(throwable.klass());
  const std::span<const uint32_t> words = walk.words();
  const auto& unloadable = walk.unloadable;

  Handle backtrace = new_array_of(BasicType::int_, static_cast<int32_t>(1 + words.size()));
  backtrace->elements<uint32_t>()[0] = walk.starts_at_raiser ? 1 : 0;
  std::copy(words.begin(), words.end(), backtrace->elements<uint32_t>() + 1);
  if (!unloadable.empty()) {
    const Handle with_classes = new_array_of(known::Object, static_cast<int32_t>(1 + unloadable.size()));
    with_classes.set_element(0, backtrace);
    for (size_t i = 0; i < unloadable.size(); i++) with_classes.set_element(1 + i, unloadable[i]->mirror());
    backtrace = with_classes;
  }
  throwable.set_ref(known::throwable_backtrace, backtrace);
  throwable.set(known::throwable_depth, static_cast<int32_t>(words.size() / 2));
}

std::vector<BacktraceEntry> read_backtrace(Handle throwable) {
  return entries_of_backtrace(throwable.get_ref(known::throwable_backtrace));
}

std::vector<BacktraceEntry> entries_of_backtrace(Handle backtrace) {
  std::vector<BacktraceEntry> entries;
  const Handle words = words_of(backtrace);
  if (words) entries.reserve(words.length() / 2);
  for (int32_t i = 1; words && i < words.length(); i += 2) {
    Method* identity = from_low<Method>(words->elements<LowAddress>()[i]);
    const uint32_t place = words->elements<uint32_t>()[i + 1];
    entries.push_back(place >> bci_bits == untold_version
                          ? BacktraceEntry{identity, BacktraceEntry::lost_bci}
                          : BacktraceEntry::in_version(*identity, place >> bci_bits, static_cast<uint16_t>(place)));
  }
  return entries;
}

bool backtrace_starts_at_raiser(Handle throwable) {
  const Handle words = words_of(throwable.get_ref(known::throwable_backtrace));
  return words && words->elements<uint32_t>()[0] != 0;
}

}  // namespace vm
