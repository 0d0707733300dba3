#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The machine code of the foreign function API. The class library knows the C calling convention, and says where each
// word goes; these stubs put it there.
namespace vm {

// Where the library wants a word: a VMStorage.
struct ForeignStorage {
  // Words that are for the VM, and not for the function.
  enum class Role : uint8_t { function, result_buffer, captured_state, argument };

  Role role() const;
  size_t size_in_result_buffer() const;
  auto operator<=>(const ForeignStorage&) const = default;

  int8_t type;
  int32_t index;  // A register's number, or an offset among the arguments on the stack.
};

// The registers at one end of a call, by their numbers.
struct ForeignRegisters {
  uint64_t& operator[](ForeignStorage storage);

  std::array<uint64_t, 16> integers;
  std::array<uint64_t, 8> vectors;
  uint8_t* stack_arguments;
};

struct ForeignMove {
  auto operator<=>(const ForeignMove&) const = default;

  uint32_t word;  // Its index among the stub's `words`.
  ForeignStorage to;
};

// Calls `function` with those words, and keeps the registers that a result may be in.
using DowncallStub = void (*)(void* function, const uint64_t* words, ForeignRegisters* results);
DowncallStub generate_downcall_stub(std::span<const ForeignMove> moves);

// Reads the arguments from `registers`, and leaves the result there.
using UpcallHandler = void (*)(void* cell, ForeignRegisters* registers);
// A C function for each cell, which calls `handler` with it.
std::vector<void*> generate_upcall_stubs(std::span<void* const> cells, UpcallHandler handler);

}  // namespace vm
