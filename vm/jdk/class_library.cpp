#include "jdk/class_library.hpp"

#include "base/settings/options.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/system/out_of_memory_actions.hpp"
#include "jdk/threads/stalls.hpp"

namespace vm {

ClassLibrary::ClassLibrary(VmEvents& events, const LaunchFacts& facts) : launch(facts) {
  events.out_of_memory.listen(act_on_out_of_memory);
  events.all_threads_wait.listen(end_run_if_deadlocked);
  if (options().schedule.time_follows_ticks) events.native_bound.listen(count_timeouts_of_polls);
}

void ClassLibrary::note_foreign_code() {
  has_foreign_code = true;
  if (Boundary::exists()) Boundary::get().note_foreign_code();
}

}  // namespace vm
