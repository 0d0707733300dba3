#pragma once

#include <string>
#include <string_view>

#include "classfile/class_file.hpp"

namespace vm {

// One line of valid UTF-8. A backslash, a control character or a lone surrogate is escaped as in Java source.
std::string escaped(std::string_view modified_utf8);
// Standard UTF-8. A lone surrogate, which it cannot hold, becomes the six characters of its Java escape.
std::string to_utf8(std::string_view modified_utf8);

// The constant as a trace shows it: `<a/b/Tour.depth/I>`, `"text"`, `1.5`. Takes any index.
std::string constant_text(const ConstantPool& pool, uint16_t index);

// One line, such as `getfield 7 <a/b/Tour.depth/I>` or `if_icmpge 9`. The instruction must lie within its code,
// but its operands need not make sense.
std::string instruction_text(const ClassFile& file, const Instruction& instruction);

}  // namespace vm
