#include "loader/modifiers.hpp"

namespace vm {

std::optional<InnerClass> own_inner_class_row(const Klass* klass) {
  if (!klass->has_file()) return std::nullopt;
  const ConstantPool& pool = klass->file().pool;
  for (const InnerClass& row : inner_classes(klass->file())) {
    // An InnerClasses row cannot name a hidden class by its text, but it can use the pool entry of this_class.
    const bool is_own = row.inner_index == klass->file().this_index ||
                        (row.inner_index != 0 && klass->name() == pool.text(pool.first_word(row.inner_index)));
    if (is_own) return row;
  }
  return std::nullopt;
}

int32_t modifiers_of(Klass* klass) {
  if (const int32_t known = klass->modifiers.load(std::memory_order_relaxed); known >= 0) return known;
  if (klass->is_primitive()) return klass->modifiers = klass->flags().bits;
  if (klass->is_array()) {
    constexpr int32_t visibility = AccessFlags::public_ | AccessFlags::protected_ | AccessFlags::private_;
    return klass->modifiers =
               (modifiers_of(klass->element_class()) & visibility) | AccessFlags::abstract | AccessFlags::final_;
  }
  const std::optional<InnerClass> row = own_inner_class_row(klass);
  return klass->modifiers = (row ? row->flags : klass->flags()).bits & ~(AccessFlags::super | AccessFlags::module);
}

bool is_record(const Klass* klass) {
  const Klass* super = klass->super();
  return super != nullptr && super->name() == "java/lang/Record"_symbol && klass->flags().is_final() &&
         klass->file().attributes.find(klass->file().pool, "Record");
}

}  // namespace vm
