#pragma once

#include <cstddef>
#include <cstdint>

#include "bytecode/basic_type.hpp"

namespace vm {

// What the top-of-stack register holds: byte or boolean, char, short, int, long, float, double, reference, or nothing.
enum class TosState : uint8_t { btos, ctos, stos, itos, ltos, ftos, dtos, atos, vtos };

inline constexpr size_t tos_state_count = static_cast<size_t>(TosState::vtos) + 1;

constexpr TosState tos_state_of(BasicType type) {
  using enum TosState;
  constexpr TosState states[] = {btos, ctos, ftos, dtos, btos, stos, itos, ltos, atos, vtos};
  return states[static_cast<int>(type) - static_cast<int>(BasicType::boolean)];
}

constexpr bool is_floating(TosState state) { return state == TosState::ftos || state == TosState::dtos; }

constexpr const char* name_of(TosState state) {
  constexpr const char* names[] = {"btos", "ctos", "stos", "itos", "ltos", "ftos", "dtos", "atos", "vtos"};
  return names[static_cast<size_t>(state)];
}

}  // namespace vm
