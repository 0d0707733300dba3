#include "runtime/plain_exceptions.hpp"

#include <array>
#include <atomic>

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "runtime/backtrace.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

constexpr std::array plain_classes{&known::NullPointerException, &known::ArrayIndexOutOfBoundsException,
                                   &known::ArithmeticException,  &known::ClassCastException,
                                   &known::ArrayStoreException,  &known::NegativeArraySizeException};
static_assert(plain_classes.size() == std::tuple_size_v<decltype(ExceptionCaches::prototypes)>);

std::atomic_ref<Ref> prototype_cell(PlainException kind) {
  return std::atomic_ref(Runtime::get().exception_caches.prototypes[static_cast<size_t>(kind)]);
}

bool may_skip_constructors(const Klass* klass) {
  if (options().schedule.has_clock || Runtime::get().exception_caches.must_run_constructors) return false;
  for (; klass != nullptr; klass = klass->super()) {
    if (klass->is_transformed() || !klass->later_versions.empty()) return false;
  }
  return true;
}

Handle construct_plain(PlainException kind, Handle message) {
  Klass* klass = *plain_classes[static_cast<size_t>(kind)];
  const Handle exception =
      message ? construct(klass->find_method("<init>"_symbol, "(Ljava/lang/String;)V"_symbol), {message})
              : new_exception(klass);
  if (!may_skip_constructors(klass)) return exception;
  const Handle prototype = clone_object(exception);
  prototype.set(known::throwable_message, Ref::null);
  prototype.set(known::throwable_backtrace, Ref::null);
  prototype.set(known::throwable_cause, Ref::null);
  // The allocation may have let a redefinition pass.
  if (may_skip_constructors(klass)) prototype_cell(kind).store(prototype.ref(), std::memory_order_release);
  return exception;
}

}  // namespace

Handle new_plain_exception(PlainException kind, Handle message) {
  const Handle prototype(prototype_of(kind));
  if (!prototype) return construct_plain(kind, message);
  const Handle exception = clone_object(prototype);
  exception.set_ref(known::throwable_message, message);
  exception.set_ref(known::throwable_cause, exception);  // This is how Throwable says that initCause may be called.
  fill_in_backtrace(exception);
  return exception;
}

void raise_plain_exception(PlainException kind, Handle message) {
  Thread::current().pending_exception = new_plain_exception(kind, message).ref();
}

Ref prototype_of(PlainException kind) { return prototype_cell(kind).load(std::memory_order_acquire); }

}  // namespace vm
