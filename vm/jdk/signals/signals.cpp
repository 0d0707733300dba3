// jdk.internal.misc.Signal. A handler only counts its signal and wakes a thread, which calls Java.
#include "jdk/signals/signals.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <thread>

#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/tools.hpp"
#include "jdk/signals/crash_handler.hpp"
#include "jdk/signals/mapped_memory_faults.hpp"
#include "jdk/threads/java_threads.hpp"
#include "jdk/threads/thread_dump.hpp"
#include "object/known_library.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

using Handler = void (*)(int);

// How the library spells handlers, beside 0 and 1, which are SIG_DFL and SIG_IGN.
constexpr intptr_t deliver_to_java = 2;
constexpr intptr_t refused = -1;

// Global, because the signal handler uses them.
sem_t arrivals;
std::array<std::atomic<uint32_t>, NSIG> pending;
std::atomic<bool> is_dispatching = false;
std::atomic<bool> is_signal_thread_unattached = false;

bool is_shutdown_signal(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

void note_signal(int number) {
  const int saved = errno;
  if (is_shutdown_signal(number)) vm_events().shutdown_signal_arrived.post();
  pending[number]++;
  sem_post(&arrivals);
  errno = saved;
}

// Unlike SIG_IGN, a handler is not passed on to child processes.
void do_nothing(int) {}

Handler handler_of(int number) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  return action.sa_handler;
}

// Returns the previous handler, or SIG_ERR.
Handler install(int number, Handler handler) {
  struct sigaction action {};
  struct sigaction previous {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

bool is_kept_by_vm(int number) {
  return number == SIGSEGV || number == SIGFPE || number == SIGILL || number == SIGBUS || number == SIGQUIT;
}

// Under `nohup` and in background jobs these are ignored, and must stay so.
bool is_ignored_shutdown_signal(int number) { return is_shutdown_signal(number) && handler_of(number) == SIG_IGN; }

// -Xrs leaves these to whoever started the VM.
bool is_left_alone(int number) {
  return options().reduces_signal_usage && (is_shutdown_signal(number) || number == SIGQUIT);
}

void print_thread_dump() {
  const std::string text = recorded_text([] { return thread_dump_for_tools(false); });
  vm_events().before_program_output.post();
  const SafeRegion safe;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

// The thread joins the VM at its first signal, so that a run without one pays for no Thread object.
bool ensure_attached() {
  return Thread::current_or_null() != nullptr ||
         attach_current_thread(
             {.name = "Signal Dispatcher", .group = ClassLibrary::get().threads.system_group, .is_daemon = true});
}

bool deliver(int number) {
  if (Boundary::exists() && Boundary::get().takes_signal(number)) return true;
  if (number == SIGQUIT && Tools::get().takes_quit_signal()) return true;
  vm_events().signal_delivered.post(number);
  stop_waiting_for_output();
  if (!ensure_attached()) return false;
  is_signal_thread_unattached = false;
  const EntryScope entry(EntryKind::signal, {{static_cast<uint64_t>(number)}});
  return dispatch_signal(number);
}

void report_lost(int number) {
  std::fprintf(stderr, "vm: SIG%s could not be handled, for want of memory or threads.\n", sigabbrev_np(number));
  if (!is_shutdown_signal(number)) return;
  vm_events().exit_called.post(128 + number);
  vm_events().run_ends.post();
  install(number, SIG_DFL);
  raise(number);
}

void* dispatch_signals(void*) {
  mark_as_service_thread();
  for (;;) {
    sem_wait(&arrivals);
    is_dispatching = true;
    for (int number = 1; number < NSIG; number++) {
      for (uint32_t left = pending[number].exchange(0); left > 0; left--) {
        if (!deliver(number)) report_lost(number);
      }
    }
    rest_until_signal();
    is_dispatching = false;
  }
}

// The handler's thread is then started before the program goes on, and before time can skip.
void wait_for_delivery(int number) {
  if (!current_thread_takes_turns()) return;
  in_vm([number] {
    wait_outside_turns([number] {
      while (pending[number] != 0 || is_dispatching) std::this_thread::sleep_for(std::chrono::microseconds(100));
    });
  });
}

}  // namespace

bool dispatch_signal(int number) {
  const jint status = status_in_vm([&] {
    if (number == SIGQUIT) {
      print_thread_dump();
      vm_events().dump_requested.post();
    } else if (number == tool_request_signal) {
      Tools::get().answer_request();
    } else {
      call_java(known::signal_dispatch, {number});
    }
  });
  const RunningScope running;
  running.thread().pending_exception = Ref::null;
  return status == JNI_OK;
}

void prepare_signals() {
  sem_init(&arrivals, 0, 0);
  for (const int number : {SIGPIPE, SIGXFSZ}) {
    if (handler_of(number) == SIG_DFL || handler_of(number) == SIG_IGN) install(number, do_nothing);
  }
  if (!is_left_alone(SIGQUIT)) install(SIGQUIT, note_signal);
  // A replay does not run the library's natives that would do this.
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    if (options().recording.is_replayed && !is_ignored_shutdown_signal(number)) install(number, note_signal);
  }
  install_crash_handler();
  catch_mapped_memory_faults();
  unblock_vm_signals();
}

void unblock_vm_signals() {
  const int wakes_blocked_calls = SIGRTMAX - 2;  // Sent by the I/O libraries.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGSEGV, SIGFPE, SIGILL, SIGBUS, wakes_blocked_calls}) sigaddset(&signals, number);
  // One that Java does not handle is the embedder's, which may have blocked it in order to wait for it.
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) {
    if (handler_of(number) == note_signal) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void start_signal_thread() {
  unblock_vm_signals();  // The library has installed its handlers by now.
  is_signal_thread_unattached = true;
  if (start_native_thread(megabyte + Thread::native_stack_reserve, dispatch_signals, nullptr) == 0) return;
  is_signal_thread_unattached = false;
  // With nobody to deliver them, they at least end the process.
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    if (handler_of(number) == note_signal) install(number, SIG_DFL);
  }
}

bool has_unattached_signal_thread() { return is_signal_thread_unattached; }

extern "C" {

JNIEXPORT jint JVM_FindSignal(const char* spelled) {
  std::string_view name = spelled;
  if (name.starts_with("SIG")) name.remove_prefix(3);
  if (name == "IO") return SIGIO;  // The C library knows it as POLL.
  for (int number = 1; number < NSIG; number++) {
    if (const char* known_name = sigabbrev_np(number); known_name != nullptr && name == known_name) return number;
  }
  return -1;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint number) {
  if (is_left_alone(number) || is_ignored_shutdown_signal(number) || raise(number) != 0) return JNI_FALSE;
  if (number > 0) wait_for_delivery(number);
  return JNI_TRUE;
}

JNIEXPORT intptr_t JVM_RegisterSignal(jint number, intptr_t handler) {
  if (number <= 0 || number >= NSIG || is_kept_by_vm(number) || is_left_alone(number)) return refused;
  if (is_ignored_shutdown_signal(number)) return reinterpret_cast<intptr_t>(SIG_IGN);
  if (handler == deliver_to_java && ClassLibrary::get().is_running) ClassLibrary::get().has_own_signal_handler = true;
  const Handler previous =
      install(number, handler == deliver_to_java ? note_signal : reinterpret_cast<Handler>(handler));
  return previous == note_signal ? deliver_to_java : reinterpret_cast<intptr_t>(previous);
}

}  // extern "C"
}  // namespace vm
