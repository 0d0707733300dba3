#include <utility>

#include "classfile/byte_reader.hpp"
#include "classfile/class_file.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/format_checks.hpp"
#include "classfile/instruction_text.hpp"

namespace vm {

// Finds the parts of a class file. It never reads out of bounds, even in a trusted file.
class ClassFileParser {
 public:
  ClassFileParser(ClassFile& file, const ParseOptions& options)
      : file_(file), pool_(file.pool), options_(options), in_(file.bytes) {}

  void parse() {
    try {
      parse_version();
      parse_pool();
      if (!options_.trusted) check_constant_pool(pool_);
      parse_header();
      if (options_.has_lasting_names) intern_member_names();
      file_.fields.resize(in_.u2());
      for (FieldInfo& field : file_.fields) parse_field(field);
      file_.methods.resize(in_.u2());
      for (MethodInfo& method : file_.methods) parse_method(method);
      file_.attributes = parse_attributes(in_);
      if (in_.remaining() != 0) malformed("{} more bytes follow the end of the class", in_.remaining());
      if (!options_.trusted) {
        check_declarations(file_);
        check_attributes(file_);
      }
      parse_bootstrap_methods();
      file_.index_members();
    } catch (const ByteReader::Overrun&) {
      reject("java/lang/ClassFormatError", vm::format("is truncated: it ends after {} bytes", file_.bytes.size()));
    } catch (const Malformed& error) {
      reject("java/lang/ClassFormatError", "is malformed: " + escaped(error.problem));
    }
  }

 private:
  static constexpr uint32_t magic = 0xcafebabe;
  static constexpr uint16_t preview_minor = 0xffff;
  static constexpr uint16_t oldest_version = 45;

  [[noreturn]] void reject(const char* java_class, const std::string& predicate) const {
    std::string_view name = options_.name_for_errors;
    if (name.empty() && file_.name) name = file_.name.view();
    throw ClassFileError(java_class, name.empty() ? "The class file " + predicate
                                                  : vm::format("The class file of {} {}", escaped(name), predicate));
  }

  void parse_version() {
    if (const uint32_t found = in_.u4(); found != magic) {
      malformed("it starts with {:08x}, and a class file starts with {:08x}", found, magic);
    }
    const uint16_t minor = file_.minor_version = in_.u2();
    const uint16_t major = file_.major_version = in_.u2();
    const uint16_t newest = options_.newest_version;
    const auto unsupported = [&](const std::string& reason) {
      reject("java/lang/UnsupportedClassVersionError", vm::format("has version {}.{}{}", major, minor, reason));
    };
    const auto release = [](int version) { return version - oldest_version + 1; };
    if (major < oldest_version) unsupported(", which is older than any Java");
    if (major > newest) {
      unsupported(vm::format(" (Java {}), but the JDK in use is {}; use a newer JDK, or compile with --release {}",
                             release(major), release(newest), release(newest)));
    }
    if (major < 56 || minor == 0) return;
    if (minor != preview_minor) unsupported(", but since Java 12 the minor version is 0 or 65535");
    if (major != newest) unsupported(vm::format(": it needs the preview features of Java {}", release(major)));
    if (!options_.enable_preview) unsupported(": it uses preview features; pass --enable-preview");
  }

