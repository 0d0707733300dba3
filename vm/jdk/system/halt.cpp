#include "jdk/system/halt.hpp"

#include <cstdlib>

#include "jdk/class_library.hpp"
#include "opto/compiler.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

void halt_vm(int status, const Topic<int>& cause) {
  cause.post(status);
  vm_events().run_ends.post();
  Compiler::get().shown_methods.report_unmatched();
  // Native libraries' exit handlers run, so no other thread may be in the VM while statics are destroyed.
  stop_the_world([status] {
    if (const auto exit_hook = ClassLibrary::get().launch.exit_hook) exit_hook(status);
    std::exit(status);
  });
  std::abort();
}

}  // namespace vm
