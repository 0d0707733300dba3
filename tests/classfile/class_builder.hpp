#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bytecode/code_assembler.hpp"
#include "classfile/class_file.hpp"

namespace vm::test {

struct RawAttribute {
  std::string name;
  Blob body;
};

// `code` is the assembly of code_assembler.hpp; empty leaves out the Code attribute. It has two more statements:
//   frame I a/B | null           a stack map frame: locals, then the stack; also top, this, and @LABEL of a new
//   line 7                       a row of the line table
struct MethodSpec {
  std::string name = "m";
  std::string descriptor = "()V";
  uint16_t flags = AccessFlags::static_;
  uint16_t max_stack = 4;
  uint16_t max_locals = 4;
  std::string code = "return";
  std::vector<RawAttribute> code_attributes = {};
  std::vector<RawAttribute> attributes = {};
};

struct FieldSpec {
  std::string name;
  std::string descriptor;
  uint16_t flags = 0;
  std::vector<RawAttribute> attributes = {};
};

// Writes class files, good or bad.
class ClassBuilder {
 public:
  uint16_t constant(const Blob& entry);
  uint16_t text(const std::string& text);
  uint16_t class_constant(const std::string& name);
  uint16_t name_and_type(const std::string& name, const std::string& descriptor);
  uint16_t member(Tag tag, const std::string& reference);  // Such as "a/B.size:I".

  std::vector<uint8_t> bytes();
  std::unique_ptr<ClassFile> parse() { return parse_class_file(bytes(), {}); }

  uint16_t version = 61;
  uint16_t minor_version = 0;
  uint16_t flags = AccessFlags::public_;
  std::string name = "Sample";
  std::string super_name = "java/lang/Object";
  std::vector<std::string> interfaces;
  std::vector<FieldSpec> fields;
  std::vector<MethodSpec> methods;
  std::vector<RawAttribute> attributes;

  Blob attribute_table(const std::vector<RawAttribute>& table);

 private:
  Blob pool_;
  uint16_t pool_count_ = 1;
  std::map<std::vector<uint8_t>, uint16_t> indices_;
};

// The body of the method's Code attribute.
Blob assemble(ClassBuilder& builder, const MethodSpec& method);

}  // namespace vm::test
