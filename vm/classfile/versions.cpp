#include "classfile/versions.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "classfile/attributes.hpp"

namespace vm {
namespace {

// The order of a nest's members and of permitted subclasses means nothing. That of a record's components does.
std::vector<std::vector<std::string_view>> fixed_attributes_of(const ClassFile& file) {
  const auto sorted_names = [&](const std::vector<uint16_t>& indices) {
    std::vector<std::string_view> names;
    for (const uint16_t index : indices) names.push_back(index != 0 ? file.pool.class_name(index).view() : "");
    std::ranges::sort(names);
    return names;
  };
  std::vector<std::string_view> record;
  if (const auto components = record_components(file)) {
    record.emplace_back("Record");
    for (const RecordComponentInfo& each : *components)
      record.insert(record.end(), {each.name.view(), each.descriptor.view()});
  }
  return {sorted_names({nest_host_index(file)}), sorted_names(nest_member_indices(file)),
          sorted_names(permitted_subclass_indices(file).value_or(std::vector<uint16_t>())), record};
}

bool is_same_field(const FieldInfo& left, const FieldInfo& right) {
  return left.name == right.name && left.descriptor == right.descriptor && left.flags.bits == right.flags.bits;
}

class PoolPair {
 public:
  PoolPair(const ClassFile& old_file, const ClassFile& new_file) : old_(old_file), new_(new_file) {}

  bool is_same(uint16_t old_index, uint16_t new_index, int depth = 0) const {
    constexpr int deepest = 16;  // Dynamic constants can be each other's arguments.
    const Tag tag = old_.pool.tag(old_index);
    if (tag != new_.pool.tag(new_index) || depth > deepest) return false;
    const auto has_same_first = [&] {
      return is_same(old_.pool.first_word(old_index), new_.pool.first_word(new_index));
    };
    const auto has_same_second = [&] {
      return is_same(old_.pool.second_word(old_index), new_.pool.second_word(new_index));
    };
    switch (tag) {
      case Tag::unusable: return true;
      case Tag::utf8: return old_.pool.text(old_index) == new_.pool.text(new_index);
      case Tag::integer:
      case Tag::float_:
      case Tag::long_:
      case Tag::double_: return old_.pool.bits(old_index) == new_.pool.bits(new_index);
      case Tag::field_ref:
      case Tag::method_ref:
      case Tag::interface_method_ref:
      case Tag::name_and_type: return has_same_first() && has_same_second();
      case Tag::method_handle: {
        const MethodHandleRef before = old_.pool.method_handle(old_index);
        const MethodHandleRef after = new_.pool.method_handle(new_index);
        return before.kind == after.kind && is_same(before.member_index, after.member_index);
      }
      case Tag::dynamic:
      case Tag::invoke_dynamic: {
        const BootstrapMethod& before = old_.bootstrap_methods[old_.pool.bootstrap_index(old_index)];
        const BootstrapMethod& after = new_.bootstrap_methods[new_.pool.bootstrap_index(new_index)];
        return has_same_second() && is_same(before.method_handle_index, after.method_handle_index) &&
               std::ranges::equal(before.arguments, after.arguments,
                                  [&](uint16_t left, uint16_t right) { return is_same(left, right, depth + 1); });
      }
      default: return has_same_first();
    }
  }

 private:
  const ClassFile& old_;
  const ClassFile& new_;
};

// How many bytes of the instruction, after its opcode, are an index in the pool.
uint32_t index_length_of(Instruction instruction) {
  const BytecodeInfo& row = instruction.info();
  const bool names_class = row.kind == BytecodeKind::new_object || row.kind == BytecodeKind::type_test ||
                           (row.kind == BytecodeKind::new_array && instruction.code() != Bytecode::newarray);
  if (instruction.code() == Bytecode::ldc) return 1;
  return names_class || row.is_pool_constant() || row.is_field_access() || row.is_invoke() ? 2 : 0;
}

std::vector<uint8_t> line_tables_of(const ConstantPool& pool, const Code& code) {
  std::vector<uint8_t> rows;
  code.attributes.for_each(pool, [&](std::string_view name, Bytes body) {
    if (name == "LineNumberTable") rows.insert(rows.end(), body.begin() + 2, body.end());
  });
  return rows;
}

}  // namespace

ShapeChange shape_change_between(const ClassFile& old_file, const ClassFile& new_file) {
  if (old_file.name != new_file.name) return ShapeChange::name;
  if (old_file.super_name != new_file.super_name || old_file.interfaces != new_file.interfaces)
    return ShapeChange::supertypes;
  if (old_file.flags.bits != new_file.flags.bits) return ShapeChange::class_flags;
  if (fixed_attributes_of(old_file) != fixed_attributes_of(new_file)) return ShapeChange::class_attribute;
  if (!std::ranges::equal(old_file.fields, new_file.fields, is_same_field)) return ShapeChange::fields;
  for (const MethodInfo& method : new_file.methods) {
    const MethodInfo* before = old_file.find_method(method.name, method.descriptor);
    if (before == nullptr) return ShapeChange::method_added;
    if (before->flags.bits != method.flags.bits) return ShapeChange::method_flags;
  }
  return old_file.methods.size() != new_file.methods.size() ? ShapeChange::method_deleted : ShapeChange::none;
}

bool is_same_code(const ClassFile& old_file, const Code& old_code, const ClassFile& new_file, const Code& new_code) {
  if (old_code.bytes.empty() && new_code.bytes.empty()) return true;
  if (old_code.bytes.size() != new_code.bytes.size() || old_code.max_locals != new_code.max_locals ||
      old_code.handler_count != new_code.handler_count || source_file(old_file) != source_file(new_file) ||
      line_tables_of(old_file.pool, old_code) != line_tables_of(new_file.pool, new_code)) {
    return false;
  }
  const PoolPair pools(old_file, new_file);
  for (size_t i = 0; i < old_code.handler_count; i++) {
    const ExceptionHandler before = old_code.handler(i);
    const ExceptionHandler after = new_code.handler(i);
    if (before.start != after.start || before.end != after.end || before.handler != after.handler ||
        !pools.is_same(before.catch_type, after.catch_type)) {
      return false;
    }
  }
  for (const Instruction before : old_code.instructions()) {
    const uint32_t bci = before.bci();
    const uint32_t skipped = 1 + index_length_of(before);
    const auto rest_of = [&](const Code& code) { return code.bytes.subspan(bci + skipped, before.length() - skipped); };
    if (old_code.bytes[bci] != new_code.bytes[bci] || !std::ranges::equal(rest_of(old_code), rest_of(new_code)))
      return false;
    if (skipped != 1 && !pools.is_same(before.pool_index(), new_code.at(bci).pool_index())) return false;
  }
  return true;
}

}  // namespace vm
