#include <algorithm>
#include <array>
#include <utility>

#include "classfile/byte_reader.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/format_checks.hpp"

namespace vm {
namespace {

enum Place : uint8_t {
  on_class = 1,
  on_field = 2,
  on_static_field = 4,
  on_method = 8,
  on_code = 16,
  on_component = 32
};
constexpr uint8_t on_declaration = on_class | on_field | on_method;

// One attribute under inspection. Its checker reads all of `in`.
struct Attribute {
  uint16_t index(Tag tag, const char* role) { return expect_tag(file.pool, in.u2(), tag, role); }
  uint16_t optional_index(Tag tag, const char* role) {
    const uint16_t found = in.u2();
    return found == 0 ? 0 : expect_tag(file.pool, found, tag, role);
  }
  std::string_view text(const char* role) { return file.pool.text(index(Tag::utf8, role)); }

  const ClassFile& file;
  ByteReader in;
  const FieldInfo* field;  // If it is on one.
  const Code* code;        // Likewise.
};

void check_table(const ClassFile& file, Attributes table, uint8_t place, const FieldInfo* field = nullptr,
                 const Code* code = nullptr);

template <typename T>
bool has_duplicate(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  return std::adjacent_find(items.begin(), items.end()) != items.end();
}

void empty(Attribute& /*attribute*/) {}
void anything(Attribute& attribute) { attribute.in.take(attribute.in.remaining()); }
void one_text(Attribute& attribute) { attribute.text("a signature or file name"); }
void one_class(Attribute& attribute) { attribute.index(Tag::class_, "a class that an attribute names"); }
void parameters(Attribute& attribute) { attribute.in.take(size_t{4} * attribute.in.u1()); }

void classes(Attribute& attribute) {
  for (uint32_t left = attribute.in.u2(); left > 0; left--) one_class(attribute);
}

void constant_value(Attribute& attribute) {
  const std::string_view descriptor = attribute.field->descriptor.view();
  Tag tag = Tag::integer;
  switch (basic_type_of(descriptor[0])) {
    case BasicType::long_: tag = Tag::long_; break;
    case BasicType::float_: tag = Tag::float_; break;
    case BasicType::double_: tag = Tag::double_; break;
    case BasicType::reference:
      if (descriptor != "Ljava/lang/String;") malformed("a field of type {} cannot have a ConstantValue", descriptor);
      tag = Tag::string;
      break;
    default: break;
  }
  attribute.index(tag, "a field's ConstantValue");
}

void line_numbers(Attribute& attribute) {
  for (uint32_t left = attribute.in.u2(); left > 0; left--) {
    const uint16_t bci = attribute.in.u2();
    const uint16_t line = attribute.in.u2();
    if (bci >= attribute.code->bytes.size()) malformed("line {} starts at {}, beyond the code", line, bci);
  }
}

template <bool has_descriptors>
void local_variables(Attribute& attribute) {
  const Code& code = *attribute.code;
  for (uint32_t left = attribute.in.u2(); left > 0; left--) {
    const uint32_t start = attribute.in.u2();
    const uint32_t end = start + attribute.in.u2();
    const std::string_view name = attribute.text("a local variable's name");
    const std::string_view type = attribute.text("a local variable's type");
    const uint32_t last_slot = attribute.in.u2() + (has_descriptors && (type == "J" || type == "D") ? 1 : 0);
    if (!is_legal_field_name(name)) malformed("\"{}\" is not a variable name", name);
    if (has_descriptors && !is_legal_field_descriptor(type)) malformed("\"{}\" is not a field descriptor", type);
    if (start >= code.bytes.size() || end > code.bytes.size()) malformed("variable {} lives beyond the code", name);
    if (last_slot >= code.max_locals) malformed("variable {} lies beyond max_locals", name);
  }
}

void inner_classes(Attribute& attribute) {
  const uint16_t version = attribute.file.major_version;
  std::vector<std::array<uint16_t, 4>> rows(attribute.in.u2());
  for (auto& row : rows) {
    const uint16_t inner = attribute.index(Tag::class_, "an inner class");
    const uint16_t outer = attribute.optional_index(Tag::class_, "an outer class");
    const uint16_t name = attribute.optional_index(Tag::utf8, "an inner class's name");
    const AccessFlags flags = effective_class_flags(attribute.in.u2(), version, true);
    if (inner == outer) malformed("{} is its own outer class", attribute.file.pool.string(inner));
    if (outer != 0 && attribute.file.pool.string(outer).starts_with('[')) malformed("an outer class is an array");
    check_class_flags(flags, version);
    row = {inner, outer, name, flags.bits};
  }
  if (version < 49) return anything(attribute);
  if (has_duplicate(rows) && repeats_inner_class(attribute.file)) malformed("InnerClasses has the same entry twice");
}

void enclosing_method(Attribute& attribute) {
  attribute.index(Tag::class_, "the enclosing class");
  attribute.optional_index(Tag::name_and_type, "the enclosing method");
}

void bootstrap_methods(Attribute& attribute) {
  for (uint32_t left = attribute.in.u2(); left > 0; left--) {
    attribute.index(Tag::method_handle, "a bootstrap method");
    for (uint32_t arguments = attribute.in.u2(); arguments > 0; arguments--) {
      const uint16_t index = attribute.in.u2();
      if (!attribute.file.pool.is_loadable(index)) malformed("constant {} cannot be a bootstrap argument", index);
    }
  }
}

void nest_host(Attribute& attribute) {
  const ClassFile& file = attribute.file;
  if (file.attributes.find(file.pool, "NestMembers")) malformed("it has both NestHost and NestMembers");
  one_class(attribute);
}

void permitted_subclasses(Attribute& attribute) {
  if (attribute.file.flags.is_final()) malformed("a final class cannot have PermittedSubclasses");
  classes(attribute);
}

void record(Attribute& attribute) {
  for (uint32_t left = attribute.in.u2(); left > 0; left--) {
    const std::string_view name = attribute.text("a record component's name");
    const std::string_view descriptor = attribute.text("a record component's descriptor");
    if (!is_legal_field_name(name)) malformed("\"{}\" is not a component name", name);
    if (!is_legal_field_descriptor(descriptor)) malformed("\"{}\" is not a field descriptor", descriptor);
    const Attributes nested{attribute.in.position()};
    for (uint32_t count = attribute.in.u2(); count > 0; count--) {
      attribute.text("an attribute's name");
      attribute.in.take(attribute.in.u4());
    }
    check_table(attribute.file, nested, on_component);
  }
}

struct Rule {
  std::string_view name;
  uint8_t places;  // Elsewhere the name means nothing.
  bool may_repeat;
  void (*check)(Attribute&);
};

// clang-format off
constexpr Rule rules[] = {
  {"Code",                                 on_method,                     false, anything},
  {"LineNumberTable",                      on_code,                       true,  line_numbers},
  {"LocalVariableTable",                   on_code,                       true,  local_variables<true>},
  {"LocalVariableTypeTable",               on_code,                       true,  local_variables<false>},
  {"StackMapTable",                        on_code,                       false, anything},
  {"Signature",                            on_declaration | on_component, false, one_text},
  {"Exceptions",                           on_method,                     true,  classes},
  {"ConstantValue",                        on_static_field,               false, constant_value},
  {"MethodParameters",                     on_method,                     false, parameters},
  {"SourceFile",                           on_class,                      false, one_text},
  {"SourceDebugExtension",                 on_class,                      false, anything},
  {"InnerClasses",                         on_class,                      false, inner_classes},
  {"EnclosingMethod",                      on_class,                      false, enclosing_method},
  {"BootstrapMethods",                     on_class,                      false, bootstrap_methods},
  {"NestHost",                             on_class,                      false, nest_host},
  {"NestMembers",                          on_class,                      false, classes},
  {"PermittedSubclasses",                  on_class,                      false, permitted_subclasses},
  {"Record",                               on_class,                      false, record},
  {"Synthetic",                            on_declaration,                true,  empty},
  {"Deprecated",                           on_declaration,                true,  empty},
  {"AnnotationDefault",                    on_method,                     false, anything},
  {"RuntimeVisibleAnnotations",            on_declaration | on_component, false, anything},
  {"RuntimeInvisibleAnnotations",          on_declaration | on_component, false, anything},
  {"RuntimeVisibleTypeAnnotations",        on_declaration | on_component, false, anything},
  {"RuntimeInvisibleTypeAnnotations",      on_declaration | on_component, false, anything},
  {"RuntimeVisibleParameterAnnotations",   on_method,                     false, anything},
  {"RuntimeInvisibleParameterAnnotations", on_method,                     false, anything},
};
// clang-format on

void check_table(const ClassFile& file, Attributes table, uint8_t place, const FieldInfo* field, const Code* code) {
  std::array<bool, std::size(rules)> seen{};
  table.for_each(file.pool, [&](std::string_view name, Bytes body) {
    const Rule* rule = std::find_if(std::begin(rules), std::end(rules), [&](const Rule& r) { return r.name == name; });
    if (rule == std::end(rules) || (rule->places & place) == 0) return;
    if (file.major_version < first_version_with_attribute(name)) return;
    if (std::exchange(seen[rule - rules], true) && !rule->may_repeat) malformed("the {} attribute is repeated", name);
    Attribute attribute{file, ByteReader(body), field, code};
    try {
      rule->check(attribute);
    } catch (const ByteReader::Overrun&) {
      malformed("the {} attribute is too short for its contents", name);
    }
    if (attribute.in.remaining() != 0) malformed("the {} attribute is longer than its contents", name);
  });
}

// A variable is known by its range, name and slot. Each is declared once, and only a declared one has a generic type.
void check_variables_agree(const ConstantPool& pool, const Code& code) {
  std::vector<uint64_t> declared;
  std::vector<uint64_t> generic;
  code.attributes.for_each(pool, [&](std::string_view name, Bytes body) {
    if (name != "LocalVariableTable" && name != "LocalVariableTypeTable") return;
    std::vector<uint64_t>& keys = name == "LocalVariableTable" ? declared : generic;
    keys.reserve(body.size() / 10);
    for (size_t at = 2; at < body.size(); at += 10) {
      keys.push_back(uint64_t{load_u4(&body[at])} << 32 | uint64_t{load_u2(&body[at + 4])} << 16 |
                     load_u2(&body[at + 8]));
    }
  });
  if (declared.empty()) return;
  if (has_duplicate(declared) || has_duplicate(generic)) malformed("a local variable is listed twice");
  if (!std::includes(declared.begin(), declared.end(), generic.begin(), generic.end())) {
    malformed("LocalVariableTypeTable lists a variable that LocalVariableTable does not");
  }
}

void check_bootstrap_indices(const ClassFile& file) {
  const ConstantPool& pool = file.pool;
  const std::optional<Bytes> table = file.attributes.find(pool, "BootstrapMethods");
  const uint16_t count = table ? load_u2(table->data()) : 0;
  for (uint16_t index = 1; index < pool.size(); index++) {
    const bool is_dynamic = pool.tag(index) == Tag::dynamic || pool.tag(index) == Tag::invoke_dynamic;
    if (is_dynamic && pool.bootstrap_index(index) >= count) {
      malformed("constant {} needs bootstrap method {}, but there are {}", index, pool.bootstrap_index(index), count);
    }
  }
}

template <typename Member, typename Check>
void check_each(const std::vector<Member>& members, const char* kind, Check check) {
  for (const Member& member : members) {
    try {
      check(member);
    } catch (const Malformed& error) {
      malformed("in {} {}, {}", kind, member.name.view(), error.problem);
    }
  }
}

}  // namespace

void check_attributes(const ClassFile& file) {
  check_each(file.fields, "field", [&](const FieldInfo& field) {
    check_table(file, field.attributes, on_field | (field.flags.is_static() ? on_static_field : 0), &field);
  });
  check_each(file.methods, "method", [&](const MethodInfo& method) {
    check_table(file, method.attributes, on_method);
    check_table(file, method.code.attributes, on_code, nullptr, &method.code);
    if (file.major_version >= 49) check_variables_agree(file.pool, method.code);
  });
  check_table(file, file.attributes, on_class);
  check_bootstrap_indices(file);
}

}  // namespace vm
