#include "interp/codelet_table.hpp"

#include <optional>

#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/codelet.hpp"
#include "interp/dispatch_counts.hpp"

namespace vm {
namespace {

// On AArch64 a conditional branch reaches this far, and one may lead from the first codelet to the last slow path.
constexpr size_t code_size = megabyte;
constexpr SectionSizes section_sizes{.stubs = 96 * kilobyte, .constants = kilobyte};

// Whether the resolver may patch this codelet into a stream. It writes the fixed words first, and the codelet's address
// last, with a release. The dispatch reads that address with a plain load, so such a codelet starts by acquiring it. It
// then sees the fixed words, and all that the class's initialiser wrote.
bool may_replace_resolver(TemplateId id, const Template& row, uint32_t number) {
  return !id.is_bytecode() && row.forms.fixed_words != 0 && number == 0;
}

CodeletTable::Entry generate_variant(CodeBuffer& buffer, MacroAssembler& masm, Stubs& stubs, const Template& row,
                                     uint32_t number, bool with_hook, bool may_be_patched_in) {
  const Variant variant = row.forms.variant(number);
  Codelet codelet(masm, stubs, row, variant);
  CodeletTable::Entry entry;
  masm.align_entry();
  const auto name = [&row, number] { return row.name_of(row.forms.variant(number)); };
  std::optional<StubCodeMark> mark(std::in_place, buffer, "codelets", name);
  if (with_hook) {
    const bool is_cached = row.forms.operand_count != 0 && variant.operands[row.forms.operand_count - 1] == Form::tos;
    const Label trace_stub = stubs.trace[static_cast<size_t>(is_cached ? row.tos_in : TosState::vtos)];
    const Label start = masm.new_label();
    entry.traced_start = low_address(buffer.here());
    buffer.comment("traced entry: count the step");
    masm.count_down(BasicType::long_, in_thread(offsetof(ThreadContext, trace_budget)),
                    codelet.out_of_line([&masm, trace_stub, start] {
                      masm.call(trace_stub);
                      masm.jump(start);
                    }));
    masm.bind(start);
    buffer.comment("entry");
  }
  entry.start = low_address(buffer.here());
  if (DispatchCounts::is_enabled()) DispatchCounts::generate_hook(masm, name);
  if (may_be_patched_in) masm.acquire({Reg::ip});
  codelet.generate();
  mark.reset();
  if (!masm.has_out_of_line()) return entry;

  masm.switch_to(SectionKind::stubs);
  entry.slow_paths = low_address(buffer.here());
  mark.emplace(buffer, "codelets", [name] { return name() + " (slow path)"; });
  masm.emit_out_of_line();
  mark.reset();
  masm.switch_to(SectionKind::instructions);
  return entry;
}

}  // namespace

void CodeletTable::generate(bool with_folded, bool with_tracing) {
  auto* table = new CodeletTable();
  CodeBuffer buffer(allocate_low_pages(code_size), section_sizes);
  const std::unique_ptr<MacroAssembler> masm = make_macro_assembler(buffer);
  Stubs stubs(buffer, *masm);
  table->stubs_ = stubs.generate(with_tracing);
  for (uint32_t index = 0; index < table->templates_.size(); index++) {
    const Template& row = table->row(TemplateId::at(index));
    table->first_entry_.push_back(static_cast<uint32_t>(table->entries_.size()));
    for (uint32_t number = 0, count = row.forms.variant_count(); number < count && row.generator != nullptr; number++) {
      const Variant variant = row.forms.variant(number);
      const bool is_plain = row.is_plain(variant);
      const bool is_wanted = is_plain || (with_folded && row.is_useful(variant));
      table->entries_.push_back(is_wanted
                                    ? generate_variant(buffer, *masm, stubs, row, number, with_tracing && is_plain,
                                                       may_replace_resolver(TemplateId::at(index), row, number))
                                    : Entry());
    }
  }
  stubs.generate_faults();
  buffer.make_executable("interpreter");
  instance_ = table;
}

}  // namespace vm
