#pragma once

#include <cstdint>
#include <deque>

#include "base/format.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {

// Numbers for the editor, which hold until the run moves. None is given twice, so an old one is refused.
template <typename Meaning>
class Handles {
 public:
  explicit Handles(const char* kind) : kind_(kind) {}

  int64_t add(Meaning meaning) {
    meanings_.push_back(std::move(meaning));
    return first_ + std::ssize(meanings_) - 1;
  }

  // The reference survives add().
  Meaning& at(int64_t number) {
    if (number >= first_ && number - first_ < std::ssize(meanings_)) return meanings_[number - first_];
    throw BadCommand(format("there is no {} {} at this stop.", kind_, number));
  }

  void forget() {
    first_ += std::ssize(meanings_);
    meanings_.clear();
  }

 private:
  const char* kind_;
  int64_t first_ = 1;
  std::deque<Meaning> meanings_;
};

}  // namespace vm::debugger::dap
