#include "runtime/pending_references.hpp"

#include "runtime/runtime.hpp"

namespace vm {

void wait_for_pending_references() {
  while (!has_pending_references()) Runtime::get().pending_references.arrived.wait();
}

}  // namespace vm
