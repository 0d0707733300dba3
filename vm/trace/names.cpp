#include "trace/names.hpp"

#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "classfile/instruction_text.hpp"

namespace vm {

std::string internal_name(const Method& method) {
  return format("{}.{}{}", method.holder()->name().view(), method.name().view(), method.descriptor().view());
}

std::string source_name(const Klass& klass) {
  return klass.is_array() ? source_name(*klass.component_class()) + "[]" : klass.external_name();
}

std::string json_string(std::string_view modified_utf8) {
  constexpr bool in_ascii = true;
  return nlohmann::json(to_utf8(modified_utf8)).dump(-1, ' ', in_ascii);
}

}  // namespace vm
