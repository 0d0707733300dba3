#pragma once

#include "debug/protocol/quest.hpp"

namespace vm::debugger {

// A moment, or a step whose moment is not known yet.
struct Destination {
  static Destination of_step(uint64_t step) { return {{never}, step}; }

  bool is_step() const { return step != never; }
  bool is_at(const Position& position) const {
    return is_step() ? position.is_step() && position.steps + 1 == step : position.moment == moment;
  }
  bool is_passed_by(const Position& position) const {
    return is_step() ? position.steps >= step : position.moment > moment;
  }
  Quest quest() const { return {.limit = moment, .step = step}; }

  Moment moment;
  uint64_t step = never;
};

}  // namespace vm::debugger
