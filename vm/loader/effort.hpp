#pragma once

#include <cstddef>

#include "runtime/exceptions.hpp"

namespace vm {

// How far a step of resolution may go. A speculative one loads nothing, runs no Java code, allocates nothing in the
// heap and throws nothing: it gives up, with a null result, where the full one would do any of that.
enum class Effort : bool { speculative, full };

template <typename Message>
std::nullptr_t fail(Effort effort, const KnownClass& error, Message message) {
  if (effort == Effort::full) throw_new(error, message());
  return nullptr;
}

}  // namespace vm
