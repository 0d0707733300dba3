#pragma once

#include <array>

#include "interp/template.hpp"
#include "interp/template_id.hpp"

namespace vm {

// One Template for each bytecode, one for each `wide` form, and those of template_id.hpp.
class TemplateTable {
 public:
  TemplateTable();

  static const TemplateTable& get();

  // An id with no Template, such as the wide form of iadd, has no generator.
  const Template& operator[](TemplateId id) const { return templates_[id.index()]; }

 private:
  using enum Template::Flag;

  void define_constants_and_locals();
  void define_arrays_and_stack();
  void define_arithmetic();
  void define_control();
  void define_objects();
  void define_wide();
  void define_quick();
  void define_shortcuts();
  void define_fields();
  void define_fused_branches();
  void define_calls();

  void def(TemplateId id, std::string name, uint8_t flags, TosState in, TosState out, Generator generator,
           TemplateArg arg, const Forms& forms);
  void def(Bytecode code, uint8_t flags, TosState in, TosState out, Generator generator, TemplateArg arg,
           const Forms& forms);

  std::array<Template, TemplateId::count> templates_;
};

}  // namespace vm
