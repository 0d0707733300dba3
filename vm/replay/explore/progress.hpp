#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace vm::explore {

// One line that is written over, if standard error is a terminal.
class Progress {
 public:
  Progress();

  // Calls `text` some ten times a second at most.
  void show(const std::function<std::string()>& text);
  void clear();

 private:
  const bool is_wanted_;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace vm::explore
