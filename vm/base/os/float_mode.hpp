#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <fpu_control.h>
#endif

#include <cstdint>

// Java's arithmetic rounds to nearest, keeps subnormals and never traps, whatever C code has asked of the processor.
// This uses the control register itself: <cfenv> cannot flush to zero, and takes longer than a whole JNI call.
namespace vm {

class FloatMode {
 public:
  static FloatMode current() { return FloatMode(read() & control_bits); }
  static constexpr FloatMode of_java() { return FloatMode(java_bits); }

  bool operator==(const FloatMode&) const = default;
  void set() const { write(bits_); }

#ifdef __x86_64__
  static constexpr bool is_cheaper_to_set = true;  // Than to read.
#else
  static constexpr bool is_cheaper_to_set = false;
#endif

 private:
  constexpr explicit FloatMode(uint32_t bits) : bits_(bits) {}

#ifdef __x86_64__
  static constexpr uint32_t control_bits = 0xffc0;  // The rest of MXCSR records what has happened.
  static constexpr uint32_t java_bits = 0x1f80;
  static uint32_t read() { return _mm_getcsr(); }
  // With "inexact" recorded, as it nearly always is: a write that changes nothing is the fastest.
  static void write(uint32_t bits) { _mm_setcsr(bits | _MM_EXCEPT_INEXACT); }
#else
  static constexpr uint32_t control_bits = ~0U;
  static constexpr uint32_t java_bits = 0;
  static uint32_t read() {
    fpu_control_t bits = 0;
    _FPU_GETCW(bits);
    return bits;
  }
  static void write(fpu_control_t bits) { _FPU_SETCW(bits); }
#endif

  uint32_t bits_;
};

// For when C code has returned to Java.
inline void restore_java_float_mode() {
  if (FloatMode::is_cheaper_to_set || FloatMode::current() != FloatMode::of_java()) FloatMode::of_java().set();
}

// For when C code calls Java, and expects its own mode back.
class JavaFloatScope {
 public:
  JavaFloatScope() {
    if (outer_ != FloatMode::of_java()) [[unlikely]] {
      FloatMode::of_java().set();
    }
  }
  JavaFloatScope(const JavaFloatScope&) = delete;
  JavaFloatScope& operator=(const JavaFloatScope&) = delete;
  ~JavaFloatScope() {
    if (outer_ != FloatMode::of_java()) [[unlikely]] {
      outer_.set();
    }
  }

 private:
  FloatMode outer_ = FloatMode::current();
};

}  // namespace vm
