#include "classfile/class_writer.hpp"

#include "bytecode/method_descriptor.hpp"
#include "classfile/access_flags.hpp"

namespace vm {
namespace {

template <typename Number>
void append_words(std::string& bytes, std::initializer_list<Number> words) {
  for (const Number word : words) bytes.append({static_cast<char>(word >> 8), static_cast<char>(word)});
}

// Each family of typed bytecodes has these five, in this order.
Bytecode for_type(Bytecode for_int, BasicType type) {
  const size_t rank = std::string_view("IJFDL").find(descriptor_letter(stack_type_of(type)));
  return static_cast<Bytecode>(static_cast<size_t>(for_int) + rank);
}

}  // namespace

uint16_t PoolWriter::add(Tag tag, std::initializer_list<uint16_t> words, std::string_view tail) {
  std::string entry(1, static_cast<char>(tag));
  append_words(entry, words);
  const auto [known, is_new] = indices_.try_emplace(entry.append(tail), count_);
  if (is_new) {
    bytes_ += entry;
    count_ += tag == Tag::long_ ? 2 : 1;
  }
  return known->second;
}

uint16_t PoolWriter::text(std::string_view text) { return add(Tag::utf8, {static_cast<uint16_t>(text.size())}, text); }

uint16_t PoolWriter::long_number(uint64_t value) {
  const auto word = [&](int shift) { return static_cast<uint16_t>(value >> shift); };
  return add(Tag::long_, {word(48), word(32), word(16), word(0)});
}

uint16_t PoolWriter::member(Tag tag, const NamedMember& member) {
  return add(tag, {class_named(member.holder), add(Tag::name_and_type, {text(member.name), text(member.descriptor)})});
}

void CodeWriter::with_index(Bytecode code, uint16_t index) {
  op(code);
  append_words(bytes_, {index});
}

void CodeWriter::typed(Bytecode for_int, BasicType type, uint32_t local) {
  op(for_type(for_int, type));
  bytes_ += static_cast<char>(local);
}

void CodeWriter::push(int8_t number) {
  op(Bytecode::bipush);
  bytes_ += static_cast<char>(number);
}

void CodeWriter::load_parameters(std::string_view descriptor, uint32_t first_local) {
  MethodDescriptor(descriptor).for_each_parameter([&](std::string_view parameter) {
    load(basic_type_of(parameter[0]), first_local);
    first_local += slots_of(basic_type_of(parameter[0]));
  });
}

void CodeWriter::return_value(BasicType type) {
  op(type == BasicType::void_ ? Bytecode::return_ : for_type(Bytecode::ireturn, type));
}

void CodeWriter::call(Bytecode code, const NamedMember& method) {
  with_index(code, pool_.member(method.is_in_interface ? Tag::interface_method_ref : Tag::method_ref, method));
  if (code == Bytecode::invokeinterface)
    bytes_.append({static_cast<char>(MethodDescriptor(method.descriptor).parameter_slots() + 1), 0});
}

void CodeWriter::return_unless(Bytecode branch, bool result) {
  constexpr uint16_t length_of_all_three = 5;
  with_index(branch, length_of_all_three);
  op(result ? Bytecode::iconst_1 : Bytecode::iconst_0);
  op(Bytecode::ireturn);
}

ClassWriter::ClassWriter(std::string_view name, uint16_t version, const std::vector<std::string_view>& interfaces)
    : version_(version) {
  constexpr uint16_t flags = AccessFlags::final_ | AccessFlags::super | AccessFlags::synthetic;
  append_words(header_, {flags, pool_.class_named(name), pool_.class_named("java/lang/Object")});
  append_words(header_, {interfaces.size()});
  for (const std::string_view interface : interfaces) append_words(header_, {pool_.class_named(interface)});
}

void ClassWriter::add_field(uint16_t flags, std::string_view name, std::string_view descriptor) {
  fields_.count++;
  append_words<uint16_t>(fields_.rows, {flags, pool_.text(name), pool_.text(descriptor), 0});
}

void ClassWriter::add_method(uint16_t flags, std::string_view name, std::string_view descriptor, const CodeWriter& code,
                             uint16_t spare) {
  constexpr size_t rest_of_attribute = 12;
  const size_t size = code.bytes_.size();
  const size_t locals = MethodDescriptor(descriptor).parameter_slots() + 1 + spare;
  methods_.count++;
  append_words<uint16_t>(methods_.rows, {flags, pool_.text(name), pool_.text(descriptor), 1, pool_.text("Code")});
  append_words<size_t>(methods_.rows, {0, size + rest_of_attribute, locals, locals, 0, size});
  methods_.rows += code.bytes_;
  append_words(methods_.rows, {0, 0});  // No handlers, and no attributes.
}

std::vector<uint8_t> ClassWriter::finish() const {
  std::string bytes;
  append_words<uint16_t>(bytes, {0xcafe, 0xbabe, 0, version_, pool_.count_});
  bytes += pool_.bytes_ + header_;
  for (const Table* table : {&fields_, &methods_}) {
    append_words(bytes, {table->count});
    bytes += table->rows;
  }
  append_words(bytes, {0});  // No attributes.
  return {bytes.begin(), bytes.end()};
}

}  // namespace vm