  void parse_pool() {
    const uint32_t count = in_.u2();
    if (count == 0) malformed("the constant pool's count is 0");
    pool_.bytes_ = file_.bytes.data();
    pool_.has_lasting_names_ = options_.has_lasting_names;
    pool_.offsets_.resize(count);
    pool_.symbols_.resize(count);
    ByteReader in = in_;  // A local copy stays in registers.
    for (uint32_t index = 1; index < count; index++) {
      pool_.offsets_[index] = static_cast<uint32_t>(in.position() - pool_.bytes_);
      const uint8_t tag = in.u1();
      if (Tag{tag} == Tag::utf8) {
        in.take(in.u2());
        continue;
      }
      static constexpr uint8_t body_sizes[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
      const uint32_t size = tag < std::size(body_sizes) ? body_sizes[tag] : 0;
      if (size == 0) malformed("constant {} has the unknown tag {}", index, tag);
      in.take(size);
      has_module_constant_ |= Tag{tag} >= Tag::module;
      if (size == 8 && ++index == count) malformed("the last constant is a long or double, which takes two places");
    }
    pool_.end_ = in.position();
    in_ = in;
  }

  void parse_header() {
    file_.flags = effective_class_flags(in_.u2(), file_.major_version, false);
    if (file_.flags.has(AccessFlags::module)) reject("java/lang/NoClassDefFoundError", "holds a module, not a class");
    if (has_module_constant_) malformed("only module-info may have Module and Package constants");
    file_.this_index = in_.u2();
    file_.name = class_name(file_.this_index, "this_class");
    if (const uint16_t index = in_.u2(); index != 0) file_.super_name = class_name(index, "the superclass");
    file_.interfaces.resize(in_.u2());
    for (Symbol& name : file_.interfaces) name = class_name(in_.u2(), "a superinterface");
  }

  // A trusted pool's links have not been checked.
  Symbol class_name(uint16_t index, const char* role) const {
    return pool_.symbol(
        expect_tag(pool_, pool_.first_word(expect_tag(pool_, index, Tag::class_, role)), Tag::utf8, role));
  }

  // All at once, ahead of the members themselves.
  void intern_member_names() {
    std::vector<uint16_t> indices;
    std::vector<std::string_view> texts;
    ByteReader in = in_;
    for ([[maybe_unused]] const char* kind : {"fields", "methods"}) {
      const uint32_t count = in.u2();
      indices.reserve(indices.size() + size_t{2} * count);
      texts.reserve(indices.capacity());
      for (uint32_t i = 0; i < count; i++) {
        in.u2();
        for (const char* role : {"a member's name", "a member's descriptor"})
          texts.push_back(pool_.text(indices.emplace_back(expect_tag(pool_, in.u2(), Tag::utf8, role))));
        for (uint32_t left = in.u2(); left > 0; left--) in.take(load_u4(in.take(6).data() + 2));
      }
    }
    const std::vector<Symbol> symbols = Symbol::of_each(texts);
    for (size_t i = 0; i < indices.size(); i++) pool_.symbols_[indices[i]] = symbols[i];
  }

  Symbol parse_symbol(const char* role) { return pool_.symbol(expect_tag(pool_, in_.u2(), Tag::utf8, role)); }

  void parse_field(FieldInfo& field) {
    constexpr uint16_t known_flags = 0x50df;
    field.flags.bits = in_.u2() & known_flags;
    field.name = parse_symbol("a field's name");
    field.descriptor = parse_symbol("a field's descriptor");
    field.attributes = parse_attributes(in_);
  }

  void parse_method(MethodInfo& method) {
    constexpr uint16_t known_flags = 0x1dff;
    method.flags.bits = in_.u2() & known_flags;
    method.name = parse_symbol("a method's name");
    method.descriptor = parse_symbol("a method's descriptor");
    if (method.name == "<clinit>"_symbol) {
      if (file_.major_version < 51) method.flags.bits = AccessFlags::static_;
      method.flags.bits &= AccessFlags::static_ | (file_.major_version <= 60 ? AccessFlags::strict : 0);
    }
    method.attributes = parse_attributes(in_);
    method.attributes.for_each(pool_, [&](std::string_view name, Bytes body) {
      if (name == "Code") parse_code(method, body);
    });
  }

  void parse_code(MethodInfo& method, Bytes body) const {
    Code& code = method.code;
    ByteReader in(body);
    try {
      code.max_stack = in.u2();
      code.max_locals = in.u2();
      code.bytes = in.take(in.u4());
      code.handler_count = in.u2();
      in.take(size_t{8} * code.handler_count);
      code.attributes = parse_attributes(in);
      if (in.remaining() == 0) return;
    } catch (const ByteReader::Overrun&) {
      malformed("the Code attribute of {} is too short for its contents", method.name.view());
    }
    malformed("the Code attribute of {} is longer than its contents", method.name.view());
  }

  Attributes parse_attributes(ByteReader& in) const {
    const Attributes attributes{in.position()};
    for (uint32_t left = in.u2(); left > 0; left--) {
      const uint16_t name = in.u2();
      if (pool_.tag(name) != Tag::utf8) expect_tag(pool_, name, Tag::utf8, "an attribute's name");
      in.take(in.u4());
    }
    return attributes;
  }

  void parse_bootstrap_methods() {
    const std::optional<Bytes> body = file_.attributes.find(pool_, "BootstrapMethods");
    if (!body) return;
    ByteReader in(*body);
    file_.bootstrap_methods.resize(in.u2());
    for (BootstrapMethod& method : file_.bootstrap_methods) {
      method.method_handle_index = in.u2();
      method.arguments.resize(in.u2());
      for (uint16_t& argument : method.arguments) argument = in.u2();
    }
  }

  ClassFile& file_;
  ConstantPool& pool_;
  const ParseOptions& options_;
  ByteReader in_;
  bool has_module_constant_ = false;
};

std::unique_ptr<ClassFile> parse_class_file(std::vector<uint8_t> bytes, const ParseOptions& options) {
  auto file = std::make_unique<ClassFile>();
  file->bytes = std::move(bytes);
  ClassFileParser(*file, options).parse();
  return file;
}

}  // namespace vm
