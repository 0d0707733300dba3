#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "opto/code/trap_reason.hpp"
#include "opto/graph/node.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"

namespace vm::opto {

// One interpreter frame that a compiled frame stands for.
struct SiteScope : InlinedFrame {
  const SiteScope* outer() const { return static_cast<const SiteScope*>(caller); }

  // How far the Java frame has moved, in slots, if this is the innermost scope of a site.
  uint32_t advance() const { return resumption == Resumption::after ? java_end : 0; }

  // The same: what is left of the current run. The current bytecode is part of that if it has not begun, or will run
  // again.
  RestOfRun rest_of_run(bool repeats) const {
    const bool has_begun = resumption != Resumption::before || repeated != 0;
    if (!has_begun || repeats) return {bci, run_left + (has_begun ? 1U : 0U)};
    return {method->code().at(bci).next_bci(), run_left};
  }

  uint16_t slot_count;
  Resumption resumption;
  // As in its StateNode.
  uint16_t run_left;
  int64_t uncharged;
  int64_t repeated;
};

// Where a value is: a distance from the frame's return slot, as back_end.hpp draws it, or the number of a constant or
// of an ObjectShape.
struct ValuePlace {
  static constexpr int first_constant = -64;
  static constexpr int first_object = 2048;
  static constexpr size_t most_slots = 2000;
  static constexpr size_t most_constants = 30'000;

  static ValuePlace of_register(uint32_t number) { return {static_cast<int16_t>(-2 - static_cast<int>(number))}; }
  static ValuePlace of_slot(uint32_t number) { return {static_cast<int16_t>(2 + number)}; }
  static ValuePlace of_constant(size_t number) {
    return {static_cast<int16_t>(first_constant - static_cast<int>(number))};
  }
  static ValuePlace of_object(size_t shape) { return {static_cast<int16_t>(first_object + shape)}; }

  bool is_object() const { return code >= first_object; }
  uint16_t shape() const { return static_cast<uint16_t>(code - first_object); }
  bool is_constant() const { return code == 0 || code <= first_constant; }

  int16_t code = 0;  // 0 for zero, null or a dead value.
};

// A virtual object.
struct ObjectShape {
  Klass* klass;
  int32_t length;
  std::vector<MemoryPlace> fields;
};

// A virtual object at one site.
struct SiteObject {
  uint32_t first_place;  // Of the operands of its ObjectStateNode.
  uint16_t shape;
  HeldLocks locks;
};

enum class SiteKind : uint8_t {
  plain,
  allocation,  // A call that returns from here has made the bytecode's result.
  fault,       // The bytecode is throwing, so its operand stack is dead.
};

// A place where compiled code calls out, so that the frame can be seen, scanned or left for the interpreter.
struct CodeSite {
  const SiteScope* scope;  // The innermost.
  uint32_t first_place;    // The references, then each scope's slots, innermost first.
  uint32_t first_object;
  uint16_t reference_count;
  uint16_t object_count;
  TrapReason reason;
  SiteKind kind = SiteKind::plain;
  uint32_t offset = 0;
  uint32_t handler = 0;  // 0 for none.
};

// What a method's sites refer to.
struct SiteTable {
  struct Constant {
    static Constant of(const Type& type) {
      if (type.is_reference()) return {0, type.is_null() ? nullptr : type.object->cell};
      return {size_of(type.kind) == 4 ? static_cast<uint32_t>(type.low) : static_cast<Slot>(type.low), nullptr};
    }
    bool operator==(const Constant&) const = default;

    Slot bits;
    const Ref* cell;  // The root that holds an object.
  };

  Constant constant_at(ValuePlace place) const {
    return place.code != 0 ? constants[ValuePlace::first_constant - place.code] : Constant{};
  }
  std::span<const SiteObject> objects_at(const CodeSite& site) const {
    return std::span(objects).subspan(site.first_object, site.object_count);
  }
  // A virtual object reads as null.
  Slot value_at(ValuePlace place, const Slot* return_slot) const {
    if (place.is_object()) return 0;
    if (!place.is_constant()) return return_slot[place.code];
    const Constant constant = constant_at(place);
    return constant.cell != nullptr ? static_cast<Slot>(*constant.cell) : constant.bits;
  }

  void copy_values(const SiteScope& scope, size_t first_place, const Slot* return_slot, Slot* frame) const {
    for (size_t i = 0; i < scope.slot_count; i++) frame[i] = value_at(places[first_place + i], return_slot);
  }

  std::vector<CodeSite> sites;
  std::deque<SiteScope> scopes;
  std::vector<ValuePlace> places;
  std::vector<Constant> constants;
  std::vector<ObjectShape> shapes;
  std::vector<SiteObject> objects;
};

}  // namespace vm::opto
