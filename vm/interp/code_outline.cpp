#include "interp/code_outline.hpp"

#include "classfile/descriptor.hpp"
#include "object/value.hpp"

namespace vm {

CodeOutline::CodeOutline(const Code& code)
    : handlers(code), block_starts_(code.bytes.size() + 1), loop_starts_(code.bytes.size()) {
  constexpr uint32_t few_branches = 128;
  constexpr uint32_t few_handlers = 32;
  uint32_t branches = 0;
  block_starts_[0] = true;
  for (uint32_t bci = 0; bci < code.bytes.size();) {
    const Instruction instruction = code.at(bci);
    const Bytecode bytecode = instruction.code();
    bci = instruction.next_bci();
    if (const Flow flow = info(bytecode).flow; flow != Flow::next) {
      has_subroutines |= flow == Flow::subroutine;
      instruction.for_each_target([&](uint32_t target) {
        block_starts_[target] = true;
        if (target < bci) loop_starts_[target] = true;
        branches++;
      });
      block_starts_[bci] = true;
    }
    has_monitors |= bytecode == Bytecode::monitorenter;
    writes_first_local |= is_store(bytecode) && instruction.local() == 0;
  }
  is_intricate = has_subroutines || branches > few_branches || code.handler_count > few_handlers;
  for (size_t i = 0; i < code.handler_count; i++) {
    const ExceptionHandler handler = code.handler(i);
    for (const uint16_t bci : {handler.start, handler.end, handler.handler}) block_starts_[bci] = true;
  }
}

uint32_t argument_slots_of(const ConstantPool& pool, Instruction invoke) {
  const MethodDescriptor descriptor(pool.name_and_type(invoke.pool_index()).descriptor.view());
  return descriptor.parameter_slots() + (has_receiver(invoke.code()) ? 1 : 0);
}

uint64_t value_of_constant(Instruction instruction) {
  using enum Bytecode;
  const Bytecode code = instruction.code();
  const auto after = [&](Bytecode zero) { return static_cast<int32_t>(code) - static_cast<int32_t>(zero); };
  if (code == aconst_null) return 0;
  if (code <= iconst_5) return to_slot(after(iconst_0));
  if (code <= lconst_1) return to_slot<int64_t>(after(lconst_0));
  if (code <= fconst_2) return to_slot(static_cast<float>(after(fconst_0)));
  if (code <= dconst_1) return to_slot<double>(after(dconst_0));
  return to_slot(instruction.immediate());
}

BasicType constant_type(const ConstantPool& pool, uint16_t index) {
  switch (pool.tag(index)) {
    case Tag::integer: return BasicType::int_;
    case Tag::float_: return BasicType::float_;
    case Tag::long_: return BasicType::long_;
    case Tag::double_: return BasicType::double_;
    case Tag::dynamic: return stack_type_of(basic_type_of(pool.name_and_type(index).descriptor.view()[0]));
    default: return BasicType::reference;
  }
}

}  // namespace vm
