#include "object/klass.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "base/format.hpp"
#include "object/known.hpp"
#include "object/metadata.hpp"

namespace vm {
namespace {

constexpr uint32_t supertype_word_offset(size_t index) {
  return static_cast<uint32_t>(offsetof(KlassHeader, supertypes) + index * sizeof(LowAddress));
}

Shape shape_of_boot_class(Symbol name, Shape inherited) {
  if (name == known::Class.name()) return Shape::mirror;
  if (name == known::ClassLoader.name()) return Shape::class_loader;
  if (name == "java/lang/ref/SoftReference") return Shape::soft_reference;
  if (name == "java/lang/ref/WeakReference") return Shape::weak_reference;
  if (name == "java/lang/ref/FinalReference") return Shape::final_reference;
  if (name == "java/lang/ref/PhantomReference") return Shape::phantom_reference;
  return inherited;
}

// Appends each direct interface, followed by those that it inherits, without repeats.
void add_interfaces(std::vector<Klass*>& all, std::span<Klass* const> direct) {
  if (direct.empty()) return;
  constexpr size_t longest_search = 32;
  std::unordered_set<const Klass*> present;
  const auto add = [&](Klass* interface) {
    if (all.size() > longest_search && present.empty()) present.insert(all.begin(), all.end());
    const bool is_new =
        present.empty() ? std::find(all.begin(), all.end(), interface) == all.end() : present.insert(interface).second;
    if (is_new) all.push_back(interface);
    return is_new;
  };
  for (Klass* interface : direct) {
    const auto inherited = interface->all_interfaces();
    if (!add(interface)) continue;
    if (all.size() == 1) {
      all.insert(all.end(), inherited.begin(), inherited.end());
    } else {
      std::for_each(inherited.begin(), inherited.end(), add);
    }
  }
}

// Its instances stand for the program's own structure, whoever holds them.
bool describes_code(const Klass& klass) {
  constexpr std::string_view names[] = {"java/lang/Class",
                                        "java/lang/ClassLoader",
                                        "java/lang/Module",
                                        "java/lang/Thread",
                                        "java/lang/reflect/AccessibleObject",
                                        "java/lang/invoke/LambdaForm",
                                        "java/lang/invoke/MethodHandle",
                                        "java/lang/invoke/MethodType",
                                        "java/lang/invoke/VarHandle"};
  return std::ranges::find(names, klass.name().view()) != std::end(names);
}

}  // namespace

Klass::Klass(LoaderData& data, Symbol name, Klass* super, std::vector<Klass*> interfaces, uint32_t vtable_capacity,
             std::unique_ptr<ClassFile> file)
    : name_(name),
      vtable_length_(super != nullptr ? super->vtable_length_ : 0),
      vtable_capacity_(vtable_capacity),
      loader_data_(&data),
      first_version_(this, std::move(file), 0),
      super_(super),
      interfaces_(std::move(interfaces)) {
  selector_table = Metadata::get().empty_selector_table;
  if (super != nullptr) {
    depth_ = super->depth_ + 1;
    all_interfaces_ = super->all_interfaces_;
    std::copy_n(super->vtable().begin(), vtable_length_, vtable().begin());
  }
  add_interfaces(all_interfaces_, interfaces_);
  first_interface = all_interfaces_.data();
  interfaces_end = first_interface + all_interfaces_.size();
}

Klass::~Klass() {
  later_versions.clear();
  std::destroy(methods_.begin(), methods_.end());
  if (methods_.data() != nullptr) free_low(methods_.data(), methods_.size_bytes());
  for (const auto table : selector_tables_) free_low(table.data(), table.size_bytes());
}

Klass* Klass::allocate(LoaderData& data, Symbol name, Klass* super, std::vector<Klass*> interfaces, size_t new_methods,
                       std::unique_ptr<ClassFile> file) {
  const auto capacity = static_cast<uint32_t>((super != nullptr ? super->vtable_length_ : 0) + new_methods);
  void* memory = allocate_low(sizeof(Klass) + capacity * sizeof(LowAddress));
  return new (memory) Klass(data, name, super, std::move(interfaces), capacity, std::move(file));
}

void Klass::destroy(Klass* klass) {
  const size_t size = sizeof(Klass) + klass->vtable_capacity_ * sizeof(LowAddress);
  klass->~Klass();
  free_low(klass, size);
}

Klass* Klass::create_class(LoaderData& data, ClassDefinition definition) {
  const std::vector<MethodInfo>& infos = definition.file->methods;
  const size_t virtual_methods = std::count_if(infos.begin(), infos.end(), [](const MethodInfo& method) {
    return !method.flags.has(AccessFlags::static_ | AccessFlags::private_);
  });
  Klass* klass = allocate(data, definition.name, definition.super, std::move(definition.interfaces), virtual_methods,
                          std::move(definition.file));
  klass->file_digest_ = definition.file_digest;
  klass->flags_ = klass->file().flags;
  klass->package_ = CountedSymbol(package_of(klass->file().name.view()));
  klass->is_hidden_ = definition.is_hidden;
  klass->honours_vm_annotations_ = definition.honours_vm_annotations;
  klass->is_from_jdk_ = definition.is_from_jdk;
  klass->is_transformed_ = definition.is_transformed;
  if (klass->super_ != nullptr) klass->shape = klass->super_->shape;
  if (data.is_boot()) klass->shape = shape_of_boot_class(klass->name_, klass->shape);
  klass->is_library_state =
      (klass->super_ != nullptr && klass->super_->is_library_state) || (data.is_boot() && describes_code(*klass));

  klass->methods_ = {static_cast<Method*>(allocate_low(infos.size() * sizeof(Method))), infos.size()};
  for (size_t i = 0; i < infos.size(); i++) ::new (&klass->methods_[i]) Method(klass, infos[i]);
  klass->record_supertypes();
  klass->lay_out_fields();
  klass->build_vtable();
  if (data.is_boot()) bind_collector_fields(klass);
  data.adopt(klass);
  return klass;
}

Klass* Klass::create_array(Klass* component, Klass* object, std::vector<Klass*> interfaces) {
  const BasicType type = component->value_type();
  const std::string name = component->has_file()   ? format("[L{};", component->name_.view())
                           : component->is_array() ? format("[{}", component->name_.view())
                                                   : format("[{}", descriptor_letter(type));
  Klass* klass = allocate(component->loader_data(), CountedSymbol(name), object, std::move(interfaces), 0);
  klass->shape = type == BasicType::reference ? Shape::reference_array : Shape::primitive_array;
  klass->element_type = type;
  klass->element_shift = static_cast<uint8_t>(std::countr_zero(size_of(type)));
  if (type == BasicType::boolean) klass->element_mask = 1;
  klass->component = low_address(component);
  klass->package_ = component->package_;
  klass->flags_.bits = (component->flags_.bits & AccessFlags::public_) | AccessFlags::abstract | AccessFlags::final_;
  klass->is_from_jdk_ = component->is_from_jdk_;
  klass->state = ClassState::initialized;
  klass->record_supertypes();
  klass->loader_data_->adopt(klass);
  return klass;
}

Klass* Klass::create_primitive(BasicType type) {
  Klass* klass = allocate(LoaderData::boot(), Symbol::of(java_name(type)), nullptr, {}, 0);
  klass->shape = Shape::primitive;
  klass->element_type = type;
  klass->package_ = "java/lang"_symbol;
  klass->flags_.bits = AccessFlags::public_ | AccessFlags::abstract | AccessFlags::final_;
  klass->is_from_jdk_ = true;
  klass->state = ClassState::initialized;
  klass->record_supertypes();
  klass->loader_data_->adopt(klass);
  return klass;
}

void Klass::record_supertypes() {
  constexpr size_t array_word = primary_words + hashed_words;
  const auto word_of = [&](const Klass* type) -> LowAddress& {
    return supertypes.at((type->supertype_offset - supertype_word_offset(0)) / sizeof(LowAddress));
  };
  const auto record = [&](const Klass* type) {
    LowAddress& word = word_of(type);
    word = word == 0 || word == low_address(type) ? low_address(type) : ask_runtime;
  };

  if (super_ != nullptr) supertypes = super_->supertypes;
  if (super_ != nullptr && !is_interface()) reflected_super = low_address(super_);
  for (const Klass* interface : all_interfaces_) record(interface);
  if (shape == Shape::reference_array) {
    // Covariance gives these too many supertypes to list. Object[] alone, the commonest target, has a word.
    const Klass* object_array = component_class() == super_ ? this : super_->array_class.load();
    supertypes[1] = object_array != nullptr ? low_address(object_array) : ask_runtime;
    supertypes[array_word] = ask_runtime;
    supertype_offset = supertype_word_offset(object_array == this ? 1 : array_word);
    return;
  }
  const bool is_primary = !is_interface() && depth_ < primary_words;
  supertype_offset =
      supertype_word_offset(is_primary ? depth_ : primary_words + Metadata::get().next_hashed_word++ % hashed_words);
  record(this);
}

bool Klass::search_supertypes(const Klass* other) const {
  if (other == this) return true;
  if (other->is_interface()) {
    return std::find(all_interfaces_.begin(), all_interfaces_.end(), other) != all_interfaces_.end();
  }
  if (other->shape == Shape::reference_array) {
    return shape == Shape::reference_array && component_class()->is_subtype_of(other->component_class());
  }
  const Klass* ancestor = this;
  while (ancestor->depth_ > other->depth_) ancestor = ancestor->super_;
  return ancestor == other;
}

std::string Klass::external_name() const {
  std::string name = with_dots(name_.view());
  const Klass* element = this;
  while (element->is_array()) element = element->component_class();
  if (const size_t plus = name.rfind('+'); element->is_hidden_ && plus != std::string::npos) name[plus] = '/';
  return name;
}

Klass* Klass::element_class() {
  Klass* element = this;
  while (element->is_array()) element = element->component_class();
  return element;
}

Field* Klass::find_field(Symbol name, Symbol descriptor) {
  if (!has_file()) return nullptr;
  if (const FieldInfo* info = file().find_field(name, descriptor)) return &fields_[info - file().fields.data()];
  const auto first_injected = fields_.begin() + std::ssize(file().fields);
  const auto found = std::find_if(first_injected, fields_.end(), [&](const Field& field) {
    return field.name == name && (!descriptor || field.descriptor == descriptor);
  });
  return found == fields_.end() ? nullptr : &*found;
}

Method* Klass::find_method(Symbol name, Symbol descriptor) const {
  const MethodInfo* info = has_file() ? file().find_method(name, descriptor) : nullptr;
  return info != nullptr ? &methods_[info - file().methods.data()] : nullptr;
}

void Klass::for_each_body(const std::function<void(Method&)>& visit) const {
  std::ranges::for_each(methods_, visit);
  for (const auto& version : later_versions) {
    for (const auto& body : version->bodies) visit(*body);
  }
}

const FieldInfo& Field::newest_info() const {
  return holder->newest_version().file().fields[this - holder->fields().data()];
}

size_t Object::size() {
  const Klass* type = klass();
  if (type->is_array()) return type->array_size(length());
  return type->shape == Shape::mirror ? field<uint32_t>(known::class_size) : type->instance_size;
}

}  // namespace vm
