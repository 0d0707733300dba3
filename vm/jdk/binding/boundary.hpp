#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "base/part.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "jdk/threads/java_threads.hpp"
#include "object/method.hpp"

// In a run that is recorded or replayed, all that passes between Java and native code goes through these two.
// vm/replay/ implements them.
namespace vm {

class Thread;

// The ways from native code into the VM that are no functions of JNIEnv. Recordings hold these numbers.
enum class EntryKind : uint8_t { detach, shut_down, signal, upcall };

class Boundary : public Part<Boundary> {
 public:
  // What every JNIEnv points to.
  virtual const JniTable& functions() const = 0;
  // Calls `run`, which calls the method's C function, or stands in for it. The result is a jobject, or else a Slot.
  virtual uint64_t call(Slot* arguments, Method& method, const std::function<uint64_t()>& run) = 0;
  // For a C function that Java code has found in a library. Returns the one to bind.
  virtual void* adopt_function(const Method& /*method*/, const char* /*symbol*/, void* found) { return found; }

  // ToolInterface::serve(), for native code.
  virtual jobject serve_agent(JNIEnv* env, jint request, jobject first, jobject second) {
    return ToolInterface::get().serve(env, request, first, second);
  }
  // Native code has been given that local reference in a way that a replay does not repeat.
  virtual void note_unlogged(jobject /*reference*/) {}
  // Whether the current thread runs code that a replay does not.
  virtual bool is_outside() const { return false; }

  // Native code that is not the JDK's is about to be loaded or called.
  virtual void note_foreign_code() {}
  // By a Java thread that has made that one.
  virtual void note_new_thread(Thread& thread) = 0;
  // By a thread that is about to make its own Thread object. A replay fills the wish in.
  virtual void note_attaching(ThreadWish& wish) = 0;
  // By an attached thread, safe or running. The second also follows the boot, and the attaching of a thread.
  virtual void begin_entry(EntryKind /*kind*/, std::span<const uint64_t> /*arguments*/) {}
  virtual void return_to_native_code() {}
  // On the thread of signals, which is not attached. True if the signal is for the replay, and not for its program.
  virtual bool takes_signal(int /*number*/) { return false; }
  // The VM prints that about a state which a replay does not look for.
  virtual void note_report(std::string_view /*text*/) {}

 protected:
  ~Boundary() = default;
};

// Brackets an entry after which the thread is still attached.
class EntryScope {
 public:
  EntryScope(EntryKind kind, std::span<const uint64_t> arguments) {
    if (Boundary::exists()) Boundary::get().begin_entry(kind, arguments);
  }
  EntryScope(const EntryScope&) = delete;
  EntryScope& operator=(const EntryScope&) = delete;
  ~EntryScope() {
    if (Boundary::exists()) Boundary::get().return_to_native_code();
  }
};

// Memory outside the heap, as Unsafe reaches it. A fault throws through these functions, from its signal's handler.
class OutsideMemory : public Part<OutsideMemory> {
 public:
  virtual void read(uint64_t address, std::span<uint8_t> bytes) = 0;
  virtual void write(uint64_t address, std::span<const uint8_t> bytes) = 0;
  // Of 4 or 8 bytes. Returns what was there.
  virtual uint64_t compare_and_exchange(uint64_t address, size_t size, uint64_t expected, uint64_t value) = 0;
  // From that handler.
  virtual void note_fault() {}

 protected:
  ~OutsideMemory() = default;
};

}  // namespace vm
