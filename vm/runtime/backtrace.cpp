// A backtrace is an int[]: a flag, then two words for each frame: the Method's identity, and the number of its version
// above the bci. Where a frame's class could be unloaded, it is an Object[] instead, of that int[] and those classes.
#include "runtime/backtrace.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/frames.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

// Up to here, recording a trace needs no native memory.
constexpr size_t usual_backtrace_depth = 1024;

constexpr uint32_t bci_bits = 16;
constexpr uint32_t untold_version = UINT16_MAX;

Handle words_of(Handle backtrace) {
  return backtrace && backtrace.klass()->shape == Shape::reference_array ? backtrace.element(0) : backtrace;
}

void skip_own_frames(FrameIterator& frames, const Klass* throwable, Symbol name) {
  while (!frames.done() && frames->method->name() == name && throwable->is_subtype_of(frames->method->holder())) {
    frames.next();
  }
}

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
  FrameIterator frames;
  skip_own_frames(frames, throwable.klass(), "fillInStackTrace"_symbol);
  skip_own_frames(frames, throwable.klass(), "<init>"_symbol);

  boost::container::small_vector<uint32_t, 1 + 2 * usual_backtrace_depth> words;
  words.push_back(!frames.done() && !is_left_out_of_traces(*frames->method) ? 1 : 0);
  std::vector<Klass*> unloadable;
  for (const size_t most_words = 1 + 2 * deepest_backtrace(); !frames.done() && words.size() < most_words;
       frames.next()) {
    if (is_left_out_of_traces(*frames->method)) continue;
    words.push_back(low_address(&frames->method->identity()));
    words.push_back(std::min(frames->method->version().number(), untold_version) << bci_bits | frames->bci());
    Klass* holder = frames->method->holder();
    if (holder->loader_data().is_pinned()) continue;
    if (unloadable.empty() || &unloadable.back()->loader_data() != &holder->loader_data()) unloadable.push_back(holder);
  }

  Handle backtrace = new_array_of(BasicType::int_, static_cast<int32_t>(words.size()));
  std::copy(words.begin(), words.end(), backtrace->elements<uint32_t>());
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
