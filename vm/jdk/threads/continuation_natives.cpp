// jdk.internal.vm.Continuation, and what java.lang.VirtualThread asks of the VM.
#include "base/settings/options.hpp"
#include "interp/intrinsics/threads.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/entry.hpp"
#include "object/known_continuations.hpp"
#include "object/known_library.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/continuations/unmounted_waits.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

int32_t yield() { return static_cast<int32_t>(yield_continuation()); }

int32_t is_pinned(Ref scope) {
  const Thread& thread = Thread::current();
  const ContinuationEntry* entry = thread.continuation;
  if (entry == nullptr) return 0;
  while (entry->outer != nullptr && entry->continuation.get<Ref>(known::continuation_scope) != scope)
    entry = entry->outer;
  return static_cast<int32_t>(pinned_reason(thread, *entry));
}

void unpin() {
  if (!intrinsic_body::try_to_unpin()) throw_new(known::IllegalStateException, "not pinned");
}

void note_start() { vm_events().java_thread_runs.post(); }
void note_end() { vm_events().java_thread_ends.post(); }

constexpr const char* continuation_class = "jdk/internal/vm/Continuation";
constexpr const char* virtual_thread_class = "java/lang/VirtualThread";

// clang-format off
constexpr Builtin continuation_table[] = {
    {continuation_class, "registerNatives", nullptr, builtin<nothing_to_register>},
    {continuation_class, "enterSpecial", nullptr, builtin<enter_continuation>},
    {continuation_class, "doYield", nullptr, builtin<yield>},
    {continuation_class, "isPinned0", nullptr, builtin<is_pinned>},
    {continuation_class, "pin", nullptr, builtin<intrinsic_body::pin>},
    {continuation_class, "unpin", nullptr, builtin<unpin>},
    {"java/lang/Thread", "setCurrentThread", nullptr, builtin<intrinsic_body::set_current_thread>},
    {virtual_thread_class, "registerNatives", nullptr, builtin<nothing_to_register>},
    {virtual_thread_class, "notifyJvmtiStart", nullptr, builtin<note_start>},
    {virtual_thread_class, "notifyJvmtiEnd", nullptr, builtin<note_end>},
    {virtual_thread_class, "notifyJvmtiMount", nullptr, builtin<intrinsic_body::ignore_notice>},
    {virtual_thread_class, "notifyJvmtiUnmount", nullptr, builtin<intrinsic_body::ignore_notice>},
    {virtual_thread_class, "notifyJvmtiHideFrames", nullptr, builtin<intrinsic_body::ignore_notice>},
    {virtual_thread_class, "notifyJvmtiDisableSuspend", nullptr, builtin<intrinsic_body::ignore_notice>},
    {virtual_thread_class, "postPinnedEvent", nullptr, builtin<intrinsic_body::ignore_notice>},
    {virtual_thread_class, "takeVirtualThreadListToUnblock", nullptr, builtin<take_threads_to_unblock>},
};
// clang-format on

}  // namespace

std::span<const Builtin> continuation_builtins() { return continuation_table; }

extern "C" JNIEXPORT jboolean JVM_IsContinuationsSupported() { return options().has_continuations; }

}  // namespace vm
