#include "service/heap/heap_dumps.hpp"

namespace vm {

HeapDumps::HeapDumps(VmEvents& /*events*/) {}

}  // namespace vm
