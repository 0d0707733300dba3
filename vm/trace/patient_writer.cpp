#include "trace/patient_writer.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>
#include <utility>

#include "base/format.hpp"

namespace vm {
namespace {

using SteadyClock = std::chrono::steady_clock;

// A reader that takes nothing for this long has stalled.
constexpr std::chrono::milliseconds stall{1000};
// A program that is still running so long after a signal has handled it, and means to go on.
constexpr std::chrono::seconds impatience{60};

// Global, because a signal handler sets it.
std::atomic<SteadyClock::time_point> impatient_until;

// Opening the master side of a pseudo-terminal anew would make another terminal.
bool can_be_opened_anew(int descriptor, const struct stat& file) {
  unsigned number = 0;
  return S_ISFIFO(file.st_mode) || ioctl(descriptor, TIOCGPTN, &number) != 0;
}

}  // namespace

PatientWriter::PatientWriter(int descriptor) : descriptor_(descriptor) {
  struct stat file {};
  if (descriptor < 0 || fstat(descriptor, &file) != 0) return;
  if (S_ISSOCK(file.st_mode)) way_ = Way::socket;
  if (!S_ISFIFO(file.st_mode) && isatty(descriptor) == 0) return;
  // Setting O_NONBLOCK on a copy would set it for the program too, and for other processes.
  constexpr int flags = O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const int own =
      can_be_opened_anew(descriptor, file) ? open(format("/proc/self/fd/{}", descriptor).c_str(), flags) : -1;
  if (own >= 0) {
    ::close(std::exchange(descriptor_, own));
  } else {
    way_ = Way::small_pieces;
  }
}

PatientWriter& PatientWriter::operator=(PatientWriter&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(way_, other.way_);
  return *this;
}

int PatientWriter::write(std::string_view bytes) {
  for (bool is_full = false; !bytes.empty();) {
    if ((is_full || way_ == Way::small_pieces) && !wait_for_room()) return ETIME;
    const ssize_t written = write_some(bytes);
    if (written < 0 && errno != EAGAIN && errno != EINTR) return errno;
    is_full = written < 0;
    if (written > 0) bytes.remove_prefix(written);
  }
  return 0;
}

ssize_t PatientWriter::write_some(std::string_view bytes) const {
  if (way_ == Way::socket) return send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (way_ == Way::small_pieces) bytes = bytes.substr(0, PIPE_BUF);  // What a pipe that is ready has room for.
  return ::write(descriptor_, bytes.data(), bytes.size());
}

bool PatientWriter::wait_for_room() const {
  constexpr int milliseconds_between_looks = 100;
  pollfd writable{descriptor_, POLLOUT, 0};
  for (const auto start = SteadyClock::now(); poll(&writable, 1, milliseconds_between_looks) <= 0;) {
    const auto now = SteadyClock::now();
    if (now - start >= stall && now < impatient_until.load()) return false;
  }
  return true;
}

int PatientWriter::close() { return descriptor_ < 0 || ::close(std::exchange(descriptor_, -1)) == 0 ? 0 : errno; }

void PatientWriter::lose_patience() { impatient_until = SteadyClock::now() + impatience; }

}  // namespace vm
