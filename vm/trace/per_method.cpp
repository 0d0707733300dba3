#include "trace/per_method.hpp"

#include "trace/tracing.hpp"

namespace vm {

uint32_t TracedMethodNumber::assign(const Method& method) {
  return method.trace_data.get<TracedMethodNumber>().value_ = Tracing::get().next_method_number();
}

}  // namespace vm
