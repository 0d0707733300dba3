#include "base/format.hpp"
#include "interp/template_table.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

std::string text_of(Place place) {
  return place.copy == 0 ? std::to_string(place.bci) : format("{}'{}", place.bci, place.copy);
}

std::string text_of_constant(const Operand& operand) {
  switch (operand.type) {
    case BasicType::float_: return format("{}", from_slot<float>(operand.value));
    case BasicType::double_: return format("{}", from_slot<double>(operand.value));
    case BasicType::long_: return format("{}", from_slot<int64_t>(operand.value));
    default: return format("{}", from_slot<int32_t>(operand.value));
  }
}

std::string text_of(const Operand& operand, Form form) {
  const uint32_t slot = operand.slot;
  switch (form) {
    case Form::tos: return "tos";
    case Form::immediate: return text_of_constant(operand);
    case Form::field: return format("slot{}.@{}", slot, operand.value);
    case Form::element: return format("slot{}[slot{}]", slot, operand.value);
    case Form::sum: return format("slot{} + {}", slot, from_slot<int32_t>(operand.value));
    case Form::raised: return format("(slot{} += slot{})", slot, operand.value);
    case Form::lowered: return format("(slot{} -= slot{})", slot, operand.value);
    case Form::returned: return "return";
    case Form::incremented: return format("(slot{} += {})", slot, from_slot<int32_t>(operand.value));
    default: return format("slot{}", slot);
  }
}

std::string text_of(const Operations& operations, TranslationMode mode) {
  std::string text;
  for_each_variant(operations, mode, [&](const Operation& operation, const Variant& variant) {
    const Template& row = template_of(operation.id);
    text += operation.resolver ? format("  unresolved {}", info(*operation.resolver).name) : "  " + row.name;
    if (operation.id == Bytecode::iinc || operation.id == TemplateId::wide(Bytecode::iinc) ||
        operation.id == Quick::load_then_increment) {
      const auto [local, amount] = operation.words.as<layout::Increment>();
      text += format(" slot{}, {}", local / sizeof(Slot), amount);
    }
    for (size_t i = 0; i < row.forms.operand_count; i++) {
      text += (i == 0 ? " " : ", ") + text_of(operation.operands[i], variant.operands[i]);
    }
    if (operation.result.type != BasicType::void_) text += " -> " + text_of(operation.result, variant.result);
    if (operation.target) text += " => " + text_of(*operation.target);
    text += '\n';
  });
  return text;
}

}  // namespace

std::string listing(const Program& program) {
  std::string text = text_of(program.prologue, program.mode);
  for (auto entry = program.blocks.begin(); entry != program.blocks.end();) {
    const auto& [place, block] = *entry++;
    text += text_of(place) + ":\n" + text_of(block.operations, program.mode);
    if (block.next && (entry == program.blocks.end() || entry->first != block.next)) {
      text += format("  goto => {}\n", text_of(*block.next));
    }
  }
  return text;
}

}  // namespace vm
