#include "interp/protocol/subtype_tests.hpp"

#include <cstddef>
#include <cstdint>

#include "object/klass.hpp"

namespace vm::protocol {

using enum BasicType;

namespace {

Address supertype_word(const SubtypeTest& test) {
  if (const auto* offset = std::get_if<int32_t>(&test.supertype_offset)) return {test.klass, *offset};
  return {test.klass, 0, std::get<Reg>(test.supertype_offset)};
}

// No two supertypes of a class share a primary word, so a mismatch there is final.
bool is_primary(const SubtypeTest& test) {
  constexpr int32_t first_hashed_word =
      offsetof(KlassHeader, supertypes) + KlassHeader::primary_words * sizeof(LowAddress);
  const auto* offset = std::get_if<int32_t>(&test.supertype_offset);
  return offset != nullptr && *offset < first_hashed_word;
}

void search_supertypes(MacroAssembler& masm, const SubtypeTest& test, Label fits, Label misfits) {
  masm.branch(Condition::equal, int_, test.klass, test.wanted, fits);
  test.search(fits, misfits);
}

}  // namespace

void check_subtype(MacroAssembler& masm, const SubtypeTest& test, Label failed) {
  const Address word = supertype_word(test);
  if (is_primary(test)) return masm.branch(Condition::not_equal, int_, word, test.wanted, failed);
  const Label passed = masm.new_label();
  const Label mismatch = masm.out_of_line([=, &masm] {
    masm.branch(Condition::not_equal, int_, word, int32_t{KlassHeader::ask_runtime}, failed);
    search_supertypes(masm, test, passed, failed);
  });
  masm.branch(Condition::not_equal, int_, word, test.wanted, mismatch);
  masm.bind(passed);
}

void branch_on_subtype(MacroAssembler& masm, const SubtypeTest& test, bool if_fits, Label target) {
  const Address word = supertype_word(test);
  if (is_primary(test))
    return masm.branch(if_fits ? Condition::equal : Condition::not_equal, int_, word, test.wanted, target);
  const Label onward = masm.new_label();
  const Label fits = if_fits ? target : onward;
  const Label misfits = if_fits ? onward : target;
  const Label undecided = masm.out_of_line([=, &masm] { search_supertypes(masm, test, fits, misfits); });
  masm.branch(Condition::equal, int_, word, test.wanted, fits);
  masm.branch(Condition::equal, int_, word, int32_t{KlassHeader::ask_runtime}, undecided);
  if (!if_fits) masm.jump(target);
  masm.bind(onward);
}

}  // namespace vm::protocol
