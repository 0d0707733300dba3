#include "replay/explore/standard_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "base/memory/memory.hpp"
#include "base/os/open_descriptors.hpp"
#include "jdk/binding/jni_invoker.hpp"
#include "object/klass.hpp"
#include "object/known_library.hpp"

namespace vm::explore {
namespace {

// For a pipe such as that of `yes`.
constexpr off_t longest_input = 256 * megabyte;

// Any native of a FileInputStream.
Slot invoke_with_input(Slot* slots, Method* method) {
  const Handle descriptor = from_slot<Handle>(slots[0]).get_ref(method->holder()->find_field("fd"_symbol)->offset);
  if (descriptor && descriptor.get<int32_t>(known::descriptor_number) == STDIN_FILENO) StandardInput::get().fill();
  return invoke_jni(slots, method);
}

}  // namespace

StandardInput::StandardInput(VmEvents& events) {
  events.native_bound.listen([](const Method& method, NativeInvoker& invoker) {
    if (method.holder()->name() == "java/io/FileInputStream" && !method.flags().is_static())
      invoker = invoke_with_input;
  });
}

void StandardInput::replace() {
  struct stat facts {};
  fstat(STDIN_FILENO, &facts);
  const bool is_pipe = S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode);
  if (!is_pipe && isatty(STDIN_FILENO) == 0) return;
  if (is_pipe) pipe_ = OpenFile(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
  copy_ = new_memory_file();
  dup2(copy_.descriptor(), STDIN_FILENO);
}

// Each trial has opened its standard input anew, so that can be locked against the others.
void StandardInput::fill() {
  if (!pipe_) return;
  flock(STDIN_FILENO, LOCK_EX);
  std::string buffer(64 * kilobyte, '\0');
  for (pollfd wanted{pipe_.descriptor(), POLLIN, 0}; size_of(copy_) < longest_input; poll(&wanted, 1, -1)) {
    const ssize_t count = read(pipe_.descriptor(), buffer.data(), buffer.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0 || !write_fully(copy_.descriptor(), {buffer.data(), static_cast<size_t>(count)})) break;
  }
  flock(STDIN_FILENO, LOCK_UN);
  pipe_ = OpenFile();
}

}  // namespace vm::explore
