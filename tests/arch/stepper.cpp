// The natives of Stepped.java. They set x86's trap flag, so that a signal comes before each instruction of the thread.
#include <jni.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <string>

namespace {

// What happens before an instruction of compiled code. Stepped.java has the same numbers.
enum class Action { none, count, report_crash, pause };

constexpr greg_t trap_flag = 0x100;

std::atomic<Action> action = Action::none;
std::atomic<bool> is_paused = false;
std::atomic<int> steps = 0;
uintptr_t code_start = 0;
uintptr_t code_end = 0;
struct sigaction crash_handler;

// It is the one mapping that is executable and shared.
void find_code_heap() {
  std::ifstream maps("/proc/self/maps");
  char dash = 0;
  for (std::string mode, rest; maps >> std::hex >> code_start >> dash >> code_end >> mode; getline(maps, rest)) {
    if (mode == "r-xs") return;
  }
}

void on_step(int number, siginfo_t* info, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  registers[REG_EFL] = action == Action::none ? registers[REG_EFL] & ~trap_flag : registers[REG_EFL] | trap_flag;
  if (registers[REG_RIP] - code_start >= code_end - code_start) return;
  steps++;
  if (action == Action::pause) {
    action = Action::count;
    for (is_paused = true; is_paused;) usleep(1000);
  } else if (action == Action::report_crash) {
    // A report is the end of its process, so a copy makes it.
    const pid_t copy = fork();
    if (copy == 0) {
      crash_handler.sa_sigaction(number, info, context);
      _exit(0);
    }
    waitpid(copy, nullptr, 0);
  }
}

}  // namespace

extern "C" {

JNIEXPORT void Java_Stepped_startStepping(JNIEnv*, jclass, jint wanted) {
  if (code_end == 0) {
    find_code_heap();
    struct sigaction stepping {};
    stepping.sa_sigaction = on_step;
    stepping.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGTRAP, &stepping, &crash_handler);
  }
  steps = 0;
  action = static_cast<Action>(wanted);
  raise(SIGTRAP);
}

JNIEXPORT jint Java_Stepped_stopStepping(JNIEnv*, jclass) {
  action = Action::none;
  return steps;
}

JNIEXPORT void Java_Stepped_awaitPause(JNIEnv*, jclass) {
  while (!is_paused) usleep(1000);
}

JNIEXPORT void Java_Stepped_resume(JNIEnv*, jclass) { is_paused = false; }

}  // extern "C"
