#pragma once

#include <stdexcept>

namespace vm {

// A wrong command line. The text is for the user, and has no "vm: " prefix and no final newline.
class OptionError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

}  // namespace vm
