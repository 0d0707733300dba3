#pragma once

#include <array>
#include <span>
#include <type_traits>
#include <utility>

#include "base/part.hpp"
#include "object/method.hpp"
#include "object/value.hpp"

namespace vm {

// A method of the library whose body is a typed C++ function in the VM. The function takes the receiver, if there is
// one, then the parameters, as Handle, bool, int8_t, char16_t, int16_t, int32_t, int64_t, float or double.
// The thread stays running, inside a HandleScope, and the function may throw JavaException.
//
//   int32_t hash_code(Handle self);
//   {"java/lang/Object", "hashCode", "()I", builtin<hash_code>}
struct Builtin {
  const char* holder;
  const char* name;
  const char* descriptor;  // Null matches any.
  NativeInvoker invoker;
};

namespace detail {

template <typename T>
T builtin_argument(const Slot& slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle::of_cell(reinterpret_cast<const Ref*>(&slot));
  } else if constexpr (std::is_same_v<T, bool>) {
    return from_slot<uint8_t>(slot) != 0;  // As C would read a jboolean.
  } else {
    return from_slot<T>(slot);
  }
}

// The slot of each parameter.
template <typename... Parameters>
constexpr auto argument_positions() {
  std::array<size_t, sizeof...(Parameters) + 1> starts{};
  [[maybe_unused]] size_t i = 0;
  ((starts[i + 1] = starts[i] + (std::is_arithmetic_v<Parameters> && sizeof(Parameters) == 8 ? 2 : 1), i++), ...);
  return starts;
}

template <auto function, typename Result, typename... Parameters, size_t... indices>
Slot call_builtin([[maybe_unused]] const Slot* slots, Result (*)(Parameters...), std::index_sequence<indices...>) {
  [[maybe_unused]] constexpr auto positions = argument_positions<Parameters...>();
  if constexpr (std::is_void_v<Result>) {
    function(builtin_argument<Parameters>(slots[positions[indices]])...);
    return 0;
  } else {
    return to_slot(function(builtin_argument<Parameters>(slots[positions[indices]])...));
  }
}

template <typename Result, typename... Parameters>
constexpr auto parameter_indices(Result (*)(Parameters...)) {
  return std::index_sequence_for<Parameters...>();
}

}  // namespace detail

template <auto function>
Slot builtin(Slot* arguments, Method* /*method*/) {
  return detail::call_builtin<function>(arguments, function, detail::parameter_indices(function));
}

// Finds the code of native methods. The class library's layer implements it.
class NativeBinder : public Part<NativeBinder> {
 public:
  // Asked at the method's first call. The invoker is a Builtin's, or one that calls through JNI.
  virtual NativeInvoker bind(const Method& method) const = 0;

 protected:
  ~NativeBinder() = default;
};

}  // namespace vm
