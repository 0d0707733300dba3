#include "runtime/exceptions.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "heap/roots.hpp"
#include "object/klass.hpp"
#include "object/known_releases.hpp"
#include "runtime/backtrace.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/recording.hpp"
#include "runtime/runtime.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

thread_local bool is_making_out_of_memory_error = false;

// Throwable's methods allow for an instance whose constructor has not run.
Handle new_unconstructed_error(Klass* klass, std::string_view message) {
  const Handle error = new_instance(klass);
  if (!message.empty()) error.set_ref(known::throwable_message, new_string(message));
  fill_in_backtrace(error);
  return error;
}

// ScopedValue drops what it has cached in `finally` blocks, which these errors can cut short.
void forget_cached_scoped_values() {
  const Handle thread = Handle::of_cell(&Thread::current().object);
  if (known::has_scoped_values && thread) thread.set(known::thread_scoped_value_cache, Ref::null);
}

}  // namespace

Handle new_exception(Klass* klass, std::string_view message, Handle cause) {
  Method* with_message = klass->find_method("<init>"_symbol, "(Ljava/lang/String;)V"_symbol);
  Method* without = klass->find_method("<init>"_symbol, "()V"_symbol);
  if (with_message == nullptr && (without == nullptr || !message.empty())) {
    throw_new(known::NoSuchMethodError, format("{}.<init>(Ljava/lang/String;)V", klass->external_name()));
  }
  const Handle exception = message.empty() && without != nullptr
                               ? construct(without)
                               : construct(with_message, {message.empty() ? Handle() : new_string(message)});
  // Some constructors set the cause to null, after which initCause refuses.
  if (cause) exception.set_ref(known::throwable_cause, cause);
  return exception;
}

void throw_exception(Handle exception) {
  Thread::current().pending_exception = exception.ref();
  throw JavaException();
}

void throw_new(Klass* klass, std::string_view message, Handle cause) {
  if (Recording::exists() && Recording::get().throws_for_native(klass, message)) throw JavaException();
  Thread::current().pending_exception = Ref::null;
  throw_exception(new_exception(klass, message, cause));
}

void throw_stack_overflow() {
  guarantee(Runtime::get().spare_out_of_memory_error != nullptr,
            "the stack overflowed while the class library started");
  vm_events().stack_overflows.post();
  forget_cached_scoped_values();
  throw_exception(new_unconstructed_error(known::StackOverflowError, {}));
}

void throw_out_of_memory(std::string_view message) {
  if (Runtime::get().spare_out_of_memory_error == nullptr) {
    std::fputs(message.starts_with("Java heap")
                   ? "vm: the heap is too small for the class library to start.\n    Pass a larger -Xmx.\n"
                   : "vm: there is not enough memory, or no thread, for the class library to start.\n"
                     "    Lower -Xmx, or raise the limits of `ulimit`.\n",
               stderr);
    std::_Exit(1);
  }
  forget_cached_scoped_values();
  Handle error = Handle::of_cell(Runtime::get().spare_out_of_memory_error);
  if (!std::exchange(is_making_out_of_memory_error, true)) {
    try {
      error = new_unconstructed_error(known::OutOfMemoryError, message);
    } catch (const JavaException&) {
      take_pending_exception();
    } catch (const std::bad_alloc&) {
      // The spare one needs no memory.
    }
    is_making_out_of_memory_error = false;
  }
  throw_exception(error);
}

void raise_native_out_of_memory() noexcept {
  constexpr const char* message = "the VM is out of native memory";
  if (Recording::exists()) Recording::get().give_up(message);
  vm_events().out_of_memory.post(message);
  try {
    throw_out_of_memory(message);
  } catch (const JavaException&) {
    // It stays pending.
  }
}

Handle take_pending_exception() { return Handle(std::exchange(Thread::current().pending_exception, Ref::null)); }

void prepare_exceptions() {
  // The last three could otherwise first be needed with too little stack or heap to initialise them.
  for (const KnownClass* type : {&known::OutOfMemoryError, &known::StackOverflowError, &known::NullPointerException,
                                 &known::IllegalMonitorStateException, &known::NoClassDefFoundError}) {
    initialize_class(*type);
  }
  array_class_of(known::Object);
  Runtime::get().spare_out_of_memory_error =
      new_global_root(new_unconstructed_error(known::OutOfMemoryError, "Java heap space"));
}

std::string describe_exception(Handle exception) {
  constexpr int most_causes = 8;
  std::string text;
  for (int i = 0; exception && i < most_causes; i++) {
    const Handle message = exception.get_ref(known::throwable_message);
    text += format("{}{}{}{}\n", i == 0 ? "" : "Caused by: ", exception.klass()->external_name(), message ? ": " : "",
                   message ? string_text(message) : "");
    for (const BacktraceEntry& entry : read_backtrace(exception)) {
      text += format("\tat {}.{}(line {})\n", entry.method->holder()->external_name(), entry.method->name().view(),
                     entry.line_number());
    }
    const Handle cause = exception.get_ref(known::throwable_cause);
    exception = cause == exception ? Handle() : cause;
  }
  return text;
}

}  // namespace vm
