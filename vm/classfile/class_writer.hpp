#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bytecode/bytecodes.hpp"
#include "classfile/constant_pool.hpp"

// Writes the small classes that the VM makes for itself. They extend Object, and have no attribute but Code.
namespace vm {

struct NamedMember {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
  bool is_in_interface = false;
};

// A constant pool. Each function gives the index of its constant, which it adds if that is new.
class PoolWriter {
 public:
  static constexpr size_t longest_text = UINT16_MAX;

  uint16_t text(std::string_view text);
  uint16_t class_named(std::string_view name) { return add(Tag::class_, {text(name)}); }
  uint16_t string(std::string_view value) { return add(Tag::string, {text(value)}); }
  uint16_t long_number(uint64_t value);
  uint16_t member(Tag tag, const NamedMember& member);

 private:
  friend class ClassWriter;

  uint16_t add(Tag tag, std::initializer_list<uint16_t> words, std::string_view tail = {});

  std::string bytes_;
  std::map<std::string, uint16_t> indices_;
  uint16_t count_ = 1;
};

// One method's instructions. Locals are below 256.
class CodeWriter {
 public:
  explicit CodeWriter(PoolWriter& pool) : pool_(pool) {}

  void op(Bytecode code) { bytes_ += static_cast<char>(code); }
  void push(int8_t number);
  void push_long(uint64_t number) { with_index(Bytecode::ldc2_w, pool_.long_number(number)); }
  void push(std::string_view text) { with_index(Bytecode::ldc_w, pool_.string(text)); }
  void load(BasicType type, uint32_t local) { typed(Bytecode::iload, type, local); }
  void store(BasicType type, uint32_t local) { typed(Bytecode::istore, type, local); }
  // Loads the parameters from that local on.
  void load_parameters(std::string_view descriptor, uint32_t first_local);
  void return_value(BasicType type);
  void with_class(Bytecode code, std::string_view name) { with_index(code, pool_.class_named(name)); }
  void access(Bytecode code, const NamedMember& field) { with_index(code, pool_.member(Tag::field_ref, field)); }
  void call(Bytecode code, const NamedMember& method);
  // Returns the boolean at once, unless the conditional branch is taken.
  void return_unless(Bytecode branch, bool result);

 private:
  friend class ClassWriter;

  void with_index(Bytecode code, uint16_t index);
  void typed(Bytecode for_int, BasicType type, uint32_t local);

  PoolWriter& pool_;
  std::string bytes_;
};

class ClassWriter {
 public:
  ClassWriter(std::string_view name, uint16_t version, std::string_view interface = {});

  CodeWriter new_code() { return CodeWriter(pool_); }
  void add_field(uint16_t flags, std::string_view name, std::string_view descriptor);
  // The code has `spare` locals after its parameters, and an operand stack as deep as its locals.
  void add_method(uint16_t flags, std::string_view name, std::string_view descriptor, const CodeWriter& code,
                  uint16_t spare);
  std::vector<uint8_t> finish() const;

 private:
  struct Table {
    uint16_t count = 0;
    std::string rows;
  };

  PoolWriter pool_;
  uint16_t version_;
  std::string header_;
  Table fields_;
  Table methods_;
};

}  // namespace vm
