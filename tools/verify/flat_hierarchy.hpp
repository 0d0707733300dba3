#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "classfile/verifier.hpp"

namespace vm {

// With dots, and safe to print.
std::string shown(Symbol class_name);

struct MissingClass {
  Symbol name;
};

// The classes around one class, as if one loader had them all. Throws MissingClass for one it cannot find,
// and ClassFileError for one that is its own superclass.
class FlatHierarchy : public ClassHierarchy {
 public:
  using LookUp = std::function<const ClassFile*(Symbol name)>;

  FlatHierarchy(const ClassFile& subject, LookUp look_up) : subject_(subject), look_up_(std::move(look_up)) {}

  const ClassFile& find(Symbol name) override;
  const ClassFile* super_of(const ClassFile& file) override;
  bool in_same_runtime_package(const ClassFile& other) override;

  // What a loader would refuse about the subject's supertypes (JVMS 5.3.5). Throws ClassFileError.
  void check_supertypes();

 private:
  const ClassFile& get(Symbol name);
  void check_interfaces_not_circular();
  void check_may_extend(const ClassFile& supertype);

  const ClassFile& subject_;
  LookUp look_up_;
};

}  // namespace vm
