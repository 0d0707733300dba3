#pragma once

#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>

#include "object/object.hpp"
#include "runtime/builtin.hpp"

// An intrinsic's body is C++ that does the ordinary case of a library method. It runs with no frame and no handles, and
// never collects, blocks or throws. In any other case it changes nothing and *declines*, and the method itself runs.
//
// It takes numbers, Ref, Object* and Array<T>; a null for one of the last two declines. It returns a number, a Ref or
// nothing, or an optional one, which is empty to decline.
namespace vm::intrinsic_body {

template <typename T>
using Array = std::span<T>;
using Done = std::optional<std::monostate>;
inline constexpr Done done{std::monostate{}};

template <typename T>
bool holds_range(Array<T> array, int32_t offset, int32_t length) {
  return (offset | length) >= 0 && static_cast<size_t>(offset) + length <= array.size();
}

template <typename T>
T argument(Slot slot) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Ref>) {
    return from_slot<T>(slot);
  } else if constexpr (std::is_pointer_v<T>) {
    return Object::at(static_cast<Ref>(slot));
  } else {
    Object* array = Object::at(static_cast<Ref>(slot));
    return {array->elements<typename T::element_type>(), static_cast<size_t>(array->length())};
  }
}

template <typename T>
bool deliver(Slot* frame, T result) {
  if constexpr (!std::is_same_v<T, std::monostate>) frame[0] = to_slot(result);
  return true;
}

template <typename T>
bool deliver(Slot* frame, std::optional<T> result) {
  if (!result) [[unlikely]]
    return false;
  return deliver(frame, *result);
}

template <auto function, typename Result, typename... Parameters, size_t... indices>
bool call_body(Slot* frame, Result (* /*type*/)(Parameters...), std::index_sequence<indices...> /*indices*/) {
  constexpr auto positions = detail::argument_positions<Parameters...>();
  if (((!std::is_arithmetic_v<Parameters> && !std::is_same_v<Parameters, Ref> &&
        static_cast<Ref>(frame[positions[indices]]) == Ref::null) ||
       ...)) [[unlikely]] {
    return false;
  }
  if constexpr (std::is_void_v<Result>) {
    function(argument<Parameters>(frame[positions[indices]])...);
    return true;
  } else {
    return deliver(frame, function(argument<Parameters>(frame[positions[indices]])...));
  }
}

// A body as a NativeInvoker, which is how generated code calls it. The body is inlined, since GCC returns an optional
// through two small stores and one wide load, which stalls.
template <auto function>
[[gnu::flatten]] Slot cpp(Slot* frame, Method* /*method*/) {
  return call_body<function>(frame, function, detail::parameter_indices(function)) ? 1 : 0;
}

}  // namespace vm::intrinsic_body
