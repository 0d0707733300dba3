#include "replay/record/call_log.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "heap/heap.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "replay/shared/jni_effects.hpp"
#include "replay/shared/run_state.hpp"

namespace vm::replay {
namespace {

// Calls `visit` with the slot of each parameter whose descriptor begins so.
void for_each_argument(const Method& method, std::string_view descriptor, const auto& visit) {
  uint32_t slot = method.flags().is_static() ? 0 : 1;
  method.signature().for_each_parameter([&](std::string_view parameter) {
    if (parameter.starts_with(descriptor)) visit(slot);
    slot += slots_of(basic_type_of(parameter[0]));
  });
}

bool names_standard_descriptor(const LoggedCall& call) {
  bool does = false;
  for_each_argument(*call.method, "Ljava/io/FileDescriptor;",
                    [&](uint32_t slot) { does |= standard_descriptor_of(from_slot<Ref>(call.arguments[slot])) >= 0; });
  return does;
}

}  // namespace

CallLog::CallLog(EventLog& log, TurnLog& turns, VmEvents& events)
    : c_output(log), log_(log), turns_(turns), functions_(changed_jni_functions(add_logging)) {
  Heap::get().roots.add(*this);
  events.turn_ends.listen([this](Leaving reason) {
    if (reason == Leaving::ends) release_locals(RecordedThread::current().base);
  });
}

uint64_t CallLog::call(Slot* arguments, Method& method, const std::function<uint64_t()>& run) {
  const Callees::Callee& callee = callees_.of(method);
  if (callee.role == NativeRole::rerun) return run();
  RecordedThread& self = RecordedThread::current();
  LoggedCall call{arguments, &method, callee.role, self.call, log_.note_ticks()};
  add_call(call, callee.name);
  self.call = &call;
  self.go_outside();
  const uint64_t result = run_logged(arguments, call, run);

  Encoder fields;
  const BasicType type = method.signature().result_type();
  const bool has_thrown = Thread::current().pending_exception != Ref::null;
  if (type == BasicType::reference) {
    put_object(fields, has_thrown ? nullptr : from_slot<jobject>(result));
  } else if (type != BasicType::void_) {
    fields.number(has_thrown ? 0 : result);
  }
  add_effect(EventKind::result, fields);
  release_locals(call);
  self.call = call.outer;
  self.come_inside();
  // Where the next poll is depends on the tier.
  Thread::current().run_poll_actions();
  return result;
}

void CallLog::add_call(const LoggedCall& call, const std::string& name) {
  const auto [entry, is_new] = callee_numbers_.try_emplace(name, callee_numbers_.size());
  const uint16_t check = call.role == NativeRole::downcall ? 0 : check_of_arguments(call.arguments, *call.method);
  log_.add_in_place(EventKind::call, Encoder().number(entry->second).number(check),
                    is_new ? std::string_view(name) : "");
  if (call.role != NativeRole::writes_stream) return;
  const Printed printed = Printed::by(call.arguments, *call.method);
  if (printed.descriptor < 0) return;
  log_.add_in_place(EventKind::printed, Encoder().number(printed.checksum()));
  log_.flush_for_output();
}

uint64_t CallLog::run_logged(Slot* arguments, const LoggedCall& call, const std::function<uint64_t()>& run) {
  // IOStatus.UNSUPPORTED_CASE. The library then copies through a buffer, and the output can be logged.
  constexpr int64_t cannot_transfer = -6;
  if (call.role == NativeRole::transfers && names_standard_descriptor(call)) return to_slot(cannot_transfer);
  if (call.role == NativeRole::downcall) return run_downcall(arguments, *call.method, run);
  const uint64_t result = run();
  if (call.role == NativeRole::zlib_to_array) add_zlib_output(call, result);
  if (call.role == NativeRole::writes_buffer || call.role == NativeRole::writes_buffers)
    add_buffer_output(call, result);
  return result;
}

// A critical function may be given arrays.
uint64_t CallLog::run_downcall(Slot* arguments, const Method& method, const std::function<uint64_t()>& run) {
  std::vector<std::pair<const Ref*, std::vector<uint8_t>>> arrays;
  for_each_argument(method, "L", [&](uint32_t slot) {
    const auto* cell = reinterpret_cast<const Ref*>(arguments + slot);
    if (*cell == Ref::null || Object::at(*cell)->klass()->shape != Shape::primitive_array) return;
    const std::span<const uint8_t> before = contents_of(*cell);
    arrays.emplace_back(cell, std::vector(before.begin(), before.end()));
  });
  const uint64_t result = run();
  for (const auto& [cell, before] : arrays) write_back(jobject_at(cell), before, contents_of(*cell));
  return result;
}

// The last array is the output, and its offset and length follow. Bits 31 to 61 of the result say how much is used.
void CallLog::add_zlib_output(const LoggedCall& call, uint64_t result) {
  const Slot* output = nullptr;
  for_each_argument(*call.method, "[B", [&](uint32_t slot) { output = call.arguments + slot; });
  const bool has_thrown = Thread::current().pending_exception != Ref::null;
  const auto offset = from_slot<uint32_t>(output[1]);
  const size_t used = has_thrown ? from_slot<uint32_t>(output[2]) : result >> 31 & INT32_MAX;
  const auto* cell = reinterpret_cast<const Ref*>(output);
  add_array_bytes(jobject_at(cell), offset, contents_of(*cell).subspan(offset, used));
}

// write0(FileDescriptor fd, long address, int length), and writev0, where the address is that of `length` iovecs.
void CallLog::add_buffer_output(const LoggedCall& call, uint64_t result) {
  const int descriptor = standard_descriptor_of(from_slot<Ref>(call.arguments[0]));
  if (descriptor < 0 || Thread::current().pending_exception != Ref::null) return;
  const bool is_one = call.role == NativeRole::writes_buffer;
  int64_t left = is_one ? from_slot<int32_t>(result) : from_slot<int64_t>(result);
  const iovec one{from_slot<void*>(call.arguments[1]), static_cast<size_t>(left)};
  for (const iovec* part = is_one ? &one : from_slot<const iovec*>(call.arguments[1]); left > 0; part++) {
    const std::string_view bytes(static_cast<const char*>(part->iov_base), std::min<size_t>(part->iov_len, left));
    add_effect(EventKind::output, Encoder().number(descriptor), bytes);
    left -= std::ssize(bytes);
  }
  log_.flush_for_output();
}

void CallLog::release_locals(const LoggedCall& call) {
  for (const void* local : call.locals) objects.release(local);
}

void CallLog::note_attaching(ThreadWish& wish) {
  const ThreadRecords& threads = ClassLibrary::get().threads;
  Encoder fields;
  fields.number(wish.is_daemon).number(wish.name != nullptr).number(wish.group == threads.system_group);
  put_object(fields, wish.group == threads.system_group ? nullptr : jobject_at(wish.group));
  log_.add(EventKind::thread_attaches, fields, wish.name != nullptr ? wish.name : "");
}

void CallLog::begin_entry(EntryKind kind, std::span<const uint64_t> arguments) {
  const RunningScope running;
  Encoder fields;
  fields.choice(kind);
  for (const uint64_t argument : arguments) fields.number(argument);
  add_effect(EventKind::entry, fields);
  RecordedThread::current().come_inside();
}

void CallLog::return_to_native_code() {
  const RunningScope running;
  RecordedThread& self = RecordedThread::current();
  self.call->ticks = log_.note_ticks();
  self.go_outside();
}

void CallLog::note_report(std::string_view text) { log_.add(EventKind::output, Encoder().number(STDERR_FILENO), text); }

bool CallLog::throws_for_native(Klass* klass, std::string_view message) {
  if (!RecordedThread::current().is_outside) return false;
  add_effect(EventKind::exception, Encoder().text(klass->name().view()), message);
  RecordedThread::current().come_inside();
  in_vm([&] { throw_new(klass, message); });
  return_to_native_code();
  return true;
}

void CallLog::add_effect(EventKind kind, const Encoder& fields, std::string_view rest) {
  if (ticks_now() != RecordedThread::current().call->ticks)
    refuse("ran Java code through a function that is not JNI's");
  log_.add_in_place(kind, fields, rest);
}

void CallLog::put_object(Encoder& fields, jobject object) {
  const Ref* cell = cell_of(object);
  if (ref_of(object) == Ref::null) return static_cast<void>(fields.choice(ObjectForm::null));
  uint64_t depth = 0;
  for (const LoggedCall* call = RecordedThread::current().call; call->method != nullptr; call = call->outer, depth++) {
    const size_t slot =
        (reinterpret_cast<uintptr_t>(cell) - reinterpret_cast<uintptr_t>(call->arguments)) / sizeof(Slot);
    const bool is_class = cell == call->method->holder()->mirror().cell();
    if (!is_class && slot >= call->method->argument_slots()) continue;
    return static_cast<void>(fields.choice(ObjectForm::argument).number(depth).number(is_class ? 0 : slot + 1));
  }
  if (const auto name = objects.find(cell)) return static_cast<void>(fields.choice(ObjectForm::name).number(*name));
  const HandleArea& locals = HandleArea::current();
  const bool is_root = is_global_root(cell, Strength::strong) || (cell >= locals.begin() && cell < locals.top());
  if (is_root && Object::at(*cell)->klass()->shape == Shape::mirror) {
    const Klass* klass = Klass::of_mirror(Object::at(*cell));
    if (klass->loader().is_boot() && klass->has_file() && !klass->is_hidden()) {
      return static_cast<void>(fields.choice(ObjectForm::boot_class).text(klass->name().view()));
    }
  }
  refuse("used a reference that is stale, or that no JNI function gave it");
}

void CallLog::put_member(Encoder& fields, const void* id) {
  const std::optional<uint32_t> name = members.find(id);
  if (!name) refuse("used an ID of a method or a field that no JNI function gave it");
  fields.number(name.value_or(0));
}

// Only the bytes that have changed are written, since another thread may have changed others.
void CallLog::write_back(jobject array, std::span<const uint8_t> before, std::span<const uint8_t> now) {
  constexpr size_t block = 256;
  const std::span<uint8_t> target = contents_of(ref_of(array));
  const auto differs = [&](size_t at) {
    return std::memcmp(&before[at], &now[at], std::min(block, now.size() - at)) != 0;
  };
  for (size_t start = 0; start < now.size(); start += block) {
    size_t end = start;
    while (end < now.size() && differs(end)) end = std::min(end + block, now.size());
    for (size_t i = start; i < end; i++) target[i] = now[i] != before[i] ? now[i] : target[i];
    add_array_bytes(array, start, target.subspan(start, end - start));
    start = end;
  }
}

void CallLog::add_array_bytes(jobject array, size_t offset, std::span<const uint8_t> bytes) {
  for (size_t done = 0; done < bytes.size(); done += megabyte) {
    Encoder fields;
    put_object(fields, array);
    fields.number(offset + done);
    add_effect(EventKind::array_bytes, fields, text_of(bytes).substr(done, megabyte));
  }
}

void CallLog::refuse(std::string_view what) {
  const Method* method = RecordedThread::current().call->method;
  log_.give_up(
      format("{} {}", method != nullptr ? "the native method " + callees_.of(*method).name : "native code", what));
}

}  // namespace vm::replay
