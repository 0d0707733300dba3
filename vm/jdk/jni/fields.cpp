// JNI: instance and static fields.
#include <atomic>

#include "interp/frame_observer.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/table.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

void tell_agents(Handle object, const Field& field, const Value* written) {
  vm_events().jni_field_accessed.post(field, field.flags.is_static() ? Handle() : object, written);
}

template <typename T>
T stored_form(T value) {
  if constexpr (std::is_same_v<T, jboolean>) value &= 1;
  return value;
}

// An object is a Ref here.
template <typename T>
auto read_field(Object* object, const Field& field) {
  return std::atomic_ref(object->field<std::conditional_t<std::is_same_v<T, jobject>, Ref, T>>(field.offset)).load();
}

template <typename T>
void write_field(Object* object, const Field& field, T value) {
  if constexpr (std::is_same_v<T, jobject>) {
    object->store_ref(field.offset, ref_of(value));
    if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
  } else {
    // An order that is no constant would always be the strongest.
    const std::atomic_ref place(object->field<T>(field.offset));
    field.flags.is_volatile() ? place.store(stored_form(value))
                              : place.store(stored_form(value), std::memory_order_relaxed);
  }
}

template <typename T>
auto load(Handle object, const Field& field) {
  tell_agents(object, field, nullptr);
  const auto value = read_field<T>(Object::at(object.ref()), field);
  if constexpr (std::is_same_v<T, jobject>) {
    return Handle(value);
  } else {
    return value;
  }
}

template <typename T>
void store(Handle object, const Field& field, T value) {
  Value written;
  if constexpr (std::is_same_v<T, jobject>) {
    written = handle_of(value);
  } else {
    written = stored_form(value);
  }
  tell_agents(object, field, &written);
  write_field(Object::at(object.ref()), field, value);
}

// Unless an agent may be watching, an access to an object cannot throw or collect, and so needs no in_vm.
Object* unwatched(jobject object) {
  const Ref ref = ref_of(object);
  return ref != Ref::null && !FrameObserver::exists() ? Object::at(ref) : nullptr;
}

template <typename T>
[[gnu::noinline]] T get_field_in_vm(jobject object, jfieldID id) {
  return in_vm([&] { return load<T>(require_non_null(handle_of(object)), *field_of(id)); });
}

template <typename T>
[[gnu::noinline]] void set_field_in_vm(jobject object, jfieldID id, T value) {
  in_vm([&] { store(require_non_null(handle_of(object)), *field_of(id), value); });
}

template <typename T>
T get_field(JNIEnv*, jobject object, jfieldID id) {
  const RunningScope running;
  Object* holder = unwatched(object);
  if (holder == nullptr) return get_field_in_vm<T>(object, id);
  if constexpr (std::is_same_v<T, jobject>) {
    return JniThread::of(running.thread()).new_local(read_field<T>(holder, *field_of(id)));
  } else {
    return read_field<T>(holder, *field_of(id));
  }
}

template <typename T>
void set_field(JNIEnv*, jobject object, jfieldID id, T value) {
  const RunningScope running;
  Object* holder = unwatched(object);
  holder != nullptr ? write_field(holder, *field_of(id), value) : set_field_in_vm(object, id, value);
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
