#include "object/known.hpp"

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "object/klass.hpp"
#include "object/known_continuations.hpp"
#include "object/known_reflection.hpp"

namespace vm {

Klass* KnownClass::load() const {
  Klass* klass = load_known_class(Symbol::of(name_));
  klass_.store(klass, std::memory_order_release);
  return klass;
}

void KnownField::bind(Klass* holder) const {
  const Field* field = holder->find_field(Symbol::of(name_));
  if (field == nullptr) fatal(format("the JDK's class {} has no field {}", holder_.name(), name_));
  offset_.store(field->offset, std::memory_order_relaxed);
}

uint32_t KnownField::find() const {
  bind(holder_);
  return offset_.load(std::memory_order_relaxed);
}

Method* KnownMethod::get() const {
  if (Method* method = method_.load(std::memory_order_acquire)) return method;
  Method* method = holder_->find_method(Symbol::of(name_), Symbol::of(descriptor_));
  if (method == nullptr) fatal(format("the JDK's class {} has no method {}{}", holder_.name(), name_, descriptor_));
  method_.store(method, std::memory_order_release);
  return method;
}

std::span<const InjectedField> injected_fields() {
  static constexpr InjectedField fields[] = {
      {known::Class, "<klass>", "I"},
      {known::Class, "<size>", "I"},
      {known::Class, "<staticReferences>", "I"},
      {known::Class, "<protectionDomain>", "Ljava/lang/Object;", until(21)},
      {known::Class, "<signers>", "Ljava/lang/Object;", until(21)},
      {known::ClassLoader, "<data>", "J"},
      {known::Module, "<record>", "J"},
      {known::MemberName, "<vmindex>", "I"},
      {known::ResolvedMethodName, "<vmtarget>", "I"},
      {known::ResolvedMethodName, "<vmholder>", "Ljava/lang/Object;", until(21)},
      {known::StackFrameInfo, "<version>", "I"},
      {known::Thread, "<scopedValueCache>", "Ljava/lang/Object;", since(21)},
      {known::Continuation, "<data>", "J", since(21)},
      {known::Continuation, "<freezes>", "I", since(21)},
      {known::StackChunk, "<words>", "Ljava/lang/Object;", since(21)},
      {known::StackChunk, "<references>", "Ljava/lang/Object;", since(21)},
  };
  return fields;
}

void bind_collector_fields(Klass* klass) {
  const auto bind = [&](std::initializer_list<const KnownField*> fields) {
    for (const KnownField* field : fields) field->bind(klass);
  };
  if (klass->name() == known::Class.name()) {
    bind({&known::class_klass, &known::class_size, &known::class_static_references});
  } else if (klass->name() == known::ClassLoader.name()) {
    bind({&known::loader_data});
  } else if (klass->name() == known::Reference.name()) {
    bind({&known::reference_referent, &known::reference_next, &known::reference_discovered});
  } else if (klass->name() == known::SoftReference.name()) {
    bind({&known::soft_reference_clock, &known::soft_reference_timestamp});
    known::SoftReference.bind(klass);
  }
}

}  // namespace vm
