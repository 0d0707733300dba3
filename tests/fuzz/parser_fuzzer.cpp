// Parses a class, and then reads all that the VM would trust the format checks for.
#include "bytecode/handler_index.hpp"
#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"

namespace vm::test {
namespace {

void read_declaration(const ConstantPool& pool, const Attributes& attributes) {
  generic_signature(pool, attributes);
  has_annotation(pool, attributes, "Ljdk/internal/vm/annotation/Hidden;");
}

void read_method(const ConstantPool& pool, const MethodInfo& method) {
  read_declaration(pool, method.attributes);
  for (const std::string_view type : MethodDescriptor(method.descriptor.view()).parameters()) {
    source_name_of_descriptor(type);
  }
  for (const uint16_t index : declared_exception_indices(pool, method)) pool.class_name(index);
  method_parameters(pool, method);
  const auto middle = static_cast<uint32_t>(method.code.bytes.size() / 2);
  line_number_at(pool, method.code, middle);
  local_variable_at(pool, method.code, 1, middle);
  HandlerIndex(method.code).for_each_at(middle, [&](ExceptionHandler handler) {
    if (handler.catch_type != 0) pool.class_name(handler.catch_type);
  });
}

void read_class(const ClassFile& file) {
  const ConstantPool& pool = file.pool;
  read_declaration(pool, file.attributes);
  source_file(file);
  for (const auto& [inner, outer, name, flags] : inner_classes(file)) pool.class_name(inner);
  enclosing_method(file);
  if (const uint16_t host = nest_host_index(file); host != 0) pool.class_name(host);
  for (const uint16_t index : nest_member_indices(file)) pool.class_name(index);
  permitted_subclass_indices(file);
  for (const auto& component : record_components(file).value_or(std::vector<RecordComponentInfo>())) {
    read_declaration(pool, component.attributes);
  }
  for (const BootstrapMethod& bootstrap : file.bootstrap_methods) pool.method_handle(bootstrap.method_handle_index);
  for (uint16_t index = 1; index < pool.size(); index++) constant_text(pool, index);
  for (const FieldInfo& field : file.fields) {
    read_declaration(pool, field.attributes);
    constant_text(pool, constant_value_index(pool, field));
  }
  for (const MethodInfo& method : file.methods) read_method(pool, method);
}

}  // namespace
}  // namespace vm::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    vm::parse_class_file({data, data + size}, {.trusted = true});
    vm::test::read_class(*vm::parse_class_file({data, data + size}, {.enable_preview = true}));
  } catch (const vm::ClassFileError&) {
    // The right answer to most inputs.
  }
  return 0;
}
