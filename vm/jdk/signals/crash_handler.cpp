// Nothing can be trusted after a fault, so each part of the report is given up if it faults or hangs, and the next
// runs.
#include "jdk/signals/crash_handler.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "jdk/signals/crash_report.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

constexpr int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
constexpr unsigned seconds_for_a_part = 5;

// Global, because the signal handlers use them.
std::atomic<pthread_t> reporter = 0;
sigjmp_buf next_part;
std::atomic<const char*> native_message = nullptr;

void give_up_part(int number) {
  if (pthread_equal(pthread_self(), reporter) != 0) siglongjmp(next_part, 1);
  pthread_kill(reporter, number);
}

template <typename Part>
void attempt_part(const char* what, Part part) {
  if (sigsetjmp(next_part, 1) == 0) {
    alarm(seconds_for_a_part);
    try {
      part();
    } catch (...) {
      siglongjmp(next_part, 1);
    }
  } else {
    CrashReport::say("    (%s failed too)\n", what);
  }
  alarm(0);
}

void on_crash(int number, siginfo_t* info, void* context) {
  if (pthread_t first = 0; !reporter.compare_exchange_strong(first, pthread_self())) {
    if (pthread_equal(first, pthread_self()) != 0) siglongjmp(next_part, 1);
    for (;;) pause();
  }
  std::signal(SIGALRM, give_up_part);
  CrashReport report(*info, MachineState::at_signal(context));
  attempt_part("finding the bytecode", [&] { report.anchor_faulting_read(); });
  attempt_part("flushing the trace", [] {
    vm_events().crashed.post();
    std::fflush(nullptr);
  });
  attempt_part("naming the cause", [&] {
    native_message != nullptr ? CrashReport::print_native_message(native_message) : report.print_signal();
  });
  attempt_part("walking the machine's stack", [&] { report.print_machine_stack(); });
  attempt_part("naming the thread", [] { CrashReport::print_thread(); });
  attempt_part("walking the Java stack", [&] { report.print_java_stack(); });

  // Delivered on return, so that a core dump shows the first fault.
  sigset_t held;
  sigemptyset(&held);
  sigaddset(&held, number);
  pthread_sigmask(SIG_BLOCK, &held, nullptr);
  std::signal(number, SIG_DFL);
  raise(number);
}

}  // namespace

void install_crash_handler() {
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : crash_signals) {
    struct sigaction earlier {};
    sigaction(number, nullptr, &earlier);
    // A fault ends the process even if its signal is ignored.
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) sigaction(number, &action, nullptr);
  }
}

void abort_for_native_code(const char* message) {
  native_message = message != nullptr ? message : "";
  std::abort();
}

}  // namespace vm
