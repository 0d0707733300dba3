#pragma once

#include <map>
#include <vector>

#include <cstddef>
#include <cstdint>
#include "base/work_budget.hpp"
#include "bytecode/flow_graph.hpp"
#include "bytecode/place.hpp"

namespace vm {

// The copies of a method's subroutines, one for each chain of `jsr` instructions that reaches one.
// This inlines them: in a copy, a `ret` has one place to go, and each slot has one type.
class Subroutines {
 public:
  explicit Subroutines(const FlowGraph& graph) : graph_(graph), code_(graph.body()) {}

  // Where a jump or an exception from within `copy` arrives. Code that a caller reaches too is the caller's,
  // so leaving a subroutine without `ret` leaves its copy.
  Place place_of(uint16_t copy, uint32_t bci) const;
  // Where the jsr at `call` goes. Makes the copy if there is none yet. Throws WorkBudget::Spent.
  Place enter(Place call, WorkBudget& budget);
  Place entered_by(Place call) const;  // The same, once the copy has been made.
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

  const FlowGraph& graph_;
  const MethodBody& code_;
  std::vector<Copy> copies_{Copy{{}, 0, 0}};
  std::map<Place, uint16_t> copy_by_call_;
  std::map<uint16_t, std::vector<bool>> reach_;  // From each entry, stepping over jsr.
};

}  // namespace vm
