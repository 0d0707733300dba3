#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <atomic>
#include "base/symbol.hpp"
#include "bytecode/instruction.hpp"
#include "bytecode/method_body.hpp"
#include "classfile/access_flags.hpp"
#include "classfile/constant_pool.hpp"

namespace vm {

// An attribute table, left in the file until someone looks.
struct Attributes {
  // The body of the first of that name. An attribute that is newer than its class file is not found.
  std::optional<Bytes> find(const ConstantPool& pool, std::string_view name) const;

  // Calls `visit` with the name and body of each.
  template <typename Visit>
  void for_each(const ConstantPool& pool, Visit visit) const {
    if (table == nullptr) return;
    const uint8_t* next = table + 2;
    for (uint32_t left = load_u2(table); left > 0; left--) {
      const Bytes body(next + 6, load_u4(next + 2));
      visit(pool.text(load_u2(next)), body);
      next += 6 + body.size();
    }
  }

  const uint8_t* table = nullptr;  // At its count; null for none.
};

// The first class file version in which an attribute of that name means something (JVMS table 4.7-B).
uint16_t first_version_with_attribute(std::string_view name);

// The Code attribute.
struct Code : MethodBody {
  Attributes attributes;
};

struct FieldInfo {
  AccessFlags flags;
  Symbol name;
  Symbol descriptor;
  Attributes attributes;
};

struct MethodInfo {
  AccessFlags flags;
  Symbol name;
  Symbol descriptor;
  Attributes attributes;
  Code code;
};

struct BootstrapMethod {
  uint16_t method_handle_index;
  std::vector<uint16_t> arguments;
};

// Why an InnerClasses attribute is ignored: a class lies inside itself or has two different rows, or a row comes twice.
enum class InnerClassesFault : uint8_t { unknown, none, contradiction, repetition };

// A parsed class file. Its views point into `bytes`, which never change. attributes.hpp reads the rest.
struct ClassFile {
  // Declared here, or null. A null descriptor matches any.
  const FieldInfo* find_field(Symbol name, Symbol descriptor) const;
  const MethodInfo* find_method(Symbol name, Symbol descriptor) const;
  void index_members();  // For the parser.

  std::vector<uint8_t> bytes;
  uint16_t minor_version = 0;
  uint16_t major_version = 0;
  ConstantPool pool;
  AccessFlags flags;
  uint16_t this_index = 0;
  Symbol name;
  Symbol super_name;  // Null for java/lang/Object.
  std::vector<Symbol> interfaces;
  std::vector<FieldInfo> fields;
  std::vector<MethodInfo> methods;
  std::vector<BootstrapMethod> bootstrap_methods;
  Attributes attributes;
  // Indices of members, sorted for searching. Empty where there are few.
  std::vector<uint16_t> field_order;
  std::vector<uint16_t> method_order;
  mutable std::atomic<InnerClassesFault> inner_classes_fault = InnerClassesFault::unknown;  // Found on first use.
};

// A class file that cannot be used. The loader turns it into the Java error named.
class ClassFileError : public std::runtime_error {
 public:
  ClassFileError(const char* java_class, const std::string& message)
      : runtime_error(message), java_class_(java_class) {}
  const char* java_class() const { return java_class_; }  // Such as "java/lang/ClassFormatError".

 private:
  const char* java_class_;
};

struct ParseOptions {
  std::string_view name_for_errors = {};  // The name asked for, if any.
  uint16_t newest_version = 61;
  bool enable_preview = false;
  bool trusted = false;            // From the JDK: skip the format checks that cost time.
  bool has_lasting_names = false;  // Its names are never freed, which makes them quicker to intern.
};

// Applies the format checks of JVMS 4.8. Throws ClassFileError.
std::unique_ptr<ClassFile> parse_class_file(std::vector<uint8_t> bytes, const ParseOptions& options);

}  // namespace vm
