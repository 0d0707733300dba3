#include "interp/protocol/allocation.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "interp/slow_paths.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

void new_instance(Codelet& c, TemplateArg /*arg*/) {
  const Address klass = c.word(&layout::Allocation::klass);
  const Label done = c.masm.new_label();
  const Label no_room = c.masm.out_of_line([&c, klass, done] {
    c.masm.load(int_, t6, klass);
    c.stubs.call_runtime(slow_path::new_instance, FrameState::instruction, {t6});
    c.masm.jump(done);
  });
  protocol::allocate_instance(c.masm, {klass, tos, t6, no_room}, c.word(&layout::NewInstance::size));
  c.masm.bind(done);
  c.result(reference);
}

// The slow path also throws for a negative length.
void new_array(Codelet& c, TemplateArg /*arg*/) {
  const Address klass = c.word(&layout::Allocation::klass);
  const Reg length = c.temporary();
  const Label done = c.masm.new_label();
  const Label no_room = c.masm.out_of_line([&c, klass, length, done] {
    c.masm.load(int_, t6, klass);
    c.stubs.call_runtime(slow_path::new_array, FrameState::instruction, {t6, length});
    c.masm.jump(done);
  });
  c.masm.move(int_, length, c.operand(int_));
  protocol::allocate_array(c.masm, {klass, tos, t6, no_room}, length, c.word(&layout::NewArray::element_shift));
  c.masm.bind(done);
  c.result(reference);
}

void new_multi_array(Codelet& c, TemplateArg /*arg*/) {
  const Reg klass = c.load_word(&layout::Allocation::klass);
  const Reg dimensions = c.load_word(&layout::NewMultiArray::dimensions);
  const Reg lengths = c.load_word(&layout::NewMultiArray::first_length);
  c.masm.arithmetic(Arithmetic::add, long_, lengths, lengths, frame);
  c.stubs.call_runtime(slow_path::new_multi_array, FrameState::instruction, {klass, dimensions, lengths});
  c.result(reference);
}

// After the instruction that has made the object.
void count_allocation(Codelet& c, TemplateArg /*arg*/) {
  const Label has_size = c.masm.new_label();
  c.masm.load(int_, t0, c.word(&layout::NewObject::object));
  c.masm.load(reference, t0, {frame, 0, t0});
  c.masm.load(int_, t1, in_object(t0, Object::klass_offset));
  c.masm.load(int_, t2, at(t1, offsetof(KlassHeader, instance_size)));
  c.masm.branch(Condition::not_equal, int_, t2, 0, has_size);
  c.masm.load(boolean, t1, at(t1, offsetof(KlassHeader, element_shift)));
  c.masm.load(int_, t0, in_object(t0, Object::length_offset));
  protocol::compute_array_size(c.masm, t2, t0, t1);
  c.masm.bind(has_size);
  protocol::count_allocation(c.masm, t2, t0);
}

// Before the return of Object's constructor.
void register_finalizer(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  c.masm.load(reference, t6, {frame});
  c.masm.load(int_, t6, in_object(t6, Object::klass_offset));
  c.masm.load(int_, t6, at(t6, offsetof(KlassHeader, registration)));
  c.masm.branch(Condition::not_equal, int_, t6, 0, c.masm.out_of_line([&c, done] {
    c.stubs.call_runtime(slow_path::register_finalizer, FrameState::instruction);
    c.masm.jump(done);
  }));
  c.masm.bind(done);
}

}  // namespace vm::generate
