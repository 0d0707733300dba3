#include "replay/record/c_output.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "replay/record/recorded_thread.hpp"

namespace vm::replay {

struct COutput::Stream {
  // What the VM itself prints, it prints in a replay too.
  static ssize_t write_and_log(void* cookie, const char* bytes, size_t size) {
    const Stream& self = *static_cast<Stream*>(cookie);
    size_t done = 0;
    while (done < size) {
      const ssize_t written = write(self.descriptor, bytes + done, size - done);
      if (written < 0 && errno != EINTR) break;
      done += std::max<ssize_t>(written, 0);
    }
    const Thread* thread = Thread::current_or_null();
    const bool is_natives = thread == nullptr || RecordedThread::of(*thread).is_outside || self.owner.is_flushing_;
    if (is_natives && getpid() == self.process) {
      self.owner.log_.add_in_place(EventKind::output, Encoder().number(self.descriptor), {bytes, done});
    }
    return static_cast<ssize_t>(done);
  }

  COutput& owner;
  int descriptor;
  pid_t process = getpid();
  std::array<char, 4096> buffer{};
};

// It is buffered as the C library's own would be, and has the same fileno().
FILE* COutput::open_stream(int descriptor) {
  auto* stream = new Stream{*this, descriptor};
  FILE* file =
      fopencookie(stream, "w", {.read = nullptr, .write = Stream::write_and_log, .seek = nullptr, .close = nullptr});
  if (file == nullptr) return nullptr;
  const int mode = descriptor == STDERR_FILENO ? _IONBF : isatty(descriptor) != 0 ? _IOLBF : _IOFBF;
  std::setvbuf(file, stream->buffer.data(), mode, stream->buffer.size());
  file->_fileno = descriptor;
  return file;
}

// The variables are looked up by name, because the VM has its own copy of the second.
void COutput::begin() {
  std::call_once(has_begun_, [this] {
    for (const auto& [name, descriptor] : {std::pair{"stdout", STDOUT_FILENO}, {"stderr", STDERR_FILENO}}) {
      FILE*& variable = *static_cast<FILE**>(dlsym(RTLD_DEFAULT, name));
      std::fflush(variable);
      if (FILE* own = open_stream(descriptor)) variable = own;
    }
  });
}

// A thread that is stopped for good may hold the stream's lock.
void COutput::flush() {
  if (ftrylockfile(stdout) != 0) return;
  is_flushing_ = true;
  std::fflush(stdout);
  funlockfile(stdout);
}

}  // namespace vm::replay
