// Questions about classes and references, and allocations that fit in the thread's buffer.
#include "jdk/intrinsics/intrinsics.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/reference_copy.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

template <bool (Klass::*question)() const>
bool ask_class(Object* mirror) {
  return (Klass::of_mirror(mirror)->*question)();
}

std::optional<bool> is_supertype(Object* mirror, Object* other) {
  if (Klass::of_mirror(mirror)->is_primitive() || Klass::of_mirror(other)->is_primitive()) return {};
  return Klass::of_mirror(other)->is_subtype_of(Klass::of_mirror(mirror));
}

Ref referent_of(Object* reference) { return reference->field<Ref>(known::reference_referent); }

bool has_referent(Object* reference, Ref object) { return referent_of(reference) == object; }

// The buffer is in the young space, so the object needs no cards.
Object* allocate_in_buffer(const Klass* klass, size_t size) {
  AllocationBuffer& buffer = Thread::current().allocation;
  if (buffer.end - buffer.top < size) return nullptr;
  Object* object = allocate(buffer, size);
  object->field<LowAddress>(Object::klass_offset) = low_address(klass);
  return object;
}

std::optional<Ref> clone_array(Object* original) {
  const Klass* klass = original->klass();
  const size_t size = klass->is_array() ? klass->array_size(original->length()) : 0;
  Object* copy = size != 0 ? allocate_in_buffer(klass, size) : nullptr;
  if (copy == nullptr) return {};
  move_references(copy->bytes() + Object::header_size, original->bytes() + Object::header_size,
                  size - Object::header_size);
  return copy->ref();
}

std::optional<Ref> new_array_of_class(Object* component, int32_t length) {
  const Klass* klass = Klass::of_mirror(component)->array_class;
  Object* array = klass != nullptr && klass->has_mirror() && length >= 0
                      ? allocate_in_buffer(klass, klass->array_size(length))
                      : nullptr;
  if (array == nullptr) return {};
  array->field<int32_t>(Object::length_offset) = length;
  return array->ref();
}

constexpr Builtin object_table[] = {
    {"java/lang/Class", "isArray", nullptr, intrinsic<ask_class<&Klass::is_array>>},
    {"java/lang/Class", "isInterface", nullptr, intrinsic<ask_class<&Klass::is_interface>>},
    {"java/lang/Class", "isPrimitive", nullptr, intrinsic<ask_class<&Klass::is_primitive>>},
    {"java/lang/Class", "isAssignableFrom", nullptr, intrinsic<is_supertype>},
    {"java/lang/Object", "clone", nullptr, intrinsic<clone_array>},
    {"java/lang/ref/Reference", "get0", nullptr, intrinsic<referent_of>},
    {"java/lang/ref/Reference", "refersTo0", nullptr, intrinsic<has_referent>},
    {"java/lang/reflect/Array", "newArray", nullptr, intrinsic<new_array_of_class>},
};

}  // namespace

std::span<const Builtin> object_intrinsics() { return object_table; }

}  // namespace vm
