#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bytecode/instruction.hpp"
#include "interp/template.hpp"
#include "interp/template_id.hpp"

namespace vm {

// Three tables, end to end: a Template for each bytecode, the wide table for what follows a `wide` prefix, and the
// quick Templates that the translator puts in the place of bytecodes.
class TemplateTable {
 public:
  TemplateTable();

  uint32_t size() const { return static_cast<uint32_t>(templates_.size()); }
  // An id with no Template, such as the wide form of iadd, has no name and no generator.
  const Template& operator[](TemplateId id) const { return templates_[id.index()]; }
  // The instruction's own Template. A `wide` prefix selects the wide table.
  static TemplateId id_of(Instruction instruction) {
    return instruction.is_wide() ? TemplateId::wide(instruction.code()) : instruction.code();
  }
  // Fatal if there is none.
  TemplateId named(std::string_view name) const;

  // Adds a quick Template that is found by its name.
  void def(std::string name, uint8_t flags, TosState in, TosState out, Generator generator, TemplateArg arg,
           const Forms& forms);

 private:
  using enum Template::Flag;

  // template_table.cpp
  void define_constants_and_locals();
  void define_arrays_and_stack();
  void define_arithmetic();
  void define_control();
  void define_objects();
  void define_wide();

  // quick_templates.cpp
  void define_quick();
  void define_fields();
  void define_fused_branches();
  void define_calls();

  void def(TemplateId id, std::string name, uint8_t flags, TosState in, TosState out, Generator generator,
           TemplateArg arg, const Forms& forms);
  void def(Bytecode code, uint8_t flags, TosState in, TosState out, Generator generator, TemplateArg arg,
           const Forms& forms);
  void def_wide(Bytecode code, uint8_t flags, TosState in, TosState out, Generator generator, TemplateArg arg,
                const Forms& forms);

  std::vector<Template> templates_;
};

}  // namespace vm
