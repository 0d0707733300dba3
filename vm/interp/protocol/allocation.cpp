#include "interp/protocol/allocation.hpp"

#include <cstddef>
#include <optional>

#include "object/object.hpp"
#include "runtime/thread.hpp"

namespace vm::protocol {

using enum BasicType;

namespace {

// Both are offsets from the heap base.
constexpr Address buffer_top{Reg::thread, offsetof(ThreadContext, allocation) + offsetof(AllocationBuffer, top)};
constexpr Address buffer_end{Reg::thread, offsetof(ThreadContext, allocation) + offsetof(AllocationBuffer, end)};

// Leaves the object's offset in `result`, and the offset of its end in `scratch`.
void measure(MacroAssembler& masm, const Allocation& allocation, Source size) {
  masm.load(long_, allocation.result, buffer_top);
  if (const auto* word = std::get_if<Address>(&size)) {
    masm.load(int_, allocation.scratch, *word);
    size = allocation.scratch;
  }
  masm.arithmetic(Arithmetic::add, long_, allocation.scratch, allocation.result, size);
}

void write_header_word(MacroAssembler& masm, const Allocation& allocation, int32_t offset, Source value) {
  const Address word{Reg::heap, offset, allocation.result};
  if (const auto* constant = std::get_if<int32_t>(&value)) return masm.store(int_, word, *constant);
  if (const auto* address = std::get_if<Address>(&value)) {
    masm.load(int_, allocation.scratch, *address);
    value = allocation.scratch;
  }
  masm.store(int_, word, std::get<Reg>(value));
}

// Takes what has been measured, and makes it an object.
void claim(MacroAssembler& masm, const Allocation& allocation, std::optional<Source> length) {
  masm.branch(Condition::below, long_, buffer_end, allocation.scratch, allocation.no_room);
  masm.store(long_, buffer_top, allocation.scratch);
  write_header_word(masm, allocation, Object::klass_offset, allocation.klass);
  if (length) write_header_word(masm, allocation, Object::length_offset, *length);
  masm.arithmetic(Arithmetic::ushr, long_, allocation.result, allocation.result, int32_t{ref_shift});
}

}  // namespace

void allocate_instance(MacroAssembler& masm, const Allocation& allocation, Source size) {
  measure(masm, allocation, size);
  claim(masm, allocation, {});
}

// The size is that of Klass::array_size. The buffer's top is aligned, so rounding the end rounds the size.
void allocate_array(MacroAssembler& masm, const Allocation& allocation, Reg length, Source element_shift) {
  Address end{allocation.result, Object::elements_offset + object_alignment - 1, length};
  if (const auto* constant = std::get_if<int32_t>(&element_shift)) {
    end.shift = static_cast<uint8_t>(*constant);
  } else {
    end.index = allocation.scratch;
    masm.arithmetic(Arithmetic::shl, long_, end.index, length, element_shift);
  }
  masm.load(long_, allocation.result, buffer_top);
  masm.load_address(allocation.scratch, end);
  masm.arithmetic(Arithmetic::and_, long_, allocation.scratch, allocation.scratch, -int32_t{object_alignment});
  claim(masm, allocation, length);
}

void allocate_array_of_known_size(MacroAssembler& masm, const Allocation& allocation, int32_t length, int32_t size) {
  measure(masm, allocation, size);
  claim(masm, allocation, length);
}

void compute_array_size(MacroAssembler& masm, Reg size, Reg length, Source element_shift) {
  masm.arithmetic(Arithmetic::shl, long_, size, length, element_shift);
  masm.arithmetic(Arithmetic::add, long_, size, size, int32_t{Object::elements_offset + object_alignment - 1});
  masm.arithmetic(Arithmetic::and_, long_, size, size, -int32_t{object_alignment});
}

void count_allocation(MacroAssembler& masm, Source size, Reg scratch) {
  const auto add = [&](size_t offset, Source amount) {
    const Address count{Reg::thread, static_cast<int32_t>(offsetof(ThreadContext, counted_allocations) + offset)};
    masm.load(long_, scratch, count);
    masm.arithmetic(Arithmetic::add, long_, scratch, scratch, amount);
    masm.store(long_, count, scratch);
  };
  add(offsetof(AllocationCounts, bytes), size);
  add(offsetof(AllocationCounts, objects), 1);
}

}  // namespace vm::protocol
