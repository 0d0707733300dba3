// Calls from Java to C: jdk.internal.foreign.abi.NativeEntryPoint and MethodHandle.linkToNative.
#include <cerrno>
#include <cstring>
#include <functional>
#include <mutex>
#include <optional>

#include "jdk/binding/boundary.hpp"
#include "jdk/builtins/builtins.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/foreign/storage.hpp"
#include "object/known_reflection.hpp"
#include "runtime/recording.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

// What a NativeEntryPoint holds the address of. The numbers are slots of linkToNative's frame.
struct Downcall {
  DowncallStub stub = nullptr;
  uint32_t function = 0;
  std::optional<uint32_t> result_buffer;
  std::optional<uint32_t> errno_buffer;
  std::vector<uint32_t> heap_bases;  // Each is an array or null, and the next slot an offset in it.
  std::vector<ForeignStorage> results;
  bool is_critical = false;  // The thread stays running, so that nothing moves.
};

Downcall* make_downcall(Handle type, Ref /*abi*/, Handle arguments, Handle results, bool /*needs_result_buffer*/,
                        int32_t captured_state, bool needs_transition) {
  constexpr int32_t errno_bit = 1 << 2;
  ClassLibrary::get().note_foreign_code();
  Downcall call;
  call.results = storages_of(results);
  call.is_critical = !needs_transition;
  std::vector<ForeignMove> moves;
  const Handle parameters = type.get_ref(known::method_type_parameters);
  uint32_t slot = 0;
  for (int32_t i = 0; i < parameters.length(); i++) {
    const ForeignStorage storage = storage_of(arguments.element(i));
    if (!Klass::of_mirror(parameters.element(i))->is_primitive()) {
      call.heap_bases.push_back(slot++);
      i++;
    }
    switch (storage.role()) {
      case ForeignStorage::Role::function: call.function = slot; break;
      case ForeignStorage::Role::result_buffer: call.result_buffer = slot; break;
      case ForeignStorage::Role::captured_state:
        if ((captured_state & errno_bit) != 0) call.errno_buffer = slot;
        break;
      case ForeignStorage::Role::argument: moves.push_back({slot, storage}); break;
    }
    slot += slots_of(Klass::of_mirror(parameters.element(i))->value_type());
  }
  return recorded_result([&] {
    call.stub = ClassLibrary::get().downcall_stubs.stub_for(moves);
    return new Downcall(std::move(call));
  });
}

bool free_downcall(int64_t address) {
  if (!options().recording.is_replayed) delete std::bit_cast<Downcall*>(address);
  return true;
}

void run_downcall(const Downcall& call, const Slot* slots, ForeignRegisters& results) {
  call.stub(from_slot<void*>(slots[call.function]), slots, &results);
  if (call.errno_buffer) std::memcpy(from_slot<void*>(slots[*call.errno_buffer]), &errno, sizeof errno);
}

// The last argument is the NativeEntryPoint, which the frame keeps alive.
Slot make_call(Slot* slots, const Method* linker) {
  const uint32_t stub_field = known::entry_point_stub;
  const Downcall& call = *from_slot<Handle>(slots[linker->argument_slots() - 1]).get<const Downcall*>(stub_field);
  for (const uint32_t slot : call.heap_bases) {
    const auto base = from_slot<Ref>(slots[slot]);
    if (base != Ref::null) slots[slot + 1] += reinterpret_cast<uintptr_t>(Object::at(base));
  }
  ForeignRegisters results;
  if (call.is_critical) {
    run_downcall(call, slots, results);
    restore_java_float_mode();
  } else {
    const NativeCall native;
    run_downcall(call, slots, results);
  }
  if (call.result_buffer) {
    auto* buffer = from_slot<uint8_t*>(slots[*call.result_buffer]);
    for (const ForeignStorage storage : call.results) {
      std::memcpy(buffer, &results[storage], sizeof(uint64_t));
      buffer += storage.size_in_result_buffer();
    }
  }
  if (call.results.size() != 1) return 0;
  const uint64_t word = results[call.results.front()];
  return slots_of(linker->signature().result_type()) == 2 ? word : static_cast<uint32_t>(word);
}

Slot link_to_native(Slot* slots, Method* linker) {
  vm_events().before_program_output.post();
  const auto run = [&] { return make_call(slots, linker); };
  const Slot result = Boundary::exists() ? Boundary::get().call(slots, *linker, std::cref(run)) : run();
  if (Thread::current().pending_exception != Ref::null) throw JavaException();
  return result;
}

constexpr const char* entry_point = "jdk/internal/foreign/abi/NativeEntryPoint";

constexpr Builtin downcall_table[] = {
    {entry_point, "registerNatives", nullptr, builtin<nothing_to_register>},
    {entry_point, "makeDowncallStub", nullptr, builtin<make_downcall>},
    {entry_point, "freeDowncallStub0", nullptr, builtin<free_downcall>},
    {"java/lang/invoke/MethodHandle", "linkToNative", nullptr, link_to_native},
};

}  // namespace

DowncallStub DowncallStubs::stub_for(const std::vector<ForeignMove>& moves) {
  const std::lock_guard lock(mutex_);
  DowncallStub& stub = by_moves_[moves];
  if (stub == nullptr) stub = generate_downcall_stub(moves);
  return stub;
}

std::span<const Builtin> downcall_builtins() { return downcall_table; }

extern "C" JNIEXPORT jboolean JVM_IsForeignLinkerSupported() { return JNI_TRUE; }

}  // namespace vm
