#pragma once

#include <map>
#include <set>
#include <vector>

#include "interp/code_outline.hpp"
#include "interp/subroutines.hpp"
#include "object/method.hpp"

namespace vm {

// What a slot holds on every path. Past `return_address`, the number adds the subroutine copy to return from.
enum class SlotType : uint16_t { unusable, int_, long_, float_, double_, reference, return_address };

// The types in a method's frame at each bytecode. It needs no stack maps, which not every class has.
class TypeFlow {
 public:
  // The locals, then the operand stack. The second slot of a long or a double is `unusable`.
  using Types = std::vector<SlotType>;

  // Throws Subroutines::TooManyCopies.
  explicit TypeFlow(const Method& method);

  // Before a reachable bytecode runs.
  Types types_at(Place place) const;
  const Subroutines& subroutines() const { return subroutines_; }
  Place target_of_ret(Place place) const;

 private:
  void flow_through(Place start);
  void merge(Place place, const Types& types);
  void step(Instruction instruction, Types& types) const;
  void step_by_descriptor(Instruction instruction, Types& types) const;
  Place target_of_ret(Instruction ret, const Types& types) const;

  const Method& method_;
  const Code& code_;
  CodeOutline outline_;
  Subroutines subroutines_;
  std::map<Place, Types> at_block_start_;
  std::set<Place> changed_;
};

}  // namespace vm
