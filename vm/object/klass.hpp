#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/digest.hpp"
#include "classfile/class_file.hpp"
#include "object/attachment.hpp"
#include "object/class_version.hpp"
#include "object/field.hpp"
#include "object/handle.hpp"
#include "object/known.hpp"
#include "object/loader_data.hpp"
#include "object/method.hpp"
#include "object/selector.hpp"

namespace vm {

// What the collector must know of an object beyond its reference fields.
enum class Shape : uint8_t {
  plain,
  mirror,  // java.lang.Class, with its statics after its fields
  class_loader,
  soft_reference,
  weak_reference,
  final_reference,
  phantom_reference,
  reference_array,
  primitive_array,
  primitive,  // int.class and its like have no instances.
};

enum class ClassState : uint8_t { loaded, linked, initializing, initialized, failed };

// The part of a Klass that generated code reads.
//
// S is a subtype of T if the word at T's `supertype_offset` in S is T. If the word is `ask_runtime` instead,
// Klass::is_subtype_of must decide; otherwise S is not. Superclasses near the root have a word for their depth.
// Interfaces and deep classes share a few hashed words.
struct KlassHeader {
  static constexpr uint32_t primary_words = 8;
  static constexpr uint32_t hashed_words = 32;
  static constexpr LowAddress ask_runtime = 1;
  static constexpr uint32_t for_finalizer = 1;
  static constexpr uint32_t for_recording = 2;  // A recording names each Reference by the order of construction.

  uint32_t instance_size = 0;  // In bytes, aligned; 0 for arrays.
  Shape shape = Shape::plain;
  uint8_t element_shift = 0;  // Log2 of an array element's size.
  BasicType element_type = BasicType::void_;
  bool is_library_state = false;  // The library owns every instance: see interp/costs/library_state.hpp.
  uint32_t element_mask = ~0U;    // The bits of a value that an array keeps.
  uint32_t registration = 0;      // Why Object's constructor must tell the runtime of an instance: these bits, or 0.
  uint32_t supertype_offset = 0;
  LowAddress component = 0;    // Of an array class.
  LowAddress mirror_cell = 0;  // The root that holds the Class object.
  // A reader loads the mask first: a table is replaced only by a larger one, before the mask.
  LowAddress selector_table = 0;
  uint32_t selector_mask = 0;
  std::array<LowAddress, primary_words + hashed_words + 1> supertypes{};  // The last serves arrays of references.
  LowAddress reflected_super = 0;                                         // As Class.getSuperclass gives it.
  std::atomic<int32_t> modifiers = -1;                                    // Once modifiers_of() has been asked.
  // Of all_interfaces().
  Klass* const* first_interface = nullptr;
  Klass* const* interfaces_end = nullptr;
};

struct ClassDefinition {
  std::unique_ptr<ClassFile> file;
  // The file's, but for a hidden class: "a/B$$Lambda$1+0x0123", shown with a slash for the plus.
  CountedSymbol name;
  Klass* super = nullptr;
  std::vector<Klass*> interfaces;
  bool is_hidden = false;
  bool honours_vm_annotations = false;
  bool is_from_jdk = false;
  bool is_transformed = false;
  Digest file_digest = {};
};

// A class, an array class or a primitive type. Lives in low memory, followed by its vtable.
// Making one runs no Java code and allocates nothing in the heap; its LoaderData owns it.
class Klass : public KlassHeader {
 public:
  // Lays out the fields and builds the vtable. The loader has checked the supertypes.
  static Klass* create_class(LoaderData& data, ClassDefinition definition);
  // `interfaces` are Cloneable and Serializable. The loader stores the result in the component's `array_class`.
  static Klass* create_array(Klass* component, Klass* object, std::vector<Klass*> interfaces);
  static Klass* create_primitive(BasicType type);
  static void destroy(Klass* klass);

  Symbol name() const { return name_; }         // "java/lang/String", "[I" or "int"
  std::string external_name() const;            // As Class.getName() gives it.
  Symbol package() const { return package_; }   // With slashes; an array has its element's.
  AccessFlags flags() const { return flags_; }  // An array is public if its element is.
  LoaderData& loader_data() const { return *loader_data_; }
  LoaderData& loader() const { return loader_data_->loader(); }
  bool in_same_runtime_package(const Klass* other) const {
    return package_ == other->package_ && &loader() == &other->loader();
  }

  bool is_array() const { return shape == Shape::reference_array || shape == Shape::primitive_array; }
  bool is_primitive() const { return shape == Shape::primitive; }
  bool has_file() const { return first_version_.has_file(); }  // Neither of those two.
  bool is_interface() const { return flags_.is_interface(); }
  bool is_hidden() const { return is_hidden_; }
  bool is_reference_class() const { return shape >= Shape::soft_reference && shape <= Shape::phantom_reference; }
  bool has_finalizer() const { return (registration & for_finalizer) != 0; }
  bool registers_instances() const { return registration != 0; }
  bool honours_vm_annotations() const { return honours_vm_annotations_; }
  // Read from the runtime image, or generated by the JDK: a lambda class, a proxy, a reflection accessor.
  bool is_from_jdk() const { return is_from_jdk_; }
  bool is_transformed() const { return is_transformed_; }  // By an agent, as it was loaded.
  BasicType value_type() const { return is_primitive() ? element_type : BasicType::reference; }

