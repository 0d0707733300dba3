// The JNI functions of a run that is recorded. For code that a replay runs again, each is just the ordinary one.
#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "replay/record/call_log.hpp"
#include "replay/shared/class_buffers.hpp"
#include "replay/shared/jni_effects.hpp"
#include "replay/shared/run_state.hpp"

namespace vm::replay {
namespace {

bool is_outside() { return RecordedThread::current().is_outside; }

// Writes one `jni` event, and then makes the call.
class LoggedEffect {
 public:
  explicit LoggedEffect(uint32_t function) : function_(function) { fields_.number(function); }

  template <typename T>
  void put(T value) {
    if constexpr (JniObject<T>) {
      calls_.put_object(fields_, value);
    } else if constexpr (JniMember<T>) {
      calls_.put_member(fields_, value);
      if constexpr (std::is_same_v<T, jmethodID>) method_ = method_of(value);
    } else if constexpr (std::is_same_v<T, const char*>) {
      fields_.number(value != nullptr).text(value != nullptr ? value : "");
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      fields_.text(value);
    } else if constexpr (std::is_same_v<T, const jvalue*>) {
      method_->signature().for_each_parameter(
          [&](std::string_view parameter) { put_value(*value++, basic_type_of(parameter[0])); });
    } else {
      fields_.number(to_slot(value));
    }
  }

  template <typename Call>
  auto perform(Call call) {
    using Result = decltype(call());
    if constexpr (JniObject<Result> || JniMember<Result>) {
      Names& names = JniObject<Result> ? calls_.objects : calls_.members;
      const uint32_t name = names.reserve();
      fields_.number(name);
      Result result = log_and_call(call);
      if (names.bind(result, name) && JniObject<Result> && !is_global_jni_effect(function_)) {
        RecordedThread::current().call->locals.push_back(result);
      }
      return result;
    } else {
      return log_and_call(call);
    }
  }

 private:
  void put_value(const jvalue& value, BasicType type) {
    if (type == BasicType::reference) return put(value.l);
    uint64_t bits = 0;
    std::memcpy(&bits, &value, size_of(type));
    put(bits);
  }

  auto log_and_call(auto call) {
    struct Return {
      ~Return() { CallLog::get().return_to_native_code(); }
    };
    calls_.add_effect(EventKind::jni, fields_);
    RecordedThread::current().come_inside();
    const Return afterwards;
    return call();
  }

