#include "service/jvmti/heap/functions.hpp"

#include "service/jvmti/table.hpp"

namespace vm::jvmti {

void prepare_tags() {}

void forget_tags(Environment& /*environment*/) {}

void add_heap_functions(FunctionTable& /*table*/) {}

}  // namespace vm::jvmti
