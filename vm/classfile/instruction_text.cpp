#include "classfile/instruction_text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "bytecode/basic_type.hpp"

namespace vm {
namespace {

bool is_surrogate(uint32_t point) { return point >= 0xd800 && point < 0xe000; }

// The line and paragraph separators end a line for some readers.
bool needs_escape(uint32_t point) {
  return point < 0x20 || (point >= 0x7f && point < 0xa0) || point == 0x2028 || point == 0x2029 || is_surrogate(point);
}

void append_utf8(std::string& text, uint32_t point) {
  if (point < 0x80) return text.push_back(static_cast<char>(point));
  const int tail = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(0xff80 >> tail | point >> 6 * tail));
  for (int i = tail - 1; i >= 0; i--) text.push_back(static_cast<char>(0x80 | (point >> 6 * i & 0x3f)));
}

template <typename Float>
std::string floating_text(Float value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const std::string shortest = vm::format("{}", value);
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

std::string quoted(std::string_view modified_utf8) {
  std::string text = "\"";
  for (const char letter : escaped(modified_utf8)) {
    if (letter == '"') text += '\\';
    text += letter;
  }
  return text + '"';
}

std::string member_text(const ConstantPool& pool, uint16_t index) {
  const auto [name, descriptor] = pool.name_and_type(index);
  return escaped(name.view()) + (descriptor.view()[0] == '(' ? "" : "/") + escaped(descriptor.view());
}

std::string operands_text(const ConstantPool& pool, const Instruction& instruction) {
  const auto constant = [&] {
    return vm::format(" {} {}", instruction.pool_index(), constant_text(pool, instruction.pool_index()));
  };
  const auto signed_bci = [](uint32_t bci) { return static_cast<int32_t>(bci); };
  switch (instruction.info().format) {
    case OperandFormat::local: return vm::format(" {}", instruction.local());
    case OperandFormat::increment: return vm::format(" {} {}", instruction.local(), instruction.increment());
    case OperandFormat::byte:
    case OperandFormat::short_: return vm::format(" {}", instruction.immediate());
    case OperandFormat::array_type: {
      const auto type = static_cast<BasicType>(instruction.immediate());
      if (type < BasicType::boolean || type > BasicType::long_) return vm::format(" {}", static_cast<int>(type));
      return vm::format(" {}", java_name(type));
    }
    case OperandFormat::pool_byte:
    case OperandFormat::pool:
    case OperandFormat::interface_call:
    case OperandFormat::dynamic_call: return constant();
    case OperandFormat::multi_array: return vm::format("{} {}", constant(), instruction.dimensions());
    case OperandFormat::branch:
    case OperandFormat::far_branch: return vm::format(" {}", signed_bci(instruction.branch_target()));
    case OperandFormat::table_switch:
    case OperandFormat::lookup_switch: {
      std::string text = vm::format(" default:{}", signed_bci(instruction.default_target()));
      for (uint32_t i = 0; i < instruction.case_count(); i++) {
        const auto [key, target] = instruction.switch_case(i);
        text += vm::format(" {}:{}", key, signed_bci(target));
      }
      return text;
    }
    default: return {};
  }
}

}  // namespace

std::string escaped(std::string_view modified_utf8) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '\\'; };
  if (std::all_of(modified_utf8.begin(), modified_utf8.end(), is_plain)) return std::string(modified_utf8);
  const std::u16string units = decode_modified_utf8(modified_utf8);
  std::string text;
  for (size_t i = 0; i < units.size(); i++) {
    uint32_t point = units[i];
    if ((point & 0xfc00) == 0xd800 && (units[i + 1] & 0xfc00) == 0xdc00) {
      point = 0x10000 + ((point & 0x3ff) << 10 | (units[++i] & 0x3ff));
    }
    if (const size_t known = std::u32string_view(U"\n\r\t\\").find(point); known != std::u32string_view::npos) {
      text += {'\\', "nrt\\"[known]};
    } else if (needs_escape(point)) {
      text += vm::format("\\u{:04x}", point);
    } else {
      append_utf8(text, point);
    }
  }
  return text;
}

std::string to_utf8(std::string_view modified_utf8) {
  const std::u16string units = decode_modified_utf8(modified_utf8);
  std::string text;
  for (size_t i = 0; i < units.size(); i++) {
    if (units[i] < 0x80) {
      text += static_cast<char>(units[i]);
    } else if ((units[i] & 0xf800) != 0xd800) {
      text += encode_modified_utf8({&units[i], 1});
    } else if (units[i] < 0xdc00 && (units[i + 1] & 0xfc00) == 0xdc00) {
      text += escaped(encode_modified_utf8({&units[i++], 2}));
    } else {
      text += vm::format("\\u{:04x}", static_cast<int>(units[i]));
    }
  }
  return text;
}

std::string constant_text(const ConstantPool& pool, uint16_t index) {
  static constexpr const char* handle_kinds[] = {"getField",      "getStatic",        "putField",
                                                 "putStatic",     "invokeVirtual",    "invokeStatic",
                                                 "invokeSpecial", "newInvokeSpecial", "invokeInterface"};
  switch (pool.tag(index)) {
    case Tag::integer: return vm::format("{}", static_cast<int32_t>(pool.bits(index)));
    case Tag::long_: return vm::format("{}", static_cast<int64_t>(pool.bits(index)));
    case Tag::float_: return floating_text(std::bit_cast<float>(static_cast<uint32_t>(pool.bits(index))));
    case Tag::double_: return floating_text(std::bit_cast<double>(pool.bits(index)));
    case Tag::string: return quoted(pool.string(index));
    case Tag::class_:
    case Tag::method_type: return vm::format("<{}>", escaped(pool.text(pool.first_word(index))));
    case Tag::field_ref:
    case Tag::method_ref:
    case Tag::interface_method_ref:
      return vm::format("<{}.{}>", escaped(pool.class_name(pool.class_index(index)).view()), member_text(pool, index));
    case Tag::method_handle: {
      const auto [kind, member] = pool.method_handle(index);
      return vm::format("<{} {}", handle_kinds[kind - 1], constant_text(pool, member).substr(1));
    }
    case Tag::dynamic:
    case Tag::invoke_dynamic: return vm::format("<bsm={} {}>", pool.bootstrap_index(index), member_text(pool, index));
    default: return "<no such operand>";
  }
}

std::string instruction_text(const ClassFile& file, const Instruction& instruction) {
  std::string text = instruction.is_wide() ? "wide " : "";
  text += instruction.info().name;
  return text + operands_text(file.pool, instruction);
}

}  // namespace vm
