#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/memory/low_memory.hpp"
#include "interp/place.hpp"
#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

// Ties the words of a stream, from `word` up to the next Site, to a bytecode.
struct Site {
  // Only this many of the operand stack's lowest slots can be folded, and so not be in their homes.
  static constexpr uint32_t foldable_depth = 32;

  uint32_t word;
  Place place;
  uint32_t unwritten_homes = 0;  // A bit for each of those that is not.
};

// A method's code as the interpreter runs it: 32-bit words, laid out as each instruction's Template says.
class Stream : public LowAllocated {
 public:
  Stream(Method& method, size_t word_count);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // The one whose words include the address.
  static Stream& holding(LowAddress position);

  Method& method() const { return method_; }
  std::span<uint32_t> words() const { return words_; }
  LowAddress address_of(uint32_t word) const { return low_address(words_.data() + word); }

  // Where a frame at this position, in this state, is.
  const Site& site_at(LowAddress position, FrameState state) const;
  std::optional<LowAddress> label_address(Place place) const;

  // Both in the order of their words. At a label every value is in its home, and the labels are in Place's order too.
  std::vector<Site> sites;
  std::vector<Site> labels;
  bool is_traced = false;  // Then every value is in its slot at every site.
  // For the collector: the slots that hold references, by position and state.
  std::unordered_map<uint64_t, std::vector<uint32_t>> reference_maps;

 private:
  Method& method_;
  std::span<uint32_t> words_;
};

// The locals, the operand stack's homes, and a slot for the result of a call that has none.
inline uint32_t frame_slots_of(const Code& code) { return uint32_t{code.max_locals} + code.max_stack + 1; }

}  // namespace vm
