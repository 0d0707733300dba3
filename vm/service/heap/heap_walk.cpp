#include "service/heap/heap_walk.hpp"

#include <cstdio>
#include <cstring>

#include "classfile/attributes.hpp"
#include "object/known_releases.hpp"
#include "runtime/safepoint.hpp"

namespace vm {

void with_stopped_heap(bool live_only, const std::function<void()>& walk) {
  if (live_only) {
    if (collect_garbage_and_then(walk)) return;
    std::fputs("vm: warning: a JNI critical region keeps the collector out, so dead objects are included.\n", stderr);
  }
  stop_the_world(walk);
}

void for_each_loaded_class(const std::function<void(Klass*)>& visit) {
  LoaderData::for_each([&](LoaderData& data) {
    for (Klass* klass : data.classes()) {
      if (klass->has_mirror() && !klass->is_primitive()) visit(klass);
    }
  });
}

Klass* class_described_by(Object* object) {
  if (object->klass()->shape != Shape::mirror) return nullptr;
  Klass* klass = Klass::of_mirror(object);
  return klass->is_primitive() ? nullptr : klass;
}

// javac copies a constant to each of its uses, so its class may never be initialised, and the field stay zero.
uint64_t primitive_bits(Object* holder, const Field& field) {
  if (field.flags.is_static() && field.holder->state <= ClassState::linked) {
    const ConstantPool& pool = field.holder->file().pool;
    if (const uint16_t constant = constant_value_index(pool, *field.info)) return pool.bits(constant);
  }
  uint64_t bits = 0;
  std::memcpy(&bits, holder->bytes() + field.offset, size_of(field.type));
  return bits;
}

ClassContext::ClassContext(Klass* klass)
    : loader(klass->loader().loader_object().ref()),
      signers(klass->element_class()->mirror().get<Ref>(*known::class_signers)),
      protection_domain(klass->element_class()->mirror().get<Ref>(*known::class_protection_domain)) {}

void for_each_linked_object(LoaderData& data, const std::function<void(Ref)>& visit) {
  data.for_each_root([&](Ref object) {
    if (object == Ref::null || object == data.loader_object().ref()) return;
    const Klass* described = class_described_by(Object::at(object));
    if (described == nullptr || &described->loader_data() != &data) visit(object);
  });
}

}  // namespace vm
