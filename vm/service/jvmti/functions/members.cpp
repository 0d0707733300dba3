// JVMTI: what a field or a method says of itself.
#include <algorithm>
#include <vector>

#include "classfile/attributes.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

const ConstantPool& newest_pool_of(Klass* holder) { return holder->newest_version().pool(); }

// Of a FieldInfo or a MethodInfo.
template <typename Info>
void give_names(Klass* holder, const Info& info, char** name, char** descriptor, char** generic) {
  if (name != nullptr) *name = new_text(info.name.view());
  if (descriptor != nullptr) *descriptor = new_text(info.descriptor.view());
  if (generic == nullptr) return;
  const Symbol text = generic_signature(newest_pool_of(holder), info.attributes);
  *generic = text ? new_text(text.view()) : nullptr;
}

template <typename Info>
bool is_synthetic_member(Klass* holder, const Info& info) {
  return info.flags.has(AccessFlags::synthetic) || info.attributes.find(newest_pool_of(holder), "Synthetic");
}

void get_field_name(Klass& /*klass*/, const Field& field, char** name, char** descriptor, char** generic) {
  give_names(field.holder, field.newest_info(), name, descriptor, generic);
}

void get_field_holder(Klass& /*klass*/, const Field& field, jclass& holder) { give(holder, field.holder->mirror()); }

void get_field_modifiers(Klass& /*klass*/, const Field& field, jint& modifiers) { modifiers = field.flags.bits; }

void is_field_synthetic(Klass& /*klass*/, const Field& field, jboolean& result) {
  result = is_synthetic_member(field.holder, field.newest_info());
}

void get_method_name(Method& method, char** name, char** descriptor, char** generic) {
  give_names(method.holder(), method.newest_info(), name, descriptor, generic);
}

void get_method_holder(Method& method, jclass& holder) { give(holder, method.holder()->mirror()); }
void get_method_modifiers(Method& method, jint& modifiers) { modifiers = method.flags().bits; }
void is_method_native(Method& method, jboolean& result) { result = method.flags().is_native(); }

void is_method_synthetic(Method& method, jboolean& result) {
  result = is_synthetic_member(method.holder(), method.newest_info());
}

void is_method_obsolete(jmethodID id, jboolean& result) {
  checked_method(id);
  result = is_obsolete_id(id);
}

// The ID of an obsolete body does not say which one it is.
const Code& code_of_id(jmethodID id) {
  const Method& method = checked_method(id);
  require(!method.flags().is_native(), JVMTI_ERROR_NATIVE_METHOD);
  require(!is_obsolete_id(id), JVMTI_ERROR_ABSENT_INFORMATION);
  return method.newest_info().code;
}

void get_max_locals(jmethodID id, jint& count) { count = code_of_id(id).max_locals; }

void get_arguments_size(Method& method, jint& size) {
  require(!method.flags().is_native(), JVMTI_ERROR_NATIVE_METHOD);
  size = static_cast<jint>(method.argument_slots());
}

void get_method_location(jmethodID id, jlocation& start, jlocation& end) {
  end = std::ssize(code_of_id(id).bytes) - 1;
  start = end < 0 ? -1 : 0;
}

void get_method_bytes(jmethodID id, jint& count, unsigned char*& bytes) {
  give_list(code_of_id(id).bytes, count, bytes, [](uint8_t byte, unsigned char& place) { place = byte; });
}

// The rows of all the code's attributes of that name. Nothing if it has none.
std::optional<std::vector<const uint8_t*>> rows_of_tables(jmethodID id, std::string_view name, size_t row_size) {
  std::optional<std::vector<const uint8_t*>> rows;
  code_of_id(id).attributes.for_each(newest_pool_of(checked_method(id).holder()),
                                     [&](std::string_view each, Bytes body) {
                                       if (each != name) return;
                                       if (!rows) rows.emplace();
                                       for (size_t at = 2; at + row_size <= body.size(); at += row_size)
                                         rows->push_back(&body[at]);
                                     });
  return rows;
}

void get_line_table(jmethodID id, jint& count, jvmtiLineNumberEntry*& table) {
  const auto rows = rows_of_tables(id, "LineNumberTable", 4);
  if (!rows || rows->empty()) throw Error{JVMTI_ERROR_ABSENT_INFORMATION};
  give_list(*rows, count, table, [](const uint8_t* row, jvmtiLineNumberEntry& line) {
    line = {load_u2(row), load_u2(row + 2)};
  });
}

// A row is a start, a length, a name, a type and a slot. javac leaves the table out where a method has no variables, so
// a class that has any counts as having them all.
void get_variable_table(jmethodID id, jint& count, jvmtiLocalVariableEntry*& table) {
  constexpr size_t row_size = 10;
  const ClassFile& file = checked_method(id).holder()->newest_version().file();
  const auto rows = rows_of_tables(id, "LocalVariableTable", row_size);
  const auto has_table = [&](const MethodInfo& each) {
    return each.code.attributes.find(file.pool, "LocalVariableTable").has_value();
  };
  require(rows || std::ranges::any_of(file.methods, has_table), JVMTI_ERROR_ABSENT_INFORMATION);
  const auto generic_rows =
      rows_of_tables(id, "LocalVariableTypeTable", row_size).value_or(std::vector<const uint8_t*>());
  const auto text_at = [&](const uint8_t* index) { return new_text(file.pool.text(load_u2(index))); };
  give_list(rows.value_or(std::vector<const uint8_t*>()), count, table,
            [&](const uint8_t* row, jvmtiLocalVariableEntry& variable) {
              const auto generic = std::ranges::find_if(generic_rows, [&](const uint8_t* other) {
                return load_u4(other) == load_u4(row) && load_u2(other + 8) == load_u2(row + 8);
              });
              variable = {load_u2(row),
                          load_u2(row + 2),
                          text_at(row + 4),
                          text_at(row + 6),
                          generic != generic_rows.end() ? text_at(*generic + 6) : nullptr,
                          load_u2(row + 8)};
            });
}

}  // namespace

void add_member_functions(FunctionTable& table) {
  table.GetFieldName = entry<get_field_name, after_start>;
  table.GetFieldDeclaringClass = entry<get_field_holder, after_start>;
  table.GetFieldModifiers = entry<get_field_modifiers, after_start>;
  table.IsFieldSynthetic = entry<is_field_synthetic, after_start, Capability::get_synthetic_attribute>;
  table.GetMethodName = entry<get_method_name, after_start>;
  table.GetMethodDeclaringClass = entry<get_method_holder, after_start>;
  table.GetMethodModifiers = entry<get_method_modifiers, after_start>;
  table.IsMethodNative = entry<is_method_native, after_start>;
  table.IsMethodSynthetic = entry<is_method_synthetic, after_start, Capability::get_synthetic_attribute>;
  table.IsMethodObsolete = entry<is_method_obsolete, after_start>;
  table.GetMaxLocals = entry<get_max_locals, after_start>;
  table.GetArgumentsSize = entry<get_arguments_size, after_start>;
  table.GetMethodLocation = entry<get_method_location, after_start>;
  table.GetBytecodes = entry<get_method_bytes, after_start, Capability::get_bytecodes>;
  table.GetLineNumberTable = entry<get_line_table, after_start, Capability::get_line_numbers>;
  table.GetLocalVariableTable = entry<get_variable_table, when_live, Capability::access_local_variables>;
}

}  // namespace vm::jvmti
