#include "opto/assumptions.hpp"

#include <algorithm>
#include <atomic>
#include <span>

#include "classfile/attributes.hpp"
#include "loader/loading.hpp"
#include "loader/modifiers.hpp"
#include "opto/compiler.hpp"

namespace vm::opto {
namespace {

// Reflection cannot write these classes' final fields, or the library promises that it does not.
bool has_trusted_finals(const Klass* klass) {
  if (klass->is_hidden() || is_record(klass)) return true;
  if (!klass->loader().is_boot()) return false;
  const std::string_view name = klass->name().view();
  if (name.starts_with("java/lang/invoke/")) return name != "java/lang/invoke/CallSite";
  if (klass->package() == "java/util/concurrent/atomic") return name.find("FieldUpdater$") != std::string_view::npos;
  return name == "java/lang/String" || name == "java/lang/Class" ||
         (klass->package() == "java/lang" && klass->super() != nullptr && klass->super()->name() == "java/lang/Number");
}

bool is_stable(const Field& field) {
  return field.holder->honours_vm_annotations() && !field.is_injected() &&
         has_annotation(field.holder->file().pool, field.info->attributes, "Ljdk/internal/vm/annotation/Stable;");
}

// The array from which Integer.valueOf, or its like, takes a small number's box. Its class's initialiser fills it.
bool is_box_cache(const Field& field) {
  return field.flags.is_static() && field.name == "cache"_symbol && field.holder->loader().is_boot() &&
         field.holder->package() == "java/lang" && field.holder->name().view().ends_with("Cache") &&
         field.descriptor.view().starts_with("[Ljava/lang/");
}

bool is_zero(const Type& constant) { return constant.is_null() || constant.is(0); }

}  // namespace

void Assumptions::poll() { Compiler::get().handles.poll(); }

bool Assumptions::outlives_code(const Klass* klass) const {
  return klass->loader_data().is_pinned() || &klass->loader_data() == &own_data_;
}

Klass* Assumptions::use(Klass* klass) {
  if (!outlives_code(klass) && std::ranges::count(unloadable_classes_, klass) == 0) {
    unloadable_classes_.push_back(klass);
    HandleArea::current().push(klass->mirror().ref());
  }
  return klass;
}

void Assumptions::use(const ClassVersion& version) {
  if (version.number() != 0) versions_.push_back(version.pin());
}

void Assumptions::make_cells(const Graph& graph, WeakCells& cells) {
  for (const Klass* klass : unloadable_classes_) cells.add(klass->mirror());
  for (const Node* node : graph.nodes()) {
    const KnownObject* object = node->op == Op::constant && !node->is_removed ? node->type.object : nullptr;
    if (object != nullptr && object->cell == nullptr) know(object->handle.ref()).cell = cells.add(object->handle);
  }
}

bool Assumptions::assume_final(Method& method) {
  // `final` is not enough for a package-private method: a subclass in another package can still replace it in the
  // vtable, by overriding a public method that it overrides.
  if ((method.flags().is_final() && !method.flags().is_package_private()) || method.holder()->flags().is_final())
    return true;
  if (method.is_overridden()) return false;
  use(method.holder());
  if (std::ranges::count(final_methods, &method.identity()) == 0) final_methods.push_back(&method.identity());
  return true;
}

KnownObject& Assumptions::know(Ref object) {
  const auto known = std::ranges::find(objects_, object, [](const KnownObject& each) { return each.handle.ref(); });
  if (known != objects_.end()) return *known;
  const Handle handle(object);
  Klass* klass = use(handle.klass());
  return objects_.emplace_back(KnownObject{handle, klass, klass->is_array() ? handle.length() : 0, nullptr});
}

Type Assumptions::constant_in(const Ref* cell, const Klass* owner) {
  if (*cell == Ref::null) return Type::null();
  KnownObject& object = know(*cell);
  if (outlives_code(owner)) object.cell = cell;
  return Type::of(object);
}

Type Assumptions::value_at(const KnownObject& object, size_t offset, BasicType type) {
  Object* holder = Object::at(object.handle.ref());
  const BasicType kind = stack_type_of(type);
  switch (type) {
    case BasicType::boolean: return Type::constant(kind, holder->field<uint8_t>(offset));
    case BasicType::byte: return Type::constant(kind, holder->field<int8_t>(offset));
    case BasicType::char_: return Type::constant(kind, holder->field<uint16_t>(offset));
    case BasicType::short_: return Type::constant(kind, holder->field<int16_t>(offset));
    case BasicType::int_:
    case BasicType::float_: return Type::constant(kind, holder->field<int32_t>(offset));
    case BasicType::reference: {
      const Ref value = std::atomic_ref(holder->field<Ref>(offset)).load();
      return value == Ref::null ? Type::null() : Type::of(know(value));
    }
    default: return Type::constant(kind, holder->field<int64_t>(offset));
  }
}

// Before Java 9, any method of a class may write its final fields. System's streams are set by the VM.
bool Assumptions::is_written_late(const Field& field) {
  constexpr uint16_t java_9 = 53;
  const Klass* holder = field.holder;
  if (holder->file().major_version >= java_9)
    return field.type == BasicType::reference && holder->name() == "java/lang/System";
  const auto [written, is_new] = late_writes_.try_emplace(holder);
  for (const Method& method : is_new ? holder->methods() : std::span<Method>()) {
    const Code& code = method.code();
    for (uint32_t bci = 0; bci < code.bytes.size(); bci = code.at(bci).next_bci()) {
      const bool is_late = code.at(bci).code() == Bytecode::putstatic
                               ? method.name() != "<clinit>"_symbol
                               : code.at(bci).code() == Bytecode::putfield && !method.is_constructor();
      if (!is_late) continue;
      written->second.push_back(method.pool().name_and_type(code.at(bci).pool_index()).name);
    }
  }
  return std::ranges::count(written->second, field.name) != 0;
}

std::optional<Type> Assumptions::lasting_field(const KnownObject& object, const Field& field) {
  if (field.flags.is_static() ? !field.holder->is_initialized() : !object.klass->is_subtype_of(field.holder)) return {};
  const bool is_final = field.flags.is_final() && (field.flags.is_static() || has_trusted_finals(field.holder)) &&
                        !is_written_late(field);
  const bool is_set_once = is_stable(field);
  if (!is_final && !is_set_once) return {};
  const Type value = value_at(object, field.offset, field.type);
  if (!is_final && is_zero(value)) return {};
  if (is_set_once && field.descriptor.view()[0] == '[' && !value.is_null())
    know(value.object->handle.ref()).has_stable_elements = true;
  if (is_final && is_box_cache(field) && !value.is_null()) {
    KnownObject& cache = know(value.object->handle.ref());
    cache.has_stable_elements = cache.has_no_null_element = true;
  }
  return value;
}

std::optional<Type> Assumptions::lasting_element(const KnownObject& array, BasicType type, int64_t index) {
  if (!array.has_stable_elements || index < 0 || index >= array.length) return {};
  const Type value = value_at(array, Object::elements_offset + index * size_of(type), type);
  return is_zero(value) ? std::nullopt : std::optional(value);
}

// The verifier does not check interface types, so a value that is declared as one may be any object.
Type Assumptions::declared_type(Klass* klass) {
  return Type::instance_of(klass != nullptr && !klass->element_class()->is_interface() ? klass : nullptr);
}

Type Assumptions::declared_type(const Klass* context, std::string_view descriptor) {
  const BasicType type = basic_type_of(descriptor[0]);
  if (type != BasicType::reference) return Type::any(type);
  const auto [known, is_new] = declared_types_.try_emplace({&context->loader(), descriptor.data()});
  if (is_new)
    known->second = declared_type(predict_class(context->loader(), Symbol::of(class_name_of_descriptor(descriptor))));
  return known->second;
}

}  // namespace vm::opto
