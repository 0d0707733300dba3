#include "runtime/crash_stack.hpp"

#include <csignal>
#include <new>

#include "base/memory/memory.hpp"

namespace vm {
namespace {

class CrashStack {
 public:
  CrashStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    try {
      memory_ = Mapping(128 * kilobyte, Usage::sparse);
    } catch (const std::bad_alloc&) {
      return;
    }
    stack = {memory_.begin(), 0, memory_.size()};
    sigaltstack(&stack, nullptr);
  }
  CrashStack(const CrashStack&) = delete;
  CrashStack& operator=(const CrashStack&) = delete;
  ~CrashStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (memory_.size() != 0) sigaltstack(&none, nullptr);
  }

 private:
  Mapping memory_;
};

}  // namespace

void prepare_crash_stack() { static thread_local const CrashStack stack; }

}  // namespace vm
