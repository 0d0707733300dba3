#include "service/attach/listener.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "base/format.hpp"
#include "base/os/native_thread.hpp"
#include "base/text/word_splitting.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/signals/signals.hpp"
#include "runtime/recording.hpp"
#include "runtime/runtime.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/service_threads.hpp"
#include "service/attach/operations.hpp"
#include "service/attach/processes.hpp"

namespace vm {
namespace {

constexpr const char* listener_name = "Attach Listener";

// A run that is only recorded varies anyway, and its recording holds the requests.
bool must_repeat() { return options().deterministic && !options().schedule.has_drawn_seed; }

// Mockito attaches from a JVM that it starts.
bool is_welcome(pid_t tool) {
  return !must_repeat() || options().service.starts_attach_listener || is_self_or_descendant(tool);
}

// Each would wait for the other for ever.
bool is_stopped_for(pid_t tool) {
  if (options().on_out_of_memory.commands.empty() || !ClassLibrary::get().has_acted_on_out_of_memory) return false;
  if (tool == getpid() || !is_self_or_descendant(tool)) return false;
  ThreadList& threads = Runtime::get().threads;
  const std::lock_guard lock(threads.mutex);
  return threads.is_stopping;
}

// The program's own descriptors then have the numbers that they would have had.
OpenFile out_of_the_way(OpenFile file) {
  constexpr int high_number = 1000;
  OpenFile moved(must_repeat() ? fcntl(file.descriptor(), F_DUPFD_CLOEXEC, high_number) : -1);
  return moved ? std::move(moved) : std::move(file);
}

bool join_vm_as_listener() {
  if (Thread::current_or_null() != nullptr) return true;
  const bool has_joined = attach_current_thread(
      {.name = listener_name, .group = ClassLibrary::get().threads.system_group, .is_daemon = true});
  if (has_joined) Runtime::get().threads.helpers--;
  return has_joined;
}

}  // namespace

void AttachListener::open() {
  const std::lock_guard lock(mutex_);
  try {
    const std::string path = attach_socket_path(getpid());
    if (is_closed_ || (path_.is_ours() && access(path.c_str(), F_OK) == 0)) return;
    next_socket_ = out_of_the_way(open_attach_socket());
    path_.claim(path);
    if (socket_) {
      shutdown(socket_.descriptor(), SHUT_RDWR);
    } else {
      socket_ = std::exchange(next_socket_, OpenFile());
      start_thread();
    }
  } catch (const std::exception& error) {
    path_.remove();
    std::fprintf(stderr, "vm: warning: no tool can attach: %s.\n", error.what());
  }
}

const OpenFile& AttachListener::current_socket() {
  const std::lock_guard lock(mutex_);
  if (next_socket_) socket_ = std::exchange(next_socket_, OpenFile());
  return socket_;
}

void AttachListener::start_thread() {
  const auto body = [](void* self) -> void* { static_cast<AttachListener*>(self)->serve(); };
  Runtime::get().threads.helpers++;
  const int error = start_java_native_thread(options().stack_size, Thread::native_stack_reserve,
                                             options().schedule.has_clock, body, this);
  if (error == 0) return;
  Runtime::get().threads.helpers--;
  socket_ = OpenFile();
  throw std::runtime_error(format("a thread cannot be started: {}", std::strerror(error)));
}

void AttachListener::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  path_.remove();
}

// As a service thread, it takes none of a trace's steps. Their numbers would depend on when a request comes.
void AttachListener::serve() {
  pthread_setname_np(pthread_self(), listener_name);
  mark_as_service_thread();
  for (;;) {
    try {
      const std::optional<ToolConnection> connection = ToolConnection::accept_from(current_socket());
      std::optional<std::string> request = connection ? connection->read_request() : std::nullopt;
      if (connection && request) connection->send(reply_to(*connection, *std::move(request)));
    } catch (const std::bad_alloc&) {
      std::fputs("vm: warning: a tool's request was dropped, for want of memory.\n", stderr);
    }
  }
}

Reply AttachListener::reply_to(const ToolConnection& connection, std::string request) {
  if (!is_welcome(connection.peer())) {
    return {Reply::failure,
            "This run is meant to repeat exactly, and a tool's request would change it. "
            "Start it with -XX:+StartAttachListener to allow that.\n"};
  }
  if (is_stopped_for(connection.peer())) {
    return {Reply::failure,
            "The VM stands still until the command of -XX:OnOutOfMemoryError has ended, and so cannot answer it. "
            "Use -XX:+HeapDumpOnOutOfMemoryError or -XX:+CrashOnOutOfMemoryError.\n"};
  }
  if (is_closed_) return {Reply::failure, "The VM is ending.\n"};
  reply_ = {Reply::failure, "The VM has too little memory left to answer.\n"};
  if (!join_vm_as_listener()) return reply_;
  request_ = std::move(request);
  {
    const EntryScope entry(EntryKind::signal, std::array<uint64_t, 1>{tool_request_signal});
    dispatch_signal(tool_request_signal);
  }
  rest_until_signal();
  return std::move(reply_);
}

void AttachListener::answer_request() {
  std::vector<std::string> words = split_at(recorded_text([this] { return request_; }), '\0');
  words.resize(4);
  reply_ = perform_operation(words[0], {words[1], words[2], words[3]});
}

}  // namespace vm
