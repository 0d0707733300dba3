#include "object/class_provider.hpp"

#include "object/klass.hpp"
#include "object/metadata.hpp"

namespace vm {
namespace {

ClassProvider& provider() { return *Metadata::get().provider; }

}  // namespace

Klass* load_known_class(Symbol name) { return provider().load_known_class(name); }

Klass* primitive_class(BasicType type) { return provider().primitive_class(type); }

Klass* array_class_of(Klass* component) {
  Klass* array = component->array_class.load(std::memory_order_acquire);
  return array != nullptr ? array : provider().make_array_class(component);
}

void initialize_class(Klass* klass) {
  if (!klass->is_initialized()) provider().initialize_class(klass);
}

Method* select_method(Klass* receiver, const Selector& selector) {
  if (Method* method = receiver->find_selected(selector)) return method;
  Method* method = provider().select_method(receiver, selector);
  receiver->add_selected(selector, method);
  return method;
}

}  // namespace vm
