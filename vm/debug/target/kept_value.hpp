#pragma once

#include <utility>

#include "heap/roots.hpp"
#include "trace/frame_values.hpp"

namespace vm::debugger {

// A value that stays valid across collections. It keeps nothing alive, since that would change the run.
class KeptValue {
 public:
  KeptValue() = default;
  explicit KeptValue(const TypedValue& value) : type_(value.type), bits_(value.bits) {
    Ref object = value.ref();
    if (type_ == BasicType::reference && object != Ref::null)
      cell_ = new_global_root(Handle::of_cell(&object), Strength::weak);
  }
  KeptValue(KeptValue&& other) noexcept
      : type_(other.type_), bits_(other.bits_), cell_(std::exchange(other.cell_, nullptr)) {}
  KeptValue& operator=(KeptValue other) noexcept {
    type_ = other.type_;
    bits_ = other.bits_;
    std::swap(cell_, other.cell_);
    return *this;
  }
  ~KeptValue() {
    if (cell_ != nullptr) delete_global_root(cell_);
  }

  bool is_collected() const { return cell_ != nullptr && *cell_ == Ref::null; }
  TypedValue get() const { return cell_ != nullptr ? TypedValue::of(*cell_) : TypedValue{type_, bits_}; }

 private:
  BasicType type_ = BasicType::void_;
  Slot bits_ = 0;
  Ref* cell_ = nullptr;
};

}  // namespace vm::debugger
