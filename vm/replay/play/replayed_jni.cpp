#include "replay/play/replayed_jni.hpp"

#include <array>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "base/fatal.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/jni_thread.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "replay/shared/jni_effects.hpp"

namespace vm::replay {
namespace {

// Reads one event's arguments, and keeps what they point to.
class RepeatedEffect {
 public:
  RepeatedEffect(const Event& event, HeldObjects& held, ReplayedCall& call)
      : fields_(event.fields()), held_(held), call_(call) {}

  uint64_t function() const { return function_; }
  JNIEnv* env() const { return env_; }
  void delete_global() { held_.set_object(held_.get_new_object_name(fields_), Ref::null, nullptr); }

  template <typename T>
  T get() {
    if constexpr (JniObject<T>) {
      return static_cast<T>(held_.get_object(fields_, call_));
    } else if constexpr (JniMember<T>) {
      const auto id = static_cast<T>(held_.get_member(fields_));
      if constexpr (std::is_same_v<T, jmethodID>) method_ = method_of(id);
      return id;
    } else if constexpr (std::is_same_v<T, const char*>) {
      const bool is_given = fields_.number() != 0;
      const std::string& text = texts_.at(used_texts_++) = fields_.text();
      return is_given ? text.c_str() : nullptr;
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      return fields_.text();
    } else if constexpr (std::is_same_v<T, const jvalue*>) {
      method_->signature().for_each_parameter([&](std::string_view parameter) {
        const bool is_object = basic_type_of(parameter[0]) == BasicType::reference;
        values_.push_back(is_object ? jvalue{.l = get<jobject>()} : jvalue{.j = get<jlong>()});
      });
      return values_.data();
    } else {
      return from_slot<T>(fields_.number());
    }
  }

  template <typename Call>
  void perform(Call call) {
    using Result = decltype(call());
    if constexpr (JniObject<Result>) {
      const uint32_t name = held_.get_new_object_name(fields_);
      jobject result = call();
      held_.set_object(name, ref_of(result), is_global_jni_effect(function_) ? nullptr : &call_);
      if (result != nullptr) JniThread::current().delete_local(result);
    } else if constexpr (JniMember<Result>) {
      const uint32_t name = held_.get_new_member_name(fields_);
      held_.set_member(name, call());
    } else {
      call();
    }
  }

 private:
  Decoder fields_;
  const uint64_t function_ = fields_.number();
  JNIEnv* const env_ = &JniThread::current().env;
  HeldObjects& held_;
  ReplayedCall& call_;
  const Method* method_ = nullptr;
  std::array<std::string, 2> texts_;
  size_t used_texts_ = 0;
  std::vector<jvalue> values_;
};

// The braces fix the order in which the arguments are read.
template <typename Result, typename... Parameters>
void repeat_with(RepeatedEffect& effect, Result (*function)(JNIEnv*, Parameters...)) {
  const std::tuple<JNIEnv*, Parameters...> arguments{effect.env(), effect.get<Parameters>()...};
  effect.perform([&] { return std::apply(function, arguments); });
}

template <auto entry>
void repeat_plain(RepeatedEffect& effect) {
  repeat_with(effect, jni_functions().*entry);
}

jstring repeat_new_string(JNIEnv* env, std::string_view bytes) {
  std::vector<jchar> units(bytes.size() / sizeof(jchar));
  bytes.copy(reinterpret_cast<char*>(units.data()), units.size() * sizeof(jchar));
  return jni_functions().NewString(env, units.data(), static_cast<jsize>(units.size()));
}

jclass repeat_define_class(JNIEnv* env, const char* name, jobject loader, std::string_view bytes) {
  return jni_functions().DefineClass(env, name, loader, reinterpret_cast<const jbyte*>(bytes.data()),
                                     static_cast<jsize>(bytes.size()));
}

jint repeat_register_native(JNIEnv* env, jclass holder, const char* name, const char* descriptor,
                            jboolean has_function) {
  const JNINativeMethod native{const_cast<char*>(name), const_cast<char*>(descriptor),
                               has_function ? absent_function() : nullptr};
  return jni_functions().RegisterNatives(env, holder, &native, 1);
}

jobject repeat_agent_request(JNIEnv* env, jint request, jobject first, jobject second) {
  return ToolInterface::get().serve(env, request, first, second);
}

using Repeaters = std::array<void (*)(RepeatedEffect&), sizeof(JniTable) / sizeof(void*)>;

template <auto... entries>
Repeaters make_repeaters(JniEntries<entries...> /*list*/) {
  using T = JniTable;
  Repeaters repeaters{};
  ((repeaters[jni_index<entries>()] = repeat_plain<entries>), ...);
  repeaters[jni_index<&T::NewGlobalRef>()] = repeat_plain<&T::NewLocalRef>;
  repeaters[jni_index<&T::NewWeakGlobalRef>()] = repeat_plain<&T::NewLocalRef>;
  repeaters[jni_index<&T::DeleteGlobalRef>()] = [](RepeatedEffect& effect) { effect.delete_global(); };
  repeaters[jni_index<&T::NewString>()] = [](RepeatedEffect& effect) { repeat_with(effect, repeat_new_string); };
  repeaters[jni_index<&T::DefineClass>()] = [](RepeatedEffect& effect) { repeat_with(effect, repeat_define_class); };
  repeaters[jni_index<&T::RegisterNatives>()] = [](RepeatedEffect& effect) {
    repeat_with(effect, repeat_register_native);
  };
  repeaters[jni_index<agent_requests>()] = [](RepeatedEffect& effect) { repeat_with(effect, repeat_agent_request); };
  return repeaters;
}

[[noreturn]] void refuse_absent_function() {
  fatal("a replay called a native whose function the recorded run had replaced");
}

}  // namespace

void repeat_jni_call(const Event& event, HeldObjects& held, ReplayedCall& call) {
  static const Repeaters repeaters = make_repeaters(PlainJniEffects<>());
  RepeatedEffect effect(event, held, call);
  if (effect.function() >= repeaters.size() || repeaters[effect.function()] == nullptr) Decoder::reject();
  repeaters[effect.function()](effect);
}

void* absent_function() { return reinterpret_cast<void*>(refuse_absent_function); }

}  // namespace vm::replay
