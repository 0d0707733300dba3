#pragma once

#include <jni.h>

#include <string>
#include <string_view>
#include <unordered_map>

#include "heap/roots.hpp"
#include "jdk/binding/boundary.hpp"
#include "object/klass.hpp"
#include "replay/record/c_output.hpp"
#include "replay/record/event_log.hpp"
#include "replay/record/names.hpp"
#include "replay/record/recorded_thread.hpp"
#include "replay/record/turn_log.hpp"
#include "runtime/vm_events.hpp"

namespace vm::replay {

// Logs each call of native code, and its result. logged_jni.cpp logs what the code does in between.
class CallLog final : public Boundary, private RootSource {
 public:
  CallLog(EventLog& log, TurnLog& turns, VmEvents& events);
  static CallLog& get() { return static_cast<CallLog&>(Boundary::get()); }

  const JniTable& functions() const override { return functions_; }
  uint64_t call(Slot* arguments, Method& method, const std::function<uint64_t()>& run) override;
  jobject serve_agent(JNIEnv* env, jint request, jobject first, jobject second) override;
  void note_unlogged(jobject reference) override { objects.unbind(reference); }
  bool is_outside() const override { return RecordedThread::current().is_outside; }
  void note_foreign_code() override { c_output.begin(); }
  void note_new_thread(Thread& thread) override { turns_.number_thread(thread); }
  void note_attaching(ThreadWish& wish) override;
  void begin_entry(EntryKind kind, std::span<const uint64_t> arguments) override;
  void return_to_native_code() override;
  void note_report(std::string_view text) override;
  bool throws_for_native(Klass* klass, std::string_view message);

  // The rest are for a thread that is outside, and running.
  void add_effect(EventKind kind, const Encoder& fields, std::string_view rest = {});
  void put_object(Encoder& fields, jobject object);
  void put_member(Encoder& fields, const void* id);
  // Logs where `now` differs from `before`, and makes the same changes in the array.
  void write_back(jobject array, std::span<const uint8_t> before, std::span<const uint8_t> now);
  void add_array_bytes(jobject array, size_t offset, std::span<const uint8_t> bytes);

  COutput c_output;
  Names objects;
  Names members;

 private:
  void after_collection() override { callees_.forget(); }
  void add_call(const LoggedCall& call, const std::string& name);
  uint64_t run_logged(Slot* arguments, const LoggedCall& call, const std::function<uint64_t()>& run);
  uint64_t run_downcall(Slot* arguments, const Method& method, const std::function<uint64_t()>& run);
  void add_zlib_output(const LoggedCall& call, uint64_t result);
  void add_buffer_output(const LoggedCall& call, uint64_t result);
  void release_locals(const LoggedCall& call);
  void refuse(std::string_view what);

  EventLog& log_;
  TurnLog& turns_;
  const JniTable& functions_;
  Callees callees_;
  std::unordered_map<std::string, uint32_t> callee_numbers_;
};

// Replaces the functions that have effects with ones that log them.
void add_logging(JniTable& table);

}  // namespace vm::replay
