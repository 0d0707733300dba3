#include "interp/codelet.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "interp/protocol/card_marks.hpp"
#include "interp/protocol/subtype_tests.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

using enum Reg;
using enum BasicType;

constexpr int handed_out_temporaries = 6;

Reg nth(Reg first, int index) { return static_cast<Reg>(static_cast<int>(first) + index); }

}  // namespace

Codelet::Codelet(MacroAssembler& assembler, Stubs& shared, const Template& row, const Variant& variant)
    : masm(assembler),
      stubs(shared),
      row_(row),
      variant_(variant),
      cursor_(word_size * (1 + row.forms.fixed_words)),
      is_tos_taken_(std::find(variant.operands.begin(), variant.operands.end(), Form::tos) != variant.operands.end()) {}

void Codelet::generate() {
  row_.generator(*this, row_.arg);
  check_against_template();
  if (!row_.has(Template::transfers) && !has_left_) dispatch();
}

void Codelet::check_against_template() const {
  const auto agrees = [&](TosState declared, TosState generated) {
    return declared == generated || (declared == TosState::vtos && row_.has(Template::untyped));
  };
  if (operands_read_ == row_.forms.operand_count && agrees(row_.tos_in, last_operand_) && agrees(row_.tos_out, result_))
    return;
  fatal(format("the template {} is declared {} -> {} with {} operands, but its generator is {} -> {} with {}",
               row_.name, name_of(row_.tos_in), name_of(row_.tos_out), row_.forms.operand_count, name_of(last_operand_),
               name_of(result_), operands_read_));
}

Reg Codelet::temporary() {
  const int index = std::countr_one(used_temporaries_);
  guarantee(index < handed_out_temporaries, "a codelet needs more temporaries than there are");
  used_temporaries_ |= 1U << index;
  return nth(t0, index);
}

void Codelet::release(Reg temporary) {
  if (temporary >= t0 && temporary < t6)
    used_temporaries_ &= ~(1U << (static_cast<int>(temporary) - static_cast<int>(t0)));
}

Address Codelet::word_at(int32_t offset) const {
  guarantee(offset < word_size * row_.forms.fixed_words, "a generator reads a word that its template does not have");
  return {ip, word_size + offset};
}

Address Codelet::next_word() { return {ip, std::exchange(cursor_, cursor_ + word_size)}; }

Form Codelet::next_form(BasicType type) {
  guarantee(operands_read_ < row_.forms.operand_count, "a generator reads more operands than its template has");
  last_operand_ = tos_state_of(type);
  return variant_.operands[operands_read_++];
}

Address Codelet::locate_slot(Reg scratch) {
  masm.load(int_, scratch, next_word());
  return {frame, 0, scratch};
}

// A folded read raises its exception with ip at the operand's words. The stream has a Site there with the read's bci.
Address Codelet::locate_field() {
  const int32_t site = cursor_;
  masm.load(int_, t6, locate_slot(t6));
  masm.load(int_, t7, next_word());
  masm.branch(Condition::equal, int_, t6, 0, stubs.fault(Fault::null_pointer, site));
  return field_address(t6, t7);
}

Address Codelet::locate_element(BasicType type) {
  const int32_t site = cursor_;
  masm.load(int_, t6, locate_slot(t6));
  masm.load(int_, t7, locate_slot(t7));
  masm.branch(Condition::equal, int_, t6, 0, stubs.fault(Fault::null_pointer, site));
  masm.branch(Condition::above_equal, int_, t7, in_object(t6, Object::length_offset),
              stubs.fault(Fault::index, site, t6, t7));
  return element_address(t6, t7, type, t6);
}

Address Codelet::locate(Form form, BasicType type) {
  switch (form) {
    case Form::immediate: return {ip, std::exchange(cursor_, cursor_ + static_cast<int32_t>(size_of(type)))};
    case Form::field: return locate_field();
    case Form::element: return locate_element(type);
    default: return locate_slot(t6);
  }
}

// The first operand goes straight to the top-of-stack register, where the result will be, if that is free.
Reg Codelet::register_for(BasicType type, Address from) {
  Reg to = tos_register(type);
  if (std::exchange(is_tos_taken_, true))
    to = is_floating(type) ? nth(f0, static_cast<int>(used_floats_++)) : temporary();
  masm.load(type, to, from);
  return to;
}

