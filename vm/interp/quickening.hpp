#pragma once

#include <optional>

#include "interp/layouts.hpp"
#include "interp/template_id.hpp"
#include "object/klass.hpp"

namespace vm {

// What a bytecode with a symbolic reference becomes: a Template, and the fixed words that resolution finds.
// All that one bytecode can become share one layout, so an instruction can be resolved in place.
struct Quickened {
  TemplateId id;
  FixedWords words{};
  const Field* field = nullptr;
  Method* sole_target = nullptr;  // Of a call that is not dispatched.
  bool is_linked_call = false;    // Then the words are a layout::LinkedCallee.
  // False while this thread initialises the class: others must still wait for that.
  bool is_lasting = true;
};

// Resolves, and initialises what the instruction must. Throws JavaException.
Quickened quicken(Method& method, Instruction instruction);
// The same, if that takes no loading, initialising or other Java code.
std::optional<Quickened> try_quicken(Method& method, Instruction instruction);
// One of the things that the instruction may become, with its words not filled in.
Quickened layout_of(const Method& method, Instruction instruction);

}  // namespace vm
