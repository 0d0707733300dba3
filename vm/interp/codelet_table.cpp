#include "interp/codelet_table.hpp"

#include <cstddef>
#include <memory>
#include <utility>

#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/codelet.hpp"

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

// Fills one fixed CodeBuffer: fast paths in its instructions section, and slow paths in its stubs section.
class CodeletWriter {
 public:
  explicit CodeletWriter(DispatchCounts& counts) : counts_(counts) {}

  StubAddresses write_stubs(bool with_tracing) { return stubs_.generate(with_tracing); }

  CodeletTable::Entry write_codelet(const Template& row, uint32_t number, bool is_traced, bool may_be_patched_in) {
    const Variant variant = row.forms.variant(number);
    const auto name = [&row, number] { return row.name_of(row.forms.variant(number)); };
    Codelet codelet(*masm_, stubs_, row, variant);
    CodeletTable::Entry entry;
    masm_->align_entry();
    {
      const StubCodeMark mark(buffer_, "codelets", name);
      if (is_traced) entry.traced_start = write_traced_entry();
      entry.start = low_address(buffer_.here());
      if (counts_.is_on()) counts_.generate_hook(*masm_, name);
      if (may_be_patched_in) masm_->acquire({Reg::ip});
      codelet.generate();
    }
    if (masm_->has_out_of_line()) entry.slow_paths = write_slow_paths([name] { return name() + " (slow path)"; });
    return entry;
  }

  void finish() {
    stubs_.generate_faults();
    buffer_.make_executable("interpreter");
  }

 private:
  LowAddress write_traced_entry() {
    const LowAddress address = low_address(buffer_.here());
    buffer_.comment("traced entry: count the step");
    masm_->call(stubs_.single_step);
    buffer_.comment("entry");
    return address;
  }

  LowAddress write_slow_paths(LazyName name) {
    masm_->switch_to(SectionKind::stubs);
    const LowAddress address = low_address(buffer_.here());
    {
      const StubCodeMark mark(buffer_, "codelets", std::move(name));
      masm_->emit_out_of_line();
    }
    masm_->switch_to(SectionKind::instructions);
    return address;
  }

  DispatchCounts& counts_;
  CodeBuffer buffer_{allocate_low_pages(code_size), section_sizes};
  const std::unique_ptr<MacroAssembler> masm_ = make_macro_assembler(buffer_);
  Stubs stubs_{buffer_, *masm_, counts_};
};

}  // namespace

CodeletTable::CodeletTable(const TemplateTable& templates, Extras extras, DispatchCounts& counts) {
  CodeletWriter writer(counts);
  stubs_ = writer.write_stubs(extras.traced);
  for (uint32_t index = 0; index < templates.size(); index++) {
    const TemplateId id = TemplateId::at(index);
    const Template& row = templates[id];
    first_entry_.push_back(static_cast<uint32_t>(entries_.size()));
    for (uint32_t number = 0, count = row.forms.variant_count(); number < count && row.generator != nullptr; number++) {
      const Variant variant = row.forms.variant(number);
      const bool is_plain = row.is_plain(variant);
      Entry& entry = entries_.emplace_back();
      if (is_plain || (extras.folded && row.is_useful(variant)))
        entry = writer.write_codelet(row, number, extras.traced && number == 0, may_replace_resolver(id, row, number));
    }
  }
  writer.finish();
}

}  // namespace vm
