#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "interp/slow_paths.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

constexpr size_t buffer = offsetof(ThreadContext, allocation);

// Takes `size` bytes from the thread's buffer, which is zeroed already. Leaves the object in tos.
void allocate(Codelet& c, Reg size, Label no_room) {
  const Address top = in_thread(buffer + offsetof(AllocationBuffer, top));
  c.masm.load(long_, t6, top);
  c.masm.arithmetic(Arithmetic::add, long_, size, size, t6);
  c.masm.load(long_, t7, in_thread(buffer + offsetof(AllocationBuffer, end)));
  c.masm.branch(Condition::below, long_, t7, size, no_room);
  c.masm.store(long_, top, size);
  c.masm.load(int_, t7, c.word(&layout::Allocation::klass));
  c.masm.store(int_, {heap, Object::klass_offset, t6}, t7);
  c.masm.arithmetic(Arithmetic::ushr, long_, tos, t6, int32_t{ref_shift});
}

}  // namespace

void new_instance(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  allocate(c, c.load_word(&layout::NewInstance::size), c.out_of_line([&c, done] {
    c.masm.load(int_, t6, c.word(&layout::Allocation::klass));
    c.stubs.call_runtime(slow_path::new_instance, FrameState::instruction, {t6});
    c.masm.jump(done);
  }));
  c.masm.bind(done);
  c.result(reference);
}

// A negative length, taken as unsigned, does not fit either, and the runtime throws.
void new_array(Codelet& c, TemplateArg /*arg*/) {
  const Reg length = c.temporary();
  const Reg size = c.temporary();
  const Label done = c.masm.new_label();
  c.masm.move(int_, length, c.operand(int_));
  c.masm.arithmetic(Arithmetic::shl, long_, size, length, c.word(&layout::NewArray::element_shift));
  c.masm.arithmetic(Arithmetic::add, long_, size, size, int32_t{Object::elements_offset + object_alignment - 1});
  c.masm.arithmetic(Arithmetic::and_, long_, size, size, -int32_t{object_alignment});
  allocate(c, size, c.out_of_line([&c, length, done] {
    c.masm.load(int_, t6, c.word(&layout::Allocation::klass));
    c.stubs.call_runtime(slow_path::new_array, FrameState::instruction, {t6, length});
    c.masm.jump(done);
  }));
  c.masm.store(int_, in_object(tos, Object::length_offset), length);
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

// Before the return of Object's constructor.
void register_finalizer(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  c.masm.load(reference, t6, {frame});
  c.masm.load(int_, t6, in_object(t6, Object::klass_offset));
  c.masm.load(int_, t6, at(t6, offsetof(KlassHeader, finalizes)));
  c.masm.branch(Condition::not_equal, int_, t6, 0, c.out_of_line([&c, done] {
    c.stubs.call_runtime(slow_path::register_finalizer, FrameState::instruction);
    c.masm.jump(done);
  }));
  c.masm.bind(done);
}

}  // namespace vm::generate
