#include "progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm::bench {
namespace {

constexpr const char* clear_line = "\r\x1b[K";
constexpr size_t bar_width = 20;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// A line that wraps cannot be redrawn, so it is cut. Its length in bytes is an upper bound on its width.
std::string fitted(std::string line) {
  winsize size{};
  const size_t columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
  size_t length = std::min(line.size(), columns - 1);
  while (length > 0 && (line[length] & 0xC0) == 0x80) length--;
  line.resize(length);
  return line;
}

}  // namespace

Progress::Progress(size_t steps) : is_shown_(can_redraw()), steps_(steps) {}

Progress::~Progress() {
  if (is_shown_) std::fputs(clear_line, stderr);
}

void Progress::begin_step(const std::string& activity) {
  const size_t done = std::min(done_++, steps_);
  if (!is_shown_) return;
  const std::string bar(bar_width * done / steps_, '#');
  const std::string line = format("[{:.<{}}] {:3}%  {}", bar, bar_width, 100 * done / steps_, printable(activity));
  std::fputs((clear_line + fitted(line)).c_str(), stderr);
}

}  // namespace vm::bench
