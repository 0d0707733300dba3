#include "base/fatal.hpp"

#include <cstdio>
#include <cstdlib>

namespace vm {

void fatal(std::string_view message) {
  std::fprintf(stderr, "vm: internal error: %.*s\n", static_cast<int>(message.size()), message.data());
  std::abort();
}

void leave_process(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace vm