  const RunningScope running_;
  CallLog& calls_ = CallLog::get();
  const uint32_t function_;
  Encoder fields_;
  const Method* method_ = nullptr;
};

// Logs the call as one of `entry` with those arguments.
template <auto entry>
auto log_as(auto call, auto... arguments) {
  if (!is_outside()) return call();
  LoggedEffect effect(jni_index<entry>());
  (effect.put(arguments), ...);
  return effect.perform(call);
}

template <auto entry, typename Result, typename... Parameters>
Result log_plain(JNIEnv* env, Parameters... arguments) {
  return log_as<entry>([&] { return (jni_functions().*entry)(env, arguments...); }, arguments...);
}

template <auto... entries>
void wrap_plain_effects(JniTable& table, JniEntries<entries...> /*list*/) {
  ((table.*entries = log_plain<entries>), ...);
}

// Natives ask often, and there is seldom one.
template <auto entry, typename Result>
Result log_if_exception_is_pending(JNIEnv* env) {
  return jni_functions().ExceptionCheck(env) ? log_plain<entry, Result>(env) : Result();
}

jobject log_pop_local_frame(JNIEnv* env, jobject kept) {
  const auto call = [&] { return jni_functions().PopLocalFrame(env, kept); };
  return kept != nullptr ? log_as<&JniTable::NewLocalRef>(call, kept) : call();
}

void log_delete_local(JNIEnv* env, jobject reference) {
  const RunningScope running;
  jni_functions().DeleteLocalRef(env, reference);
  if (ref_of(reference) == Ref::null) CallLog::get().objects.unbind(reference);
}

void log_delete_global(JNIEnv* env, jobject reference) {
  const RunningScope running;
  if (const auto name = CallLog::get().objects.find(reference); name && is_outside()) {
    CallLog::get().add_effect(EventKind::jni, Encoder().number(jni_index<&JniTable::DeleteGlobalRef>()).number(*name));
  }
  CallLog::get().objects.release(reference);
  jni_functions().DeleteGlobalRef(env, reference);
}

template <typename T>
std::string_view elements_as_text(const T* elements, jsize count) {
  return {reinterpret_cast<const char*>(elements), std::max(count, 0) * sizeof(T)};
}

// With a negative length the function only throws, which is logged like any such exception.
jstring log_new_string(JNIEnv* env, const jchar* units, jsize length) {
  const auto call = [&] { return jni_functions().NewString(env, units, length); };
  return length < 0 ? call() : log_as<&JniTable::NewString>(call, elements_as_text(units, length));
}

jclass log_define_class(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  const auto call = [&] { return jni_functions().DefineClass(env, name, loader, bytes, length); };
  return length < 0 ? call() : log_as<&JniTable::DefineClass>(call, name, loader, elements_as_text(bytes, length));
}

jint log_register_natives(JNIEnv* env, jclass holder, const JNINativeMethod* natives, jint count) {
  for (const JNINativeMethod& native : std::span(natives, std::max(count, 0))) {
    const auto call = [&] { return jni_functions().RegisterNatives(env, holder, &native, 1); };
    const char* name = native.name;
    const char* descriptor = native.signature;
    const jint status =
        log_as<&JniTable::RegisterNatives>(call, holder, name, descriptor, jboolean{native.fnPtr != nullptr});
    if (status != JNI_OK) return status;
  }
  return JNI_OK;
}

template <auto entry, typename Array, typename T>
void log_set_region(JNIEnv* env, Array array, jsize start, jsize length, const T* elements) {
  const RunningScope running;
  (jni_functions().*entry)(env, array, start, length, elements);
  const bool fits =
      array != nullptr && start >= 0 && length >= 0 && start <= Object::at(ref_of(array))->length() - length;
  if (!is_outside() || !fits) return;
  CallLog::get().add_array_bytes(array, start * sizeof(T),
                                 contents_of(ref_of(array)).subspan(start * sizeof(T), length * sizeof(T)));
}

template <auto entry, typename Array, typename T>
void log_release_elements(JNIEnv* env, Array array, T* elements, jint mode) {
  const RunningScope running;
  if (is_outside() && mode != JNI_ABORT && array != nullptr) {
    const std::span<const uint8_t> before = contents_of(ref_of(array));
    CallLog::get().write_back(array, before, {reinterpret_cast<const uint8_t*>(elements), before.size()});
  }
  (jni_functions().*entry)(env, array, elements, mode);
}

template <auto set_region, auto release_elements>
void wrap_array_writes(JniTable& table) {
  table.*set_region = log_set_region<set_region>;
  table.*release_elements = log_release_elements<release_elements>;
}

bool copies_pinned_arrays() { return is_outside() && !RecordedThread::current().pins_in_place(); }

auto find_pin(jarray array) {
  return std::ranges::find(RecordedThread::current().pins, ref_of(array),
                           [](const PinnedArray& pin) { return *pin.root; });
}

// The copy behaves as the array itself would: it is shared by nested regions, and no mode discards a write.
void* log_get_critical(JNIEnv* env, jarray array, jboolean* is_copy) {
  if (!copies_pinned_arrays()) return jni_functions().GetPrimitiveArrayCritical(env, array, is_copy);
  if (is_copy != nullptr) *is_copy = JNI_FALSE;
  return in_vm([&]() -> void* {
    std::vector<PinnedArray>& pins = RecordedThread::current().pins;
    if (const auto pin = find_pin(array); pin != pins.end()) {
      pin->times++;
      return pin->copy.data();
    }
    const std::span<const uint8_t> bytes = contents_of(ref_of(array));
    PinnedArray pin{nullptr, {bytes.begin(), bytes.end()}, {bytes.begin(), bytes.end()}};
    pin.copy.reserve(1);  // Null would mean a failure.
    pin.root = new_global_root(handle_of(array));
    return pins.emplace_back(std::move(pin)).copy.data();
  });
}

void log_release_critical(JNIEnv* env, jarray array, void* elements, jint mode) {
  if (!copies_pinned_arrays()) return jni_functions().ReleasePrimitiveArrayCritical(env, array, elements, mode);
  const RunningScope running;
  std::vector<PinnedArray>& pins = RecordedThread::current().pins;
  const auto pin = find_pin(array);
  if (pin == pins.end() || --pin->times != 0) return;
  CallLog::get().write_back(array, pin->original, pin->copy);
  delete_global_root(pin->root);
  pins.erase(pin);
}

void* log_buffer_address(JNIEnv* env, jobject buffer) {
  return is_outside() ? jni_functions().GetDirectBufferAddress(env, buffer) : address_of_class_in_buffer(env, buffer);
}

}  // namespace

jobject CallLog::serve_agent(JNIEnv* env, jint request, jobject first, jobject second) {
  return log_as<agent_requests>([&] { return ToolInterface::get().serve(env, request, first, second); }, request, first,
                                second);
}

void add_logging(JniTable& table) {
  using T = JniTable;
  wrap_plain_effects(table, PlainJniEffects<>());
  table.ExceptionOccurred = log_if_exception_is_pending<&T::ExceptionOccurred>;
  table.ExceptionClear = log_if_exception_is_pending<&T::ExceptionClear>;
  table.PopLocalFrame = log_pop_local_frame;
  table.DeleteLocalRef = log_delete_local;
  table.DeleteGlobalRef = log_delete_global;
  table.DeleteWeakGlobalRef = log_delete_global;
  table.NewString = log_new_string;
  table.DefineClass = log_define_class;
  table.RegisterNatives = log_register_natives;
  table.GetPrimitiveArrayCritical = log_get_critical;
  table.ReleasePrimitiveArrayCritical = log_release_critical;
  table.GetDirectBufferAddress = log_buffer_address;
  wrap_array_writes<&T::SetBooleanArrayRegion, &T::ReleaseBooleanArrayElements>(table);
  wrap_array_writes<&T::SetByteArrayRegion, &T::ReleaseByteArrayElements>(table);
  wrap_array_writes<&T::SetCharArrayRegion, &T::ReleaseCharArrayElements>(table);
  wrap_array_writes<&T::SetShortArrayRegion, &T::ReleaseShortArrayElements>(table);
  wrap_array_writes<&T::SetIntArrayRegion, &T::ReleaseIntArrayElements>(table);
  wrap_array_writes<&T::SetLongArrayRegion, &T::ReleaseLongArrayElements>(table);
  wrap_array_writes<&T::SetFloatArrayRegion, &T::ReleaseFloatArrayElements>(table);
  wrap_array_writes<&T::SetDoubleArrayRegion, &T::ReleaseDoubleArrayElements>(table);
}

}  // namespace vm::replay
