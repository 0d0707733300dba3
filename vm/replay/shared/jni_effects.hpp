#pragma once

#include <jni.h>

#include <cstdint>
#include <type_traits>

#include "jdk/jni/table.hpp"

// The calls of JNI functions that a recording holds: those that change something, or give native code an object.
namespace vm::replay {

// An event gives the function by its index in the table, which the JNI specification fixes.
template <auto entry>
uint32_t jni_index() {
  const JniTable& table = jni_functions();
  return reinterpret_cast<void* const*>(&(table.*entry)) - reinterpret_cast<void* const*>(&table);
}

// No function has this entry, so it stands for ToolInterface::serve().
inline constexpr auto agent_requests = &JniTable::reserved0;

// Whether its result outlasts the native call.
inline bool is_global_jni_effect(uint64_t function) {
  return function == jni_index<&JniTable::NewGlobalRef>() || function == jni_index<&JniTable::NewWeakGlobalRef>();
}

template <auto... entries>
struct JniEntries {};

// Those whose arguments need no lengths: each is written and read as its type says.
// clang-format off
template <typename T = JniTable>
using PlainJniEffects = JniEntries<
    &T::FindClass, &T::FromReflectedMethod, &T::FromReflectedField, &T::ToReflectedMethod, &T::GetSuperclass,
    &T::ToReflectedField, &T::Throw, &T::ThrowNew, &T::ExceptionOccurred, &T::ExceptionDescribe, &T::ExceptionClear,
    &T::NewGlobalRef, &T::NewLocalRef, &T::NewWeakGlobalRef, &T::AllocObject, &T::NewObjectA, &T::GetObjectClass,
    &T::GetMethodID, &T::GetFieldID, &T::GetStaticMethodID, &T::GetStaticFieldID, &T::GetObjectField,
    &T::GetStaticObjectField, &T::NewStringUTF, &T::NewObjectArray, &T::GetObjectArrayElement,
    &T::SetObjectArrayElement, &T::UnregisterNatives, &T::MonitorEnter, &T::MonitorExit, &T::NewDirectByteBuffer,
    &T::GetModule, &T::CallObjectMethodA, &T::CallBooleanMethodA, &T::CallByteMethodA, &T::CallCharMethodA,
    &T::CallShortMethodA, &T::CallIntMethodA, &T::CallLongMethodA, &T::CallFloatMethodA, &T::CallDoubleMethodA,
    &T::CallVoidMethodA, &T::CallNonvirtualObjectMethodA, &T::CallNonvirtualBooleanMethodA,
    &T::CallNonvirtualByteMethodA, &T::CallNonvirtualCharMethodA, &T::CallNonvirtualShortMethodA,
    &T::CallNonvirtualIntMethodA, &T::CallNonvirtualLongMethodA, &T::CallNonvirtualFloatMethodA,
    &T::CallNonvirtualDoubleMethodA, &T::CallNonvirtualVoidMethodA, &T::CallStaticObjectMethodA,
    &T::CallStaticBooleanMethodA, &T::CallStaticByteMethodA, &T::CallStaticCharMethodA, &T::CallStaticShortMethodA,
    &T::CallStaticIntMethodA, &T::CallStaticLongMethodA, &T::CallStaticFloatMethodA, &T::CallStaticDoubleMethodA,
    &T::CallStaticVoidMethodA, &T::SetObjectField, &T::SetBooleanField, &T::SetByteField, &T::SetCharField,
    &T::SetShortField, &T::SetIntField, &T::SetLongField, &T::SetFloatField, &T::SetDoubleField,
    &T::SetStaticObjectField, &T::SetStaticBooleanField, &T::SetStaticByteField, &T::SetStaticCharField,
    &T::SetStaticShortField, &T::SetStaticIntField, &T::SetStaticLongField, &T::SetStaticFloatField,
    &T::SetStaticDoubleField, &T::NewBooleanArray, &T::NewByteArray, &T::NewCharArray, &T::NewShortArray,
    &T::NewIntArray, &T::NewLongArray, &T::NewFloatArray, &T::NewDoubleArray>;
// clang-format on

template <typename T>
concept JniObject = std::is_convertible_v<T, jobject>;
template <typename T>
concept JniMember = std::is_same_v<T, jmethodID> || std::is_same_v<T, jfieldID>;

// How an event gives an object.
enum class ObjectForm : uint8_t {
  null,
  name,        // The number that an earlier event gave its result.
  argument,    // How many calls further out, and 1 plus the slot. The method's class is 0.
  boot_class,  // By its name, for one that came from a native that is not logged, or to the stock launcher from the VM.
};

}  // namespace vm::replay
