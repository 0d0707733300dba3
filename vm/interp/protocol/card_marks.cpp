#include "interp/protocol/card_marks.hpp"

#include <cstdint>

#include "object/object.hpp"

namespace vm::protocol {

using enum BasicType;

// Every store of a reference releases, and whoever loads it reaches the object through that value. So no thread sees an
// object without its header, its zeroes or its final fields, and allocations and constructors need no barrier.
void store_reference(MacroAssembler& masm, Address field, Reg value, Reg scratch) {
  masm.store(reference, ordered(field), value);
  mark_card(masm, field, scratch);
}

// The card is that of card_of().
void mark_card(MacroAssembler& masm, Address field, Reg scratch) {
  if (field.base == Reg::heap) {
    masm.load_address(scratch, {Reg::none, field.offset, field.index, field.shift});
  } else {
    masm.load_address(scratch, field);
    masm.arithmetic(Arithmetic::sub, long_, scratch, scratch, Reg::heap);
  }
  masm.arithmetic(Arithmetic::ushr, long_, scratch, scratch, int32_t{card_shift});
  masm.store(byte, {Reg::heap, static_cast<int32_t>(-card_table_size), scratch}, int32_t{dirty_card});
}

}  // namespace vm::protocol
