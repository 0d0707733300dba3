#include "service/jvmti/environment.hpp"

#include "service/jvmti/table.hpp"

namespace vm::jvmti {

Environment& Registry::add_environment() {
  auto* made = new Environment();
  made->functions = &function_table();
  const std::lock_guard lock(mutex);
  std::atomic<Environment*>* end = &first_;
  while (*end != nullptr) end = &end->load()->next;
  *end = made;
  return *made;
}

}  // namespace vm::jvmti
