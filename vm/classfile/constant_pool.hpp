#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/symbol.hpp"
#include "bytecode/bytes.hpp"

namespace vm {

enum class Tag : uint8_t {
  unusable = 0,
  utf8 = 1,
  integer = 3,
  float_ = 4,
  long_ = 5,
  double_ = 6,
  class_ = 7,
  string = 8,
  field_ref = 9,
  method_ref = 10,
  interface_method_ref = 11,
  name_and_type = 12,
  method_handle = 15,
  method_type = 16,
  dynamic = 17,
  invoke_dynamic = 18,
  module = 19,
  package = 20,
};

struct NameAndType {
  Symbol name;
  Symbol descriptor;
};

struct MethodHandleRef {
  uint8_t kind;  // JVMS 5.4.3.5
  uint16_t member_index;
};

// A class file's constants, read in place. Text is interned when first asked for; any thread may ask.
// Except for tag(), each reader takes an index that holds the right kind of entry.
class ConstantPool {
 public:
  uint16_t size() const { return static_cast<uint16_t>(offsets_.size()); }
  uint16_t major_version() const { return load_u2(bytes_ + 6); }
  Bytes entries() const { return {bytes_ + 10, end_}; }  // As the file has them.
  // `unusable` when out of range.
  Tag tag(uint32_t index) const {
    return index < offsets_.size() && offsets_[index] != 0 ? Tag{bytes_[offsets_[index]]} : Tag::unusable;
  }
  bool is_number(uint32_t index) const { return tag(index) >= Tag::integer && tag(index) <= Tag::double_; }
  bool is_loadable(uint32_t index) const;  // As an operand of ldc or ldc2_w, or a bootstrap argument.

  std::string_view text(uint16_t utf8_index) const {
    return {reinterpret_cast<const char*>(body(utf8_index) + 2), first_word(utf8_index)};
  }
  Symbol symbol(uint16_t utf8_index) const;
  uint64_t bits(uint16_t index) const;  // Of a number; an int or a float is zero-extended.
  Symbol class_name(uint16_t index) const;
  std::string_view string(uint16_t index) const { return text(first_word(index)); }
  Symbol method_type(uint16_t index) const;
  MethodHandleRef method_handle(uint16_t index) const;

  uint16_t class_index(uint16_t member_index) const { return first_word(member_index); }
  uint16_t name_and_type_index(uint16_t member_or_dynamic_index) const { return second_word(member_or_dynamic_index); }
  // Of a field, method, dynamic constant or call site, or of a name-and-type entry itself.
  NameAndType name_and_type(uint16_t index) const;
  // Of a field, a method or a call site, or of the value of a loadable constant.
  std::string_view descriptor(uint16_t index) const;
  uint16_t bootstrap_index(uint16_t dynamic_index) const;

  // For one entry only. Descriptors, and other entries that share its text, keep the old name.
  void rename_class(uint16_t index, Symbol name);

  // The two halves of an entry that holds indices, whatever they lead to.
  uint16_t first_word(uint16_t index) const { return load_u2(body(index)); }
  uint16_t second_word(uint16_t index) const { return load_u2(body(index) + 2); }

 private:
  friend class ClassFileParser;

  const uint8_t* body(uint16_t index) const { return bytes_ + offsets_[index] + 1; }

  const uint8_t* bytes_ = nullptr;
  const uint8_t* end_ = nullptr;
  std::vector<uint32_t> offsets_;  // Of each entry's tag in the file; 0 for an unusable index.
  mutable std::vector<CountedSymbol> symbols_;
  bool has_lasting_names_ = false;
  uint16_t renamed_index_ = 0;
  CountedSymbol new_name_;
};

}  // namespace vm
