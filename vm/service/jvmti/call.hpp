#pragma once

#include <jvmti.h>

#include <functional>
#include <iterator>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "object/klass.hpp"
#include "service/jvmti/environment.hpp"

// How an agent calls the VM. A function of JVMTI is an ordinary C++ function that throws its error:
//
//   void is_interface(Klass& klass, jboolean& result) { result = klass.is_interface(); }
//   table.IsInterface = entry<is_interface, after_start>;
//
// Its parameters are those of jvmti.h, or one of these, which entry() checks. The first may be an Environment&.
//
//   T&                for a pointer that must not be null     Klass&, Method&, Field&    for a class or an ID
//   std::string_view  for such a string                       Handle, ThreadObject       for an object or a thread
namespace vm::jvmti {

struct Error {
  jvmtiError code;
};

inline void require(bool holds, jvmtiError otherwise) {
  if (!holds) throw Error{otherwise};
}

// A java.lang.Thread, which need not be alive. An agent's null is the current thread.
struct ThreadObject {
  Handle object;
};

// In which phases a function may be called, and how it runs.
struct Rules {
  enum class Side : uint8_t {
    vm,        // Running, in a HandleScope.
    jni,       // As native code, on a thread that is attached. What it does to the VM goes through JNI or ask_vm().
    anywhere,  // As its caller was, on any thread.
  };

  constexpr Rules on(Side other) const { return {phases, other}; }

  uint32_t phases;  // A bit for each jvmtiPhase.
  Side side = Side::vm;
};

inline constexpr Rules when_live{1U << JVMTI_PHASE_LIVE};
inline constexpr Rules after_start{when_live.phases | 1U << JVMTI_PHASE_START};
inline constexpr Rules on_load_or_live{when_live.phases | 1U << JVMTI_PHASE_ONLOAD, Rules::Side::anywhere};
inline constexpr Rules at_any_time{~0U, Rules::Side::anywhere};

// Results. All are taken back if the function then fails.

// Memory for the agent to Deallocate, zeroed. Null for none.
void* allocate_bytes(size_t size);
template <typename T>
T* allocate(size_t count) {
  return static_cast<T*>(allocate_bytes(count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
}
char* new_text(std::string_view text);
// A local reference is stored there as the function returns.
void give_object(jobject& where, Handle object);
template <typename Object>
void give(Object& where, Handle object) {
  give_object(reinterpret_cast<jobject&>(where), object);
}

// `fill` takes an item and its place in the array.
template <typename T, typename Items, typename Fill>
void give_list(const Items& items, jint& count, T*& array, Fill fill) {
  count = static_cast<jint>(std::size(items));
  T* next = array = allocate<T>(std::size(items));
  for (const auto& item : items) fill(item, *next++);
}
template <typename Object>
void give_objects(const std::vector<Handle>& objects, jint& count, Object*& array) {
  give_list(objects, count, array, [](Handle object, Object& place) { give(place, object); });
}

// An obsolete body has an ID of its own, which only tells whose body it was.
jmethodID id_of_body(const Method& body);
bool is_obsolete_id(jmethodID id);

// Each throws Error.
Klass& checked_class(jobject mirror);
Method& checked_method(jmethodID id);  // The identity.
Handle checked_object(jobject object);
ThreadObject checked_thread(jobject thread);

namespace detail {

jvmtiError run_function(jvmtiEnv* environment, Rules rules, Capability needed, const std::function<void()>& body);

template <typename To, typename From>
To checked(From from) {
  if constexpr (std::is_same_v<std::remove_cvref_t<To>, Klass>) {
    return checked_class(from);
  } else if constexpr (std::is_same_v<std::remove_cvref_t<To>, Method>) {
    return checked_method(from);
  } else if constexpr (std::is_same_v<std::remove_cvref_t<To>, Field>) {
    require(from != nullptr, JVMTI_ERROR_INVALID_FIELDID);
    return *reinterpret_cast<Field*>(from);
  } else if constexpr (std::is_same_v<To, Handle>) {
    return checked_object(from);
  } else if constexpr (std::is_same_v<To, ThreadObject>) {
    return checked_thread(from);
  } else if constexpr (std::is_same_v<To, std::string_view>) {
    require(from != nullptr, JVMTI_ERROR_NULL_POINTER);
    return from;
  } else if constexpr (std::is_reference_v<To>) {
    require(from != nullptr, JVMTI_ERROR_NULL_POINTER);
    return *from;
  } else {
    return from;
  }
}

// The braces fix the order of the checks.
template <typename... Parameters, typename... Arguments>
void call_with(void (*function)(Parameters...), Environment& environment, Arguments... arguments) {
  if constexpr (sizeof...(Parameters) > sizeof...(Arguments)) {
    call_with(function, environment, &environment, arguments...);
  } else {
    std::apply(function, std::tuple<Parameters...>{checked<Parameters>(arguments)...});
  }
}

}  // namespace detail

template <auto function, Rules rules, Capability needed = Capability::none, typename... Arguments>
jvmtiError JNICALL entry(jvmtiEnv* environment, Arguments... arguments) {
  return detail::run_function(environment, rules, needed, [&] {
    detail::call_with(function, *static_cast<Environment*>(environment), arguments...);
  });
}

}  // namespace vm::jvmti
