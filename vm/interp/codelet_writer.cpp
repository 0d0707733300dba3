#include "interp/codelet_writer.hpp"

#include <utility>

#include "base/memory/memory_order.hpp"
#include "codegen/double_mapping.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/codelet.hpp"

namespace vm {
namespace {

// On AArch64 a conditional branch reaches this far, and one may lead from the first codelet to the last slow path.
constexpr size_t closed_size = megabyte;
constexpr size_t open_size = 8 * megabyte;

}  // namespace

// A weakly ordered machine would have to interrupt every other thread before that could run a new codelet.
CodeletWriter::Memory CodeletWriter::map_memory() {
  if (!is_weakly_ordered) {
    const std::span<uint8_t> pages = reserve_low_pages(open_size);
    if (uint8_t* view = map_twice(pages)) return {pages, view};
  }
  return {allocate_low_pages(closed_size), nullptr};
}

CodeletWriter::CodeletWriter(DispatchCounts& counts)
    : buffer_(memory_.pages, {.stubs = memory_.pages.size() / 8, .constants = kilobyte}, memory_.writable_view),
      stubs_(buffer_, *masm_, counts) {}

CodeletTable::Entry CodeletWriter::write_codelet(const Template& row, uint32_t number, bool is_traced,
                                                 bool may_be_patched_in) {
  const Variant variant = row.forms.variant(number);
  const auto name = [&row, number] { return row.name_of(row.forms.variant(number)); };
  Codelet codelet(*masm_, stubs_, row, variant);
  CodeletTable::Entry entry;
  masm_->align_entry();
  {
    const StubCodeMark mark(buffer_, "codelets", name);
    if (is_traced) entry.traced_start = write_traced_entry();
    entry.start = low_address(buffer_.here());
    stubs_.count_dispatch(name);
    if (may_be_patched_in) masm_->acquire({Reg::ip});
    codelet.generate();
  }
  if (masm_->has_out_of_line()) entry.slow_paths = write_slow_paths([name] { return name() + " (slow path)"; });
  return entry;
}

void CodeletWriter::finish_first() {
  stubs_.generate_faults();
  buffer_.make_executable("interpreter");
}

void CodeletWriter::finish_added() {
  stubs_.generate_faults();
  buffer_.publish(masm_->assembler(), [this] { return stubs_.shared_labels(); });
}

LowAddress CodeletWriter::write_traced_entry() {
  const LowAddress address = low_address(buffer_.here());
  buffer_.comment("traced entry: count the step");
  masm_->call(stubs_.single_step);
  buffer_.comment("entry");
  return address;
}

LowAddress CodeletWriter::write_slow_paths(LazyName name) {
  masm_->switch_to(SectionKind::stubs);
  const LowAddress address = low_address(buffer_.here());
  {
    const StubCodeMark mark(buffer_, "codelets", std::move(name));
    masm_->emit_out_of_line();
  }
  masm_->switch_to(SectionKind::instructions);
  return address;
}

}  // namespace vm
