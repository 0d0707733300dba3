#pragma once

#include <array>
#include <csignal>

namespace vm::debugger {

// With a handler that does nothing, since the program's children would inherit SIG_IGN.
inline void ignore_interrupts() {
  std::signal(SIGINT, [](int /*number*/) {});
}

// The library handles these signals in Java code, which cannot run during a stop. So then they get their defaults.
class StopSignals {
 public:
  explicit StopSignals(bool ignores_interrupts) {
    if (ignores_interrupts) ignore_interrupts();
    for (size_t i = 0; i < numbers.size(); i++) {
      sigaction(numbers[i], nullptr, &saved_[i]);
      if (saved_[i].sa_handler != SIG_IGN && !(ignores_interrupts && numbers[i] == SIGINT))
        std::signal(numbers[i], SIG_DFL);
    }
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    for (size_t i = 0; i < numbers.size(); i++) sigaction(numbers[i], &saved_[i], nullptr);
  }

 private:
  static constexpr std::array numbers{SIGHUP, SIGINT, SIGTERM};
  std::array<struct sigaction, numbers.size()> saved_{};
};

}  // namespace vm::debugger
