#include <algorithm>
#include <bit>

#include "classfile/descriptor.hpp"
#include "classfile/format_checks.hpp"

namespace vm {
namespace {

const char* tag_name(Tag tag) {
  static constexpr const char* names[] = {"no",
                                          "a Utf8",
                                          "",
                                          "an Integer",
                                          "a Float",
                                          "a Long",
                                          "a Double",
                                          "a Class",
                                          "a String",
                                          "a Fieldref",
                                          "a Methodref",
                                          "an InterfaceMethodref",
                                          "a NameAndType",
                                          "",
                                          "",
                                          "a MethodHandle",
                                          "a MethodType",
                                          "a Dynamic",
                                          "an InvokeDynamic",
                                          "a Module",
                                          "a Package"};
  return names[static_cast<int>(tag)];
}

// Compilers before Java 1.4 could spend more bytes on a character than it needs.
bool is_modified_utf8(std::string_view text, bool allow_overlong) {
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i++]);
    if (lead - 1U < 0x7f) continue;
    const size_t length = std::countl_one(lead);
    if (length < 2 || length > 3 || text.size() - i < length - 1) return false;
    uint32_t unit = lead & (0x7fU >> length);
    for (const size_t end = i + length - 1; i < end; i++) {
      if ((text[i] & 0xc0) != 0x80) return false;
      unit = unit << 6 | (text[i] & 0x3f);
    }
    const bool is_shortest = length == 2 ? unit == 0 || unit >= 0x80 : unit >= 0x800;
    if (!is_shortest && !allow_overlong) return false;
  }
  return true;
}

uint16_t first_version_with(Tag tag) {
  if (tag >= Tag::module) return 53;
  if (tag == Tag::dynamic) return 55;
  return tag >= Tag::method_handle ? 51 : 45;
}

void check_method_handle_link(const ConstantPool& pool, uint16_t index) {
  const auto [kind, member] = pool.method_handle(index);
  if (kind < 1 || kind > 9) malformed("constant {} is a method handle of the unknown kind {}", index, kind);
  const bool may_be_of_interface = (kind == 6 || kind == 7) && pool.major_version() >= 52;
  Tag wanted = kind <= 4 ? Tag::field_ref : Tag::method_ref;
  if (kind == 9 || (may_be_of_interface && pool.tag(member) == Tag::interface_method_ref)) {
    wanted = Tag::interface_method_ref;
  }
  expect_tag(pool, member, wanted, "a method handle's member");
}

// That each index in an entry leads to the right kind of entry.
void check_links(const ConstantPool& pool, uint16_t index) {
  const Tag tag = pool.tag(index);
  if (pool.major_version() < first_version_with(tag)) {
    malformed("{} constant needs class file version {}", tag_name(tag), first_version_with(tag));
  }
  switch (tag) {
    case Tag::utf8:
      if (!is_modified_utf8(pool.text(index), pool.major_version() <= 47)) {
        malformed("constant {} is not modified UTF-8", index);
      }
      break;
    case Tag::class_:
    case Tag::string:
    case Tag::method_type: expect_tag(pool, pool.first_word(index), Tag::utf8, "a constant's text"); break;
    case Tag::name_and_type:
      expect_tag(pool, pool.first_word(index), Tag::utf8, "a member's name");
      expect_tag(pool, pool.second_word(index), Tag::utf8, "a member's descriptor");
      break;
    case Tag::field_ref:
    case Tag::method_ref:
    case Tag::interface_method_ref:
      expect_tag(pool, pool.first_word(index), Tag::class_, "a member's class");
      [[fallthrough]];
    case Tag::dynamic:
    case Tag::invoke_dynamic:
      expect_tag(pool, pool.second_word(index), Tag::name_and_type, "a constant's name and type");
      break;
    case Tag::method_handle: check_method_handle_link(pool, index); break;
    default: break;
  }
}

void check_name_and_type(std::string_view name, std::string_view descriptor, uint16_t major_version) {
  if (!descriptor.starts_with('(')) {
    if (!is_legal_field_name(name)) malformed("\"{}\" is not a field name", name);
    if (!is_legal_field_descriptor(descriptor)) malformed("\"{}\" is not a field descriptor", descriptor);
    return;
  }
  if (!is_legal_method_name(name)) malformed("\"{}\" is not a method name", name);
  if (!is_legal_method_descriptor(descriptor)) malformed("\"{}\" is not a method descriptor", descriptor);
  if (name[0] != '<') return;
  if (!descriptor.ends_with(")V")) malformed("{}{} must return void", name, descriptor);
  if (name == "<clinit>" && major_version >= 51 && descriptor != "()V") malformed("<clinit> cannot have parameters");
}

// That the names and descriptors an entry leads to suit it. Reads text in place, to intern nothing.
void check_texts(const ConstantPool& pool, uint16_t index) {
  const auto first_text = [&](uint16_t entry) { return pool.text(pool.first_word(entry)); };
  const auto second_text = [&](uint16_t entry) { return pool.text(pool.second_word(entry)); };
  switch (const Tag tag = pool.tag(index)) {
    case Tag::class_:
      if (!is_legal_class_name(first_text(index))) malformed("\"{}\" is not a class name", first_text(index));
      break;
    case Tag::method_type:
      if (!is_legal_method_descriptor(first_text(index))) {
        malformed("\"{}\" is not a method descriptor", first_text(index));
      }
      break;
    case Tag::name_and_type: check_name_and_type(first_text(index), second_text(index), pool.major_version()); break;
    case Tag::field_ref:
    case Tag::dynamic:
    case Tag::method_ref:
    case Tag::interface_method_ref:
    case Tag::invoke_dynamic: {
      const uint16_t member = pool.second_word(index);
      if (second_text(member).starts_with('(') == (tag == Tag::field_ref || tag == Tag::dynamic)) {
        malformed("{} constant cannot have the descriptor \"{}\"", tag_name(tag), second_text(member));
      }
      if (tag == Tag::method_ref && first_text(member) == "<clinit>") malformed("a Methodref cannot name <clinit>");
      break;
    }
    case Tag::method_handle: {
      const auto [kind, member] = pool.method_handle(index);
      const std::string_view name = first_text(pool.second_word(member));
      if (kind >= 5 && kind <= 8 && (kind == 8) != (name == "<init>")) {
        malformed("a method handle of kind {} cannot name {}", kind, name);
      }
      break;
    }
    default: break;
  }
}

}  // namespace

uint16_t expect_tag(const ConstantPool& pool, uint16_t index, Tag tag, const char* role) {
  if (pool.tag(index) != tag) {
    malformed("{} must be {} constant, but index {} holds {} constant", role, tag_name(tag), index,
              tag_name(pool.tag(index)));
  }
  return index;
}

void check_constant_pool(const ConstantPool& pool) {
  for (uint16_t index = 1; index < pool.size(); index++) check_links(pool, index);
  for (uint16_t index = 1; index < pool.size(); index++) check_texts(pool, index);
}

}  // namespace vm
