#include "interp/listing/runtime_names.hpp"

#include <cstddef>
#include <initializer_list>
#include <utility>

#include "interp/costs/gates.hpp"
#include "interp/costs/probes.hpp"
#include "interp/dispatch_counts.hpp"
#include "interp/protocol/locks.hpp"
#include "interp/slow_paths.hpp"
#include "runtime/frames.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

template <typename Key>
std::string_view name_in(Key key, std::initializer_list<std::pair<Key, const char*>> names) {
  for (const auto& [each, name] : names) {
    if (each == key) return name;
  }
  return {};
}

}  // namespace

// Only a macro can spell a name once for both the compiler and the reader.
// clang-format off
#define CODELET_FUNCTION(name) {reinterpret_cast<const void*>(name), #name}
#define CODELET_FIELD(name) {offsetof(ThreadContext, name), #name}
// clang-format on

std::string_view runtime_function_name(const void* function) {
  return name_in(function, {
                               CODELET_FUNCTION(slow_path::poll),
                               CODELET_FUNCTION(slow_path::prepare_method),
                               CODELET_FUNCTION(slow_path::check_frame),
                               CODELET_FUNCTION(slow_path::call_native),
                               CODELET_FUNCTION(slow_path::call_native_observed),
                               CODELET_FUNCTION(slow_path::select),
                               CODELET_FUNCTION(slow_path::resolve),
                               CODELET_FUNCTION(slow_path::retranslate),
                               CODELET_FUNCTION(slow_path::begin_single_steps),
                               CODELET_FUNCTION(slow_path::reach_access),
                               CODELET_FUNCTION(slow_path::single_step),
                               CODELET_FUNCTION(slow_path::hot_method),
                               CODELET_FUNCTION(slow_path::hot_loop),
                               CODELET_FUNCTION(slow_path::raise),
                               CODELET_FUNCTION(slow_path::unwind),
                               CODELET_FUNCTION(slow_path::new_instance),
                               CODELET_FUNCTION(slow_path::register_finalizer),
                               CODELET_FUNCTION(slow_path::new_array),
                               CODELET_FUNCTION(slow_path::new_multi_array),
                               CODELET_FUNCTION(slow_path::is_subtype),
                               CODELET_FUNCTION(slow_path::lock),
                               CODELET_FUNCTION(slow_path::unlock),
                               CODELET_FUNCTION(slow_path::release_frame_locks),
                               CODELET_FUNCTION(protocol::wake_successor),
                               CODELET_FUNCTION(gates::enter),
                               CODELET_FUNCTION(gates::leave),
                               CODELET_FUNCTION(run_probe_in_stream),
                               CODELET_FUNCTION(DispatchCounts::count_pair),
                           });
}

std::string_view thread_field_name(int32_t offset) {
  return name_in(static_cast<size_t>(offset), {
                                                  CODELET_FIELD(frame_limit),
                                                  CODELET_FIELD(allocation.top),
                                                  CODELET_FIELD(allocation.end),
                                                  CODELET_FIELD(anchor.position),
                                                  CODELET_FIELD(anchor.state),
                                                  CODELET_FIELD(anchor.frame),
                                                  CODELET_FIELD(pending_exception),
                                                  CODELET_FIELD(current_object),
                                                  CODELET_FIELD(locks_begin),
                                                  CODELET_FIELD(locks_top),
                                                  CODELET_FIELD(locks_end),
                                                  CODELET_FIELD(misses_until_guess),
                                                  CODELET_FIELD(countdown),
                                                  CODELET_FIELD(trail_top),
                                                  CODELET_FIELD(run_weight),
                                                  CODELET_FIELD(dispatch_counts),
                                                  CODELET_FIELD(probes.watched_frame),
                                                  CODELET_FIELD(probes.wants_misses),
                                                  CODELET_FIELD(probes.wants_callbacks),
                                                  CODELET_FIELD(counted_allocations.objects),
                                                  CODELET_FIELD(counted_allocations.bytes),
                                              });
}

#undef CODELET_FUNCTION
#undef CODELET_FIELD

std::string_view frame_link_name(int32_t offset) {
  constexpr int32_t slot = sizeof(Slot);
  return name_in(offset, {{Frame::return_address_slot * slot, "return_address"},
                          {Frame::caller_frame_slot * slot, "caller_frame"}});
}

std::string_view fault_name(Fault kind) {
  switch (kind) {
    case Fault::null_pointer: return "throw NullPointerException";
    case Fault::index: return "throw ArrayIndexOutOfBoundsException";
    case Fault::divide_by_zero: return "throw ArithmeticException";
    case Fault::cast: return "throw ClassCastException";
    case Fault::receiver: return "throw IncompatibleClassChangeError";
    case Fault::array_store: return "throw ArrayStoreException";
    case Fault::retry: return "retry as a call";
  }
  return {};
}

}  // namespace vm
