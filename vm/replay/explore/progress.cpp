#include "replay/explore/progress.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <utility>

#include "base/os/open_descriptors.hpp"

namespace vm::explore {
namespace {

constexpr const char* start_line_again = "\r\x1b[K";

bool can_rewrite_lines() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

Progress::Progress() : is_wanted_(can_rewrite_lines()) {}

void Progress::show(const std::function<std::string()>& text) {
  const auto now = std::chrono::steady_clock::now();
  if (!is_wanted_ || now < next_update_) return;
  next_update_ = now + std::chrono::milliseconds(100);
  is_shown_ = write_fully(STDERR_FILENO, start_line_again + text());
}

void Progress::clear() {
  if (std::exchange(is_shown_, false)) write_fully(STDERR_FILENO, start_line_again);
}

}  // namespace vm::explore
