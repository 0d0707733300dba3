// JVMS 5.5. A class's state is its lock: the thread that changes it to `initializing` runs the initialiser.
#include <algorithm>
#include <optional>
#include <unordered_set>

#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "loader/constant_values.hpp"
#include "loader/library_tiers.hpp"
#include "loader/linkage.hpp"
#include "loader/linking.hpp"
#include "loader/loader.hpp"
#include "loader/overriding.hpp"
#include "object/known_reflection.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"
#include "runtime/uncounted_scope.hpp"

namespace vm {
namespace {

void wait_for_initializer(const Klass* klass) {
  if (current_thread_takes_turns()) {
    wait_without_turn(klass);
    return;
  }
  Loader& loader = Loader::get();
  const SafeRegion safe;
  std::unique_lock lock(loader.initialization_mutex);
  if (klass->state == ClassState::initializing) note_thread_rests(klass);
  loader.some_class_initialized.wait(lock, [&] { return klass->state != ClassState::initializing; });
}

void finish(Klass* klass, ClassState state) {
  Linkage::of(klass).initializer = nullptr;
  Loader& loader = Loader::get();
  const std::lock_guard lock(loader.initialization_mutex);
  klass->state = state;
  loader.some_class_initialized.notify_all();
  wake_waiters(klass);
  if (note_rest_is_over(klass)) let_service_threads_run();
}

// Runs no Java code, since the exception may be for want of stack or heap.
void note_failure(Klass* klass, Handle exception) {
  auto failure = std::make_unique<InitializationFailure>();
  failure->summary = "Exception " + exception.klass()->external_name();
  if (const Handle message = exception.get_ref(known::throwable_message))
    failure->summary += ": " + string_text(message);
  const Handle thread(Thread::current().current_object);
  if (const Handle name = thread ? thread.get_ref(known::thread_name) : Handle()) {
    failure->summary += format(" [in thread \"{}\"]", string_text(name));
  }
  failure->backtrace = klass->loader_data().add_root(exception.get_ref(known::throwable_backtrace));
  failure->depth = exception.get<int32_t>(known::throwable_depth);
  Linkage::of(klass).initialization_failure = std::move(failure);
}

[[noreturn]] void throw_failed_earlier(Klass* klass) {
  Handle cause;
  if (const InitializationFailure* failure = Linkage::of(klass).initialization_failure.get()) {
    cause = new_exception(known::ExceptionInInitializerError, failure->summary);
    cause.set_ref(known::throwable_backtrace, Handle::of_cell(failure->backtrace));
    cause.set(known::throwable_depth, failure->depth);
  }
  throw_new(known::NoClassDefFoundError, "Could not initialize class " + klass->external_name(), cause);
}

// False if another thread has done the work.
bool claim(Klass* klass) {
  for (;;) {
    ClassState state = ClassState::linked;
    if (klass->state.compare_exchange_strong(state, ClassState::initializing)) return true;
    if (state == ClassState::initialized) return false;
    if (state == ClassState::failed) throw_failed_earlier(klass);
    wait_for_initializer(klass);
  }
}

bool must_precede_implementors(const Klass* interface) {
  const std::vector<MethodInfo>& methods = interface->file().methods;
  return !interface->is_initialized() && std::any_of(methods.begin(), methods.end(), [](const MethodInfo& method) {
    return !method.flags.has(AccessFlags::abstract | AccessFlags::static_);
  });
}

// Depth first, each interface after its superinterfaces. Each is visited once, as a lattice has exponentially many
// paths.
void initialize_superinterfaces(Klass* klass) {
  const auto all = klass->all_interfaces();
  if (std::none_of(all.begin(), all.end(), must_precede_implementors)) return;
  std::unordered_set<const Klass*> seen;
  std::vector<std::pair<Klass*, size_t>> path{{klass, 0}};
  while (!path.empty()) {
    auto& [current, done] = path.back();
    if (done < current->interfaces().size()) {
      Klass* next = current->interfaces()[done++];
      if (seen.insert(next).second) path.emplace_back(next, 0);
      continue;
    }
    if (current != klass && must_precede_implementors(current)) initialize_class(current);
    path.pop_back();
  }
}

void run_initializers(Klass* klass) {
  set_constant_values(klass, Statics::all);
  if (!klass->is_interface() && klass->super() != nullptr) {
    initialize_class(klass->super());
    initialize_superinterfaces(klass);
  }
  Method* initializer = klass->find_method("<clinit>"_symbol, "()V"_symbol);
  if (initializer == nullptr || !initializer->flags().is_static()) return;
  std::optional<UncountedScope> limited;
  if (!klass->is_from_jdk()) limited.emplace(vm_events().application_initializer_begins);
  call_java(initializer);
  even_out_library_tiers(klass);
}

// Returns what the initialisers threw, or null.
Handle attempt(Klass* klass) {
  try {
    run_initializers(klass);
    return {};
  } catch (const JavaException&) {
    const Handle exception = take_pending_exception();
    note_failure(klass, exception);
    return exception;
  }
}

}  // namespace

void Loader::initialize_class(Klass* klass) {
  Linkage& linkage = Linkage::of(klass);
  const Thread& thread = Thread::current();
  if (linkage.initializer.load(std::memory_order_relaxed) == &thread) return;

  const HandleScope scope;
  const UncountedScope uncounted;
  link_class(klass);
  if (!klass->is_from_jdk() && thread.is_native_stack_low()) throw_stack_overflow();
  note_overriding(klass);
  if (!claim(klass)) return;
  linkage.initializer = &thread;
  Handle exception;
  try {
    exception = attempt(klass);
  } catch (const std::bad_alloc&) {
    finish(klass, ClassState::failed);
    throw;
  }
  finish(klass, exception ? ClassState::failed : ClassState::initialized);
  if (!exception) return;
  const bool is_error = exception.klass()->is_subtype_of(known::Error);
  throw_exception(is_error ? exception : construct(known::initializer_error_of_cause, {exception}));
}

}  // namespace vm
