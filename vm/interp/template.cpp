#include "interp/template.hpp"

#include <algorithm>

namespace vm {

const char* name_of(Form form) {
  constexpr const char* names[] = {"slot",        "tos",    "immediate", "field",    "element", "sum",
                                   "incremented", "raised", "lowered",   "returned", "none"};
  return names[static_cast<size_t>(form)];
}

uint32_t Forms::variant_count() const {
  uint32_t count = result.size();
  for (size_t i = 0; i < operand_count; i++) count *= operands[i].size();
  return count;
}

Variant Forms::variant(uint32_t number) const {
  Variant variant;
  variant.result = result.at(number % result.size());
  number /= result.size();
  for (size_t i = operand_count; i-- != 0; number /= operands[i].size()) {
    variant.operands[i] = operands[i].at(number % operands[i].size());
  }
  return variant;
}

bool Template::is_plain(const Variant& variant) const {
  return variant == forms.variant(0) || variant == cached_plain_variant();
}

std::optional<Variant> Template::cached_plain_variant() const {
  if (tos_in == TosState::vtos || forms.operand_count == 0 || !forms.operands[forms.operand_count - 1].has(Form::tos))
    return {};
  Variant cached = forms.variant(0);
  cached.operands[forms.operand_count - 1] = Form::tos;
  return cached;
}

bool Template::is_useful(const Variant& variant) const {
  return std::count_if(variant.operands.begin(), variant.operands.end(),
                       [](Form form) { return form == Form::tos || changes_its_slot(form); }) <= 1;
}

std::string Template::name_of(const Variant& variant) const {
  std::string text = name;
  for (size_t i = 0; i < forms.operand_count; i++) (text += i == 0 ? " " : ", ") += vm::name_of(variant.operands[i]);
  if (variant.result != Form::none) (text += " -> ") += vm::name_of(variant.result);
  return text;
}

}  // namespace vm
