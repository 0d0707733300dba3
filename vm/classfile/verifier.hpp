#pragma once

#include <memory>

#include "base/symbol.hpp"
#include "classfile/class_file.hpp"

namespace vm {

// What the verifier asks about other classes, by name, as the verified class's loader sees them.
// An implementation throws what it likes when it cannot find one; the verifier lets that pass through.
class ClassHierarchy {
 public:
  virtual ~ClassHierarchy() = default;

  // Never asked for an array or for the verified class itself.
  virtual const ClassFile& find(Symbol name) = 0;
  // The superclass of a class that find() or super_of() gave, or of the verified class; null for Object.
  virtual const ClassFile* super_of(const ClassFile& file) = 0;
  virtual bool in_same_runtime_package(const ClassFile& other) = 0;
};

enum class VerifyMode {
  by_version,  // JVMS 4.10: stack maps from version 50 up, and inference below.
  inference,   // Ignores stack maps.
};

namespace verify {
class TypeSystem;
}

// Verifies the methods of one class, one at a time. What it learns about types carries over between them.
class ClassVerifier {
 public:
  ClassVerifier(const ClassFile& file, ClassHierarchy& hierarchy, VerifyMode mode);
  ~ClassVerifier();

  void verify(const MethodInfo& method);  // Throws ClassFileError.

 private:
  std::unique_ptr<verify::TypeSystem> types_;
  VerifyMode mode_;
};

// Throws ClassFileError for the first bad method.
void verify_class(const ClassFile& file, ClassHierarchy& hierarchy, VerifyMode mode);

}  // namespace vm
