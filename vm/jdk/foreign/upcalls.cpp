// Calls from C to Java: jdk.internal.foreign.abi.UpcallLinker and UpcallStubs.
#include <pthread.h>

#include <cstdio>
#include <mutex>

#include "base/fatal.hpp"
#include "heap/roots.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/foreign/storage.hpp"
#include "jdk/jni/invocation.hpp"
#include "jdk/system/halt.hpp"
#include "loader/dynamic_linking.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"

namespace vm {
namespace {

Value call_with_words(const Upcall& upcall, std::span<const uint64_t> words) {
  // A copy, because the call may close the stub's arena.
  const Handle handle(*upcall.handle);
  Method* method = method_of_member_name(handle.get_ref(known::method_handle_form).get_ref(known::lambda_form_vmentry));
  std::vector<Value> values;
  values.reserve(1 + words.size());
  method->signature().for_each_parameter([&](std::string_view parameter) {
    if (values.empty()) return values.push_back(handle);
    const uint64_t word = words[values.size() - 1];
    values.emplace_back(slots_of(basic_type_of(parameter[0])) == 2 ? word : static_cast<uint32_t>(word));
  });
  return call_java(method, values);
}

void call_upcall_handle(const Upcall& upcall, ForeignRegisters& registers) {
  if (upcall.handle == nullptr) fatal("native code called an upcall stub whose arena has been closed");
  const std::vector<ForeignStorage> results = upcall.results;
  std::array<uint64_t, 8> result_buffer{};  // Four vector registers at most.
  std::vector<uint64_t> words{reinterpret_cast<uintptr_t>(upcall.stub)};
  for (const ForeignStorage storage : upcall.arguments) {
    const bool is_buffer = storage.role() == ForeignStorage::Role::result_buffer;
    words.push_back(is_buffer ? reinterpret_cast<uintptr_t>(result_buffer.data()) : registers[storage]);
  }
  const EntryScope entry(EntryKind::upcall, words);
  const Value result = call_with_words(upcall, std::span(words).subspan(1));

  size_t offset = 0;
  for (const ForeignStorage storage : results) {
    registers[storage] = results.size() == 1 ? result.bits() : result_buffer[offset / sizeof(uint64_t)];
    offset += storage.size_in_result_buffer();
  }
}

// A thread that C made stays attached, as a daemon, until it ends.
void attach_foreign_thread() {
  void* env = nullptr;
  if (java_vm()->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) {
    fatal("native code called an upcall stub on a thread that the VM could not attach");
  }
  ClassLibrary::get().upcalls.detach_at_thread_exit();
}

// The library ends the process for an exception from the user's code. This does the same for one on the way there,
// since C cannot be told.
void handle_upcall(void* cell, ForeignRegisters* registers) {
  if (Thread::current_or_null() == nullptr) attach_foreign_thread();
  if (status_in_vm([&] { call_upcall_handle(*static_cast<Upcall*>(cell), *registers); }) == JNI_OK) return;
  const RunningScope running;
  std::fprintf(stderr, "vm: an upcall from native code failed.\n%s",
               describe_exception(take_pending_exception()).c_str());
  halt_vm(1);
}

void* make_upcall(Handle handle, Ref /*abi*/, Handle convention) {
  Upcall upcall;
  upcall.arguments = storages_of(convention.get_ref(known::upcall_argument_storage));
  upcall.results = storages_of(convention.get_ref(known::upcall_result_storage));
  upcall.handle = new_global_root(handle);
  UpcallPool& pool = ClassLibrary::get().upcalls;
  upcall.stub = recorded_result([&] { return pool.take(upcall); });
  if (options().recording.is_replayed) pool.stand_in(upcall);
  return upcall.stub;
}

bool free_upcall(int64_t stub) {
  Ref* root = ClassLibrary::get().upcalls.give_back(std::bit_cast<void*>(stub));
  if (root != nullptr) delete_global_root(root);
  return root != nullptr;
}

constexpr Builtin upcall_table[] = {
    {"jdk/internal/foreign/abi/UpcallLinker", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/foreign/abi/UpcallLinker", "makeUpcallStub", nullptr, builtin<make_upcall>},
    {"jdk/internal/foreign/abi/UpcallStubs", "registerNatives", nullptr, builtin<nothing_to_register>},
    {"jdk/internal/foreign/abi/UpcallStubs", "freeUpcallStub0", nullptr, builtin<free_upcall>},
};

}  // namespace

void* UpcallPool::take(Upcall wanted) {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) grow();
  Upcall& upcall = *free_.front();
  free_.pop_front();
  wanted.stub = upcall.stub;
  upcall = std::move(wanted);
  return upcall.stub;
}

void UpcallPool::stand_in(const Upcall& recorded) {
  const std::lock_guard lock(mutex_);
  Upcall*& upcall = by_stub_[recorded.stub];
  if (upcall == nullptr) upcall = &upcalls_.emplace_back();
  *upcall = recorded;
  free_.clear();
}

bool UpcallPool::call(std::span<const uint64_t> stub_and_words) {
  std::unique_lock lock(mutex_);
  const auto found = stub_and_words.empty() ? by_stub_.end() : by_stub_.find(std::bit_cast<void*>(stub_and_words[0]));
  if (found == by_stub_.end()) return false;
  const Upcall& upcall = *found->second;
  if (upcall.handle == nullptr || upcall.arguments.size() + 1 != stub_and_words.size()) return false;
  lock.unlock();
  call_with_words(upcall, stub_and_words.subspan(1));
  return true;
}

Ref* UpcallPool::give_back(void* stub) {
  const std::lock_guard lock(mutex_);
  const auto found = by_stub_.find(stub);
  if (found == by_stub_.end() || found->second->handle == nullptr) return nullptr;
  free_.push_back(found->second);
  return std::exchange(found->second->handle, nullptr);
}

// A key's destructor runs for each thread whose value is not null.
void UpcallPool::detach_at_thread_exit() { pthread_setspecific(detaching_key_, this); }

void UpcallPool::grow() {
  constexpr size_t batch = 240;
  if (upcalls_.empty()) pthread_key_create(&detaching_key_, [](void*) { java_vm()->DetachCurrentThread(); });
  std::vector<void*> cells;
  while (cells.size() < batch) cells.push_back(&upcalls_.emplace_back());
  const std::vector<void*> stubs = generate_upcall_stubs(cells, handle_upcall);
  for (size_t i = 0; i < batch; i++) {
    auto* upcall = static_cast<Upcall*>(cells[i]);
    upcall->stub = stubs[i];
    by_stub_[stubs[i]] = upcall;
    free_.push_back(upcall);
  }
}

std::span<const Builtin> upcall_builtins() { return upcall_table; }

}  // namespace vm
