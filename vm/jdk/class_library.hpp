#pragma once

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <vector>

#include "base/part.hpp"
#include "jdk/binding/native_binding.hpp"
#include "jdk/foreign/stub_pools.hpp"
#include "jdk/management/flags.hpp"
#include "jdk/management/management_state.hpp"
#include "jdk/system/clocks.hpp"
#include "jdk/threads/thread_records.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

// What the library can ask about the launch of the VM, beyond the options.
struct LaunchFacts {
  StartTime start_time;
  size_t initial_heap;
  bool is_debian_jdk;      // Debian's has other folders for JNI libraries.
  bool is_under_launcher;  // And not in an embedder, whose threads may attach at any time.
  FILE* vm_output;         // Where HotSpot would print its own messages.
  std::function<std::vector<ManagedFlag>()> read_flags;
  void (*exit_hook)(int status);  // What an embedder wants called before the process ends, or null.
};

// The state of the VM's side of the class library. It is constructed before the first class is loaded.
class ClassLibrary : public Part<ClassLibrary> {
 public:
  // Throws std::runtime_error with a message for the user.
  ClassLibrary(VmEvents& events, const LaunchFacts& facts);

  void note_foreign_code();

  std::atomic<bool> is_running = false;  // From the end of the boot until DestroyJavaVM.
  const LaunchFacts launch;
  const Natives natives;
  ThreadRecords threads;
  DowncallStubs downcall_stubs;
  UpcallPool upcalls;
  ManagementState management;
  std::atomic<uint64_t> seeds_drawn = 0;             // By the library's random generators, in a deterministic run.
  std::atomic<bool> has_foreign_code = false;        // Native code that is not the JDK's may have run.
  std::atomic<bool> has_own_signal_handler = false;  // The program has installed one.
  std::atomic<bool> has_acted_on_out_of_memory = false;
};

}  // namespace vm
