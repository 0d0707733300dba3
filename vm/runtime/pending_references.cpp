#include "runtime/pending_references.hpp"

#include "base/immortal.hpp"
#include "heap/heap.hpp"
#include "runtime/event.hpp"

namespace vm {
namespace {

struct ReferencesPending : Event {};

}  // namespace

void wait_for_pending_references() {
  while (!has_pending_references()) immortal<ReferencesPending>().wait();
}

void announce_pending_references() {
  if (has_pending_references()) immortal<ReferencesPending>().signal();
}

}  // namespace vm
