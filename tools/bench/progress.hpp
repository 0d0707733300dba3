#pragma once

#include <cstddef>
#include <string>

namespace vm::bench {

// One line on standard error, if that is a terminal. The destructor erases it.
class Progress {
 public:
  explicit Progress(size_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin_step(const std::string& activity);

 private:
  bool is_shown_;
  size_t steps_;
  size_t done_ = 0;
};

}  // namespace vm::bench