Reg Codelet::operand(BasicType type) {
  const Form form = next_form(type);
  if (form == Form::tos) return tos_register(type);
  const Address address = locate(form, stack_type_of(type));
  const Reg value = register_for(stack_type_of(type), address);
  if (form == Form::sum || form == Form::incremented) masm.arithmetic(Arithmetic::add, int_, value, value, next_word());
  if (form == Form::raised || form == Form::lowered) {
    masm.arithmetic(form == Form::raised ? Arithmetic::add : Arithmetic::sub, int_, value, value, locate_slot(t7));
  }
  if (changes_its_slot(form)) masm.store(long_, address, value);
  return value;
}

Source Codelet::source(BasicType type) {
  const Form form = next_form(type);
  if (form == Form::tos) return tos_register(type);
  return locate(form, type);
}

Reg Codelet::slot_operand() {
  const Form form = next_form(long_);
  if (form == Form::tos) return tos;
  const Reg value = temporary();
  masm.load(form == Form::slot ? long_ : int_, value, locate(form, int_));
  if (form == Form::sum) masm.arithmetic(Arithmetic::add, int_, value, value, next_word());
  return value;
}

// A slot is always written whole, so that store-to-load forwarding works for a later load of any width.
void Codelet::result(BasicType type) {
  result_ = tos_state_of(type);
  if (variant_.result == Form::slot)
    masm.store(is_floating(type) ? double_ : long_, locate_slot(t6), tos_register(type));
  if (variant_.result == Form::field) masm.store(type, locate_field(), tos_register(type));
  if (variant_.result != Form::returned) return;
  masm.move(type, tos, tos_register(type));
  stubs.return_to_caller(true);
  omit_dispatch();
}

void Codelet::skip_result() { next_word(); }

void Codelet::check_not_null(Reg object) { masm.branch(Condition::equal, int_, object, 0, fault(Fault::null_pointer)); }

// Null is checked before the index, as the specification orders the two exceptions.
void Codelet::check_index(Reg array, Reg index) {
  check_not_null(array);
  masm.branch(Condition::above_equal, int_, index, in_object(array, Object::length_offset),
              fault(Fault::index, array, index));
}

Address Codelet::element_address(Reg array, Reg index, BasicType type, Reg scratch) {
  masm.load_address(scratch, in_object(array, 0));
  return {scratch, Object::elements_offset, index, static_cast<uint8_t>(std::countr_zero(size_of(type)))};
}

Address Codelet::field_address(Reg object, Reg offset) {
  masm.arithmetic(Arithmetic::add, long_, offset, offset, heap);
  return {offset, 0, object, ref_shift};
}

Address Codelet::instance_field(Reg object) {
  check_not_null(object);
  return field_address(object, load_word(&layout::InstanceField::offset));
}

void Codelet::store_in_heap(BasicType type, Address address, Reg value) {
  if (type == reference) return protocol::store_reference(masm, address, value, t6);
  if (type == boolean) masm.arithmetic(Arithmetic::and_, int_, value, value, 1);
  masm.store(type, address, value);
}

void Codelet::check_subtype(Reg klass, Reg wanted, Reg offset, Label failed) {
  const auto search = [=, this](Label fits, Label misfits) {
    masm.move(int_, t6, klass);
    masm.move(int_, t7, wanted);
    masm.call(stubs.search_supertypes);
    masm.branch(Condition::equal, int_, t7, 0, misfits);
    masm.jump(fits);
  };
  protocol::check_subtype(masm, {klass, wanted, offset, search}, failed);
}

void Codelet::push_frame(Reg new_frame) {
  masm.load_address(ip, {ip, length()});
  masm.store(long_, {new_frame, Frame::return_address_slot * int32_t{sizeof(Slot)}}, ip);
  masm.store(long_, {new_frame, Frame::caller_frame_slot * int32_t{sizeof(Slot)}}, frame);
  masm.move(long_, frame, new_frame);
}

void Codelet::jump_to(Address target) {
  masm.load(int_, ip, target);
  stubs.poll_and_dispatch();
}

void Codelet::branch_unless(const std::function<void(Label)>& test) {
  const Label not_taken = masm.new_label();
  test(not_taken);
  jump_to(next_word());
  masm.bind(not_taken);
}

}  // namespace vm