  // The one that defined the class. For what a redefinition can change, ask a Method or the newest version.
  const ClassFile& file() const { return first_version_.file(); }
  ClassVersion& first_version() { return first_version_; }
  ClassVersion& newest_version() { return later_versions.empty() ? first_version_ : *later_versions.back(); }
  // Each method, and each body that it has in a later version.
  void for_each_body(const std::function<void(Method&)>& visit) const;
  // Names the class in the start-up cache. Zero if that is to keep nothing about it.
  Digest file_digest() const { return file_digest_; }
  Klass* super() const { return super_; }  // Object for an interface or an array.
  std::span<Klass* const> interfaces() const { return interfaces_; }
  std::span<Klass* const> all_interfaces() const { return all_interfaces_; }  // Inherited ones too, once each.
  Klass* component_class() const { return from_low<Klass>(component); }
  size_t array_size(size_t length) const {
    return align_up(Object::elements_offset + (length << element_shift), object_alignment);
  }
  Klass* element_class();  // Through all dimensions; this class if it is no array.

  bool is_subtype_of(const Klass* other) const {
    const LowAddress found = word_at(other->supertype_offset);
    return found == low_address(other) || (found == ask_runtime && search_supertypes(other));
  }

  // In the class file's order; injected fields come last.
  std::span<Field> fields() { return fields_; }
  std::span<Method> methods() const { return methods_; }
  // Declared here. A null descriptor matches any.
  Field* find_field(Symbol name, Symbol descriptor = {});
  Method* find_method(Symbol name, Symbol descriptor) const;

  // The offsets of an instance's references, ascending, without a Reference's `referent`.
  std::span<const uint32_t> reference_offsets() const { return reference_offsets_; }
  // Statics follow a Class object's own fields, references first.
  uint32_t statics_size() const { return statics_size_; }
  uint32_t static_reference_count() const { return static_reference_count_; }

  bool has_mirror() const { return mirror_cell != 0; }
  Handle mirror() const { return Handle::of_cell(from_low<Ref>(mirror_cell)); }
  static Klass* of_mirror(Handle mirror) { return of_mirror(mirror.operator->()); }
  static Klass* of_mirror(Object* mirror) { return from_low<Klass>(mirror->field<LowAddress>(known::class_klass)); }

  Method* vtable_entry(uint32_t offset) const { return from_low<Method>(word_at(offset)); }
  uint32_t vtable_end() const { return sizeof(Klass) + vtable_length_ * sizeof(LowAddress); }
  // The one Selector for calls that name this class and resolve to `method`.
  const Selector& selector_for(Method* method);
  // The table starts empty, and remembers what selection found.
  Method* find_selected(const Selector& selector) const;
  void add_selected(const Selector& selector, Method* target);

  bool is_initialized() const { return state.load(std::memory_order_acquire) == ClassState::initialized; }

  std::atomic<ClassState> state = ClassState::loaded;  // Arrays and primitives start initialized.
  std::atomic<Klass*> array_class = nullptr;
  // Oldest first. It changes only while the world is stopped.
  std::vector<std::unique_ptr<ClassVersion>> later_versions;
  AttachmentSlot first_streams;         // The interpreter's.
  AttachmentSlot annotation_constants;  // Reflection's.

 private:
  Klass(LoaderData& data, Symbol name, Klass* super, std::vector<Klass*> interfaces, uint32_t vtable_capacity,
        std::unique_ptr<ClassFile> file);
  ~Klass();
  static Klass* allocate(LoaderData& data, Symbol name, Klass* super, std::vector<Klass*> interfaces,
                         size_t new_methods, std::unique_ptr<ClassFile> file = nullptr);

  LowAddress word_at(uint32_t offset) const { return *from_low<LowAddress>(low_address(this) + offset); }
  std::span<LowAddress> vtable() { return {reinterpret_cast<LowAddress*>(this + 1), vtable_length_}; }
  bool search_supertypes(const Klass* other) const;
  void record_supertypes();
  void lay_out_fields();
  void build_vtable();

  CountedSymbol name_;
  CountedSymbol package_;
  AccessFlags flags_;
  bool is_hidden_ = false;
  bool honours_vm_annotations_ = false;
  bool is_from_jdk_ = false;
  bool is_transformed_ = false;
  uint32_t depth_ = 0;
  uint32_t vtable_length_;
  uint32_t vtable_capacity_;
  uint32_t fields_end_ = Object::header_size;
  uint32_t statics_size_ = 0;
  uint32_t static_reference_count_ = 0;
  LoaderData* loader_data_;
  std::vector<uint32_t> reference_offsets_;
  ClassVersion first_version_;
  Digest file_digest_;
  Klass* super_;
  std::vector<Klass*> interfaces_;
  std::vector<Klass*> all_interfaces_;
  std::vector<Field> fields_;
  std::span<Method> methods_;
  std::vector<std::unique_ptr<Selector>> selectors_;
  std::vector<std::span<SelectorEntry>> selector_tables_;  // Older ones may still be read.
  uint32_t selected_count_ = 0;
};

}  // namespace vm
