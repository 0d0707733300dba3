#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/work_budget.hpp"
#include "classfile/verifier.hpp"
#include "classfile/verify/verification_type.hpp"

namespace vm::verify {

// The relations between types as one class sees them. Other classes are asked for only when names cannot decide.
class TypeSystem {
 public:
  // A field is like a method without parameters. The view lasts until the next call of signature().
  struct Signature {
    std::span<const VerificationType> parameters;
    VerificationType result;  // `top` for void.
  };

  TypeSystem(const ClassFile& file, ClassHierarchy& hierarchy);

  const ClassFile& file() const { return file_; }
  VerificationType current() const { return VerificationType(file_.name); }
  Signature signature(uint16_t member_or_dynamic_index) {
    const CachedSignature& cached = signatures_[member_or_dynamic_index];
    if (cached.count == 0) read_signature(member_or_dynamic_index);
    const std::span<const VerificationType> all(&signature_types_[cached.first], cached.count);
    return {all.first(all.size() - 1), all.back()};
  }
  // These last as long as this does.
  VerificationType named(std::string_view class_or_array);
  VerificationType of_descriptor(std::string_view descriptor);

  bool is_assignable(VerificationType from, VerificationType to) {
    return from == to || to.is_top() || is_subtype(from, to);
  }
  // The least type above both, or `top`. Returns `known` itself if `incoming` adds nothing.
  VerificationType merge(VerificationType known, VerificationType incoming);
  VerificationType element_of(VerificationType array_of_references);

  // Whether the member is a protected one that this class inherits from another package (JVMS 4.10.1.8).
  bool is_foreign_protected(uint16_t member_index);

  WorkBudget budget;  // The current method's.
  // By pool index: the latest bytecode that was found to suit the constant.
  std::vector<Bytecode> checked_uses;

 private:
  struct CachedSignature {
    uint32_t first = 0;
    uint32_t count = 0;  // With the result; 0 until parsed.
  };

  void read_signature(uint16_t member_or_dynamic_index);
  bool is_subtype(VerificationType from, VerificationType to);
  bool is_subtype(Symbol from, Symbol to);
  bool is_subclass(const ClassFile& from, const ClassFile& to);
  VerificationType component(Symbol array) { return of_descriptor(array.view().substr(1)); }
  const ClassFile& find(Symbol name);
  VerificationType unite(VerificationType known, VerificationType incoming);
  bool look_up_protected(uint16_t member_index);

  const ClassFile& file_;
  ClassHierarchy& hierarchy_;
  std::unordered_map<std::string_view, CountedSymbol> names_;
  std::unordered_map<Symbol, const ClassFile*> found_;
  std::set<std::pair<const ClassFile*, const ClassFile*>> distant_superclasses_;
  std::vector<const ClassFile*> superclasses_;  // This class's, once they are needed.
  std::vector<CachedSignature> signatures_;     // By the pool index of a descriptor, and of what has it.
  std::vector<VerificationType> signature_types_;
  std::vector<std::optional<bool>> foreign_protected_;  // By the member's pool index.
  std::forward_list<Alternatives> alternatives_;
};

}  // namespace vm::verify
