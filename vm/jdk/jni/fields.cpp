// JNI: instance and static fields.
#include <atomic>

#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/table.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

[[gnu::always_inline]] inline void tell_agents(Handle object, const Field& field, const Value* written) {
  Runtime::get().events.jni_field_accessed.post(field, field.flags.is_static() ? Handle() : object, written);
}

template <typename T>
auto load(Handle object, const Field& field) {
  tell_agents(object, field, nullptr);
  if constexpr (std::is_same_v<T, jobject>) {
    return Handle(std::atomic_ref(object->field<Ref>(field.offset)).load());
  } else {
    return std::atomic_ref(object->field<T>(field.offset)).load();
  }
}

template <typename T>
void store(Handle object, const Field& field, T value) {
  if constexpr (std::is_same_v<T, jobject>) {
    const Value written = handle_of(value);
    tell_agents(object, field, &written);
    object->store_ref(field.offset, ref_of(value));
    if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
  } else {
    if constexpr (std::is_same_v<T, jboolean>) value &= 1;
    const Value written = value;
    tell_agents(object, field, &written);
    std::atomic_ref(object->field<T>(field.offset))
        .store(value, field.flags.is_volatile() ? std::memory_order_seq_cst : std::memory_order_relaxed);
  }
}

template <typename T>
T get_field(JNIEnv*, jobject object, jfieldID id) {
  return in_vm([&] { return load<T>(require_non_null(handle_of(object)), *field_of(id)); });
}

template <typename T>
void set_field(JNIEnv*, jobject object, jfieldID id, T value) {
  in_vm([&] { store(require_non_null(handle_of(object)), *field_of(id), value); });
}

template <typename T>
T get_static_field(JNIEnv*, jclass, jfieldID id) {
  return in_vm([&] { return load<T>(field_of(id)->holder->mirror(), *field_of(id)); });
}

template <typename T>
void set_static_field(JNIEnv*, jclass, jfieldID id, T value) {
  in_vm([&] { store(field_of(id)->holder->mirror(), *field_of(id), value); });
}

// Each entry's own type selects the instance of the template.
void fill(auto& get, auto& set, auto& get_static, auto& set_static) {
  get = get_field;
  set = set_field;
  get_static = get_static_field;
  set_static = set_static_field;
}

}  // namespace

void add_field_functions(JniTable& t) {
  fill(t.GetObjectField, t.SetObjectField, t.GetStaticObjectField, t.SetStaticObjectField);
  fill(t.GetBooleanField, t.SetBooleanField, t.GetStaticBooleanField, t.SetStaticBooleanField);
  fill(t.GetByteField, t.SetByteField, t.GetStaticByteField, t.SetStaticByteField);
  fill(t.GetCharField, t.SetCharField, t.GetStaticCharField, t.SetStaticCharField);
  fill(t.GetShortField, t.SetShortField, t.GetStaticShortField, t.SetStaticShortField);
  fill(t.GetIntField, t.SetIntField, t.GetStaticIntField, t.SetStaticIntField);
  fill(t.GetLongField, t.SetLongField, t.GetStaticLongField, t.SetStaticLongField);
  fill(t.GetFloatField, t.SetFloatField, t.GetStaticFloatField, t.SetStaticFloatField);
  fill(t.GetDoubleField, t.SetDoubleField, t.GetStaticDoubleField, t.SetStaticDoubleField);
}

}  // namespace vm
