#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "object/method.hpp"

// An intrinsic is a method of the class library that the VM recognises, and runs faster than by calling it.
// The files that rows.hpp lists have a row for each, which says what each tier does for it.
namespace vm {

// What the translator puts in place of a call.
struct Replacement {
  enum class Kind : uint8_t {
    none,
    same_bits,  // No instruction: the result is the argument, with another type.
    instruction,
  };

  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Replacement(Kind of_kind = Kind::none) : kind(of_kind) {}
  constexpr Replacement(const char* name, const char* first = nullptr, const char* second = nullptr)
      : kind(Kind::instruction), template_name(name), first_field(first), second_field(second) {}
  // NOLINTEND(google-explicit-constructor)

  Kind kind;
  const char* template_name = nullptr;  // Of a row in generators/shortcuts.cpp.
  // Fields of the method's class whose offsets the Template needs.
  const char* first_field = nullptr;
  const char* second_field = nullptr;
};

// What the compiler builds in place of a call. Parser::parse_intrinsic has a case for each.
// clang-format off
enum class Expansion : uint8_t {
  none,
  // One node.
  square_root, absolute, min, max, multiply_high, reinterpret, bit_count, leading_zeros, trailing_zeros,
  reverse_bytes, fused_multiply_add, rint, floor, ceil, current_thread, fence, barrier, spin_wait, keep_alive,
  // Methods of Class.
  is_instance, cast, is_primitive, is_array, is_interface, is_supertype, superclass, modifiers,
  // Unsafe's accesses.
  load, ordered_load, store, volatile_store, compare_and_set,
  // The others.
  get_class, identity_hash, equality, utf16_access, power, clone, array_length, new_array, array_copy, has_referent,
  allocate_instance, check_index, caller_class, referent, is_constant, first_argument,
};
// clang-format on

struct Intrinsic {
  // Each may have one wildcard: `*` stands for any text, and `?` for one type.
  std::string_view name;
  std::string_view descriptor;
  Replacement replacement{};
  // C++ that both tiers try before the method, with no anchor. It leaves any result in the frame's first slot and
  // returns 1, or returns 0 to have the method itself run.
  NativeInvoker body = nullptr;
  Expansion expansion = Expansion::none;
  // It takes no steps, because its bytecode is a slow stand-in for one machine instruction, or would never repeat.
  bool is_like_native = false;
};

// The rows for one class of the boot loader.
struct IntrinsicClass {
  // The first that matches, or null.
  const Intrinsic* find(std::string_view method, std::string_view descriptor) const;

  std::string_view name;
  std::span<const Intrinsic> rows;
};

std::span<const IntrinsicClass> intrinsic_table();

// The method's row, or else one whose columns are all empty. The table is searched once for each method.
const Intrinsic& intrinsic_of(const Method& method);

// An agent has changed the method, or wants to stop in it. It then has no row.
bool must_run_bytecode(const Method& method);

// Whether a tier may do the method's work in a way of its own. With a clock every bytecode must tick, in every tier and
// whatever the scope, so that holds only for a method that has none, or counts as having none.
bool may_skip_bytecode(const Method& method);

}  // namespace vm
