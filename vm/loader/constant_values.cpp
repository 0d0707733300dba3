#include "loader/constant_values.hpp"

#include "classfile/attributes.hpp"
#include "runtime/boxing.hpp"
#include "runtime/strings.hpp"

namespace vm {

void set_constant_values(Klass* klass, Statics which) {
  const ConstantPool& pool = klass->file().pool;
  for (const Field& field : klass->fields()) {
    const uint16_t index = field.is_injected() ? 0 : constant_value_index(pool, *field.info);
    if (index == 0 || (which == Statics::final_ones && !field.flags.is_final())) continue;
    const HandleScope scope;
    const Value value =
        field.type == BasicType::reference ? Value(intern_string(pool.string(index))) : pool.bits(index);
    store_value(klass->mirror(), field.offset, field.type, value);
  }
}

}  // namespace vm
