#pragma once

#include <map>
#include <vector>

#include "base/work_budget.hpp"
#include "interp/code_outline.hpp"
#include "interp/place.hpp"

namespace vm {

// The copies of a method's subroutines, one for each chain of `jsr` instructions that reaches one.
class Subroutines {
 public:
  Subroutines(const Code& code, const HandlerIndex& handlers) : code_(code), handlers_(handlers) {}

  // Where a jump or an exception from within `copy` arrives. Code that a caller reaches too is the caller's,
  // so leaving a subroutine without `ret` leaves its copy.
  Place place_of(uint16_t copy, uint32_t bci) const;
  // Where the jsr at `call` goes. The first makes the copy, and the second finds it.
  Place enter(Place call, WorkBudget& budget);
  Place entered_by(Place call) const;
  Place return_place(uint16_t copy) const;
  uint32_t depth_of(uint16_t copy) const { return copies_[copy].depth; }

 private:
  static constexpr size_t max_copies = 32768;

  struct Copy {
    Place call;
    uint16_t entry;
    uint32_t depth;
  };

  void find_reach(uint16_t entry, WorkBudget& budget);

  const Code& code_;
  const HandlerIndex& handlers_;
  std::vector<Copy> copies_{Copy{{}, 0, 0}};
  std::map<Place, uint16_t> copy_by_call_;
  std::map<uint16_t, std::vector<bool>> reach_;  // From each entry, stepping over jsr.
};

}  // namespace vm
