#pragma once

#include "base/symbol.hpp"
#include "bytecode/basic_type.hpp"

namespace vm {

class Klass;
class Method;
class Selector;

// Loading runs Java code, and running Java code needs classes. This interface breaks that circle: the loader layer
// implements it, and every layer asks through the functions below, which say what each member does.
class ClassProvider {
 public:
  virtual Klass* load_known_class(Symbol name) = 0;
  virtual Klass* primitive_class(BasicType type) = 0;
  virtual Klass* make_array_class(Klass* component) = 0;
  virtual void initialize_class(Klass* klass) = 0;
  virtual Method* select_method(Klass* receiver, const Selector& selector) = 0;

 protected:
  ~ClassProvider() = default;
};

// Loads a class of java.base; its absence is fatal. It reaches no safepoint if the class is loaded already.
Klass* load_known_class(Symbol name);
Klass* primitive_class(BasicType type);
// Makes the class, and its Class object, on first use.
Klass* array_class_of(Klass* component);
// JVMS 5.5. Links the class first.
void initialize_class(Klass* klass);
// Selection (JVMS 5.4.6), with the errors of invokeinterface. The receiver's selector table remembers the result.
Method* select_method(Klass* receiver, const Selector& selector);

}  // namespace vm
