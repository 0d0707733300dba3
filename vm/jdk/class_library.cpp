#include "jdk/class_library.hpp"

#include "jdk/system/out_of_memory_actions.hpp"

namespace vm {

ClassLibrary::ClassLibrary(VmEvents& events, const LaunchFacts& facts) : launch(facts) {
  events.out_of_memory.listen(act_on_out_of_memory);
}

}  // namespace vm
