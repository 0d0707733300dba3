#include "interp/template_table.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "codegen/code_buffer.hpp"
#include "interp/codelet.hpp"

namespace vm::test {
namespace {

// In a child, because a disagreement is fatal.
bool generates(const Template& row) {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGABRT, [](int) { _exit(1); });
    close(STDERR_FILENO);
    CodeBuffer buffer(allocate_low_pages(page_size()));
    const auto masm = make_macro_assembler(buffer);
    DispatchCounts counts(DispatchCounts::Detail::off);
    Stubs stubs(buffer, *masm, counts);
    Codelet(*masm, stubs, row, row.forms.variant(0)).generate();
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST_CASE("every bytecode has a Template, and a wide one if it names a local") {
  const TemplateTable table;
  for (size_t opcode = 0; opcode < bytecode_count; opcode++) {
    const auto code = static_cast<Bytecode>(opcode);
    CAPTURE(info(code).name);
    CHECK(table[code].name == info(code).name);
    CHECK((table[code].generator != nullptr) == (code != Bytecode::wide));
    CHECK((table[TemplateId::wide(code)].generator != nullptr) == info(code).can_be_wide());
  }
}

TEST_CASE("generation fails if a generator disagrees with tos_in or tos_out") {
  const TemplateTable table;
  Template row = table[Bytecode::i2l];
  CHECK(generates(row));
  SECTION("in") { row.tos_in = TosState::ftos; }
  SECTION("out") { row.tos_out = TosState::itos; }
  CHECK_FALSE(generates(row));
}

TEST_CASE("generation fails if a generator reads a word that its Template's layout lacks") {
  const TemplateTable table;
  Template row = table[Bytecode::iinc];
  CHECK(generates(row));
  row.forms = with<layout::Shuffle>();
  CHECK_FALSE(generates(row));
}

TEST_CASE("a Template's name finds it") {
  const TemplateTable table;
  for (uint32_t index = 0; index < table.size(); index++) {
    const std::string& name = table[TemplateId::at(index)].name;
    if (!name.empty()) CHECK(table.named(name).index() == index);
  }
}

TEST_CASE("a variant's number finds that variant") {
  const TemplateTable table;
  for (uint32_t index = 0; index < table.size(); index++) {
    const Forms& forms = table[TemplateId::at(index)].forms;
    for (uint32_t number = 0; number < forms.variant_count(); number++)
      REQUIRE(forms.number_of(forms.variant(number)) == number);
  }
}

TEST_CASE("the opposite of a branch takes the other way, for NaN too") {
  const TemplateTable table;
  const auto opposite_of = [&](TemplateId id) { return table[id.opposite_branch()].name; };
  CHECK(opposite_of(Bytecode::ifle) == "ifgt");
  CHECK(opposite_of(Bytecode::if_icmplt) == "if_icmpge");
  CHECK(opposite_of(Bytecode::ifnull) == "ifnonnull");
  CHECK(opposite_of({Fused::compare_double, Condition::less}) == "if_nan_or_double_ge");
  CHECK(opposite_of({Fused::compare_float_or_nan, Condition::not_equal}) == "if_float_eq");
}

}  // namespace
}  // namespace vm::test
