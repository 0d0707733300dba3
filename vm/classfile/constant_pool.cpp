#include "classfile/constant_pool.hpp"

namespace vm {

bool ConstantPool::is_loadable(uint32_t index) const {
  const Tag kind = tag(index);
  return (kind >= Tag::integer && kind <= Tag::string) || (kind >= Tag::method_handle && kind <= Tag::dynamic);
}

Symbol ConstantPool::symbol(uint16_t utf8_index) const {
  CountedSymbol& cell = symbols_[utf8_index];
  if (const Symbol symbol = cell.if_set()) return symbol;
  return cell.set_once(has_lasting_names_ ? CountedSymbol(Symbol::of(text(utf8_index)))
                                          : CountedSymbol(text(utf8_index)));
}

uint64_t ConstantPool::bits(uint16_t index) const {
  const uint64_t first = load_u4(body(index));
  return tag(index) == Tag::long_ || tag(index) == Tag::double_ ? first << 32 | load_u4(body(index) + 4) : first;
}

Symbol ConstantPool::class_name(uint16_t index) const {
  return index == renamed_index_ ? Symbol(new_name_) : symbol(first_word(index));
}

void ConstantPool::rename_class(uint16_t index, Symbol name) {
  renamed_index_ = index;
  new_name_ = name;
}

Symbol ConstantPool::method_type(uint16_t index) const { return symbol(first_word(index)); }

MethodHandleRef ConstantPool::method_handle(uint16_t index) const { return {*body(index), load_u2(body(index) + 1)}; }

NameAndType ConstantPool::name_and_type(uint16_t index) const {
  if (tag(index) != Tag::name_and_type) index = name_and_type_index(index);
  return {symbol(first_word(index)), symbol(second_word(index))};
}

std::string_view ConstantPool::descriptor(uint16_t index) const {
  switch (tag(index)) {
    case Tag::integer: return "I";
    case Tag::float_: return "F";
    case Tag::long_: return "J";
    case Tag::double_: return "D";
    case Tag::string: return "Ljava/lang/String;";
    case Tag::class_: return "Ljava/lang/Class;";
    case Tag::method_handle: return "Ljava/lang/invoke/MethodHandle;";
    case Tag::method_type: return "Ljava/lang/invoke/MethodType;";
    default: return text(second_word(name_and_type_index(index)));
  }
}

uint16_t ConstantPool::bootstrap_index(uint16_t dynamic_index) const { return first_word(dynamic_index); }

}  // namespace vm
