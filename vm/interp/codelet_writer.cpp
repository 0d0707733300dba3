#include "interp/codelet_writer.hpp"

#include <optional>
#include <string>
#include <utility>

#include "base/fatal.hpp"
#include "base/memory/memory_order.hpp"
#include "base/settings/options.hpp"
#include "base/settings/settings.hpp"
#include "codegen/double_mapping.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/codelet.hpp"

namespace vm {
namespace {

// On AArch64 a conditional branch reaches this far, and one may lead from the first codelet to the last slow path.
constexpr size_t closed_size = megabyte;
constexpr size_t open_size = 8 * megabyte;

// "iadd pin, slot -> pin". Tunings that differ in other ways share a name.
std::string name_of(const TemplateTable& templates, const TunedVariant& tuned) {
  const Template& row = templates[tuned.id];
  const Variant variant = row.forms.variant(tuned.number);
  const auto text_of = [](Form form, Access access) -> std::string {
    if (access.pin == 0 && access.second_pin == 0) return name_of(form);
    return form == Form::slot ? "pin" : std::string("pinned ") + name_of(form);
  };
  std::string text = row.name;
  for (size_t i = 0; i < row.forms.operand_count; i++)
    text += (i == 0 ? " " : ", ") + text_of(variant.operands[i], tuned.tuning.operands[i]);
  return variant.result == Form::none ? text : text + " -> " + text_of(variant.result, tuned.tuning.result);
}

}  // namespace

// A weakly ordered machine would have to interrupt every other thread before that could run a new codelet. And the
// copies of a process that is forked would all write to the one mapping.
CodeletWriter::Memory CodeletWriter::map_memory() {
  if (!is_weakly_ordered && !(Settings::exists() && options().may_be_forked())) {
    const std::span<uint8_t> pages = reserve_low_pages(open_size);
    if (uint8_t* view = map_twice(pages)) return {pages, view};
  }
  return {allocate_low_pages(closed_size), nullptr};
}

CodeletWriter::CodeletWriter(const TemplateTable& templates, DispatchCounts& counts)
    : templates_(templates),
      traits_(templates.size()),
      buffer_(memory_.pages, {.stubs = memory_.pages.size() / 8, .constants = kilobyte}, memory_.writable_view),
      stubs_(buffer_, *masm_, counts) {}

CodeletTable::Entry CodeletWriter::write_codelet(TemplateId id, uint32_t number, bool is_traced,
                                                 bool may_be_patched_in) {
  const Template& row = templates_[id];
  const Variant variant = row.forms.variant(number);
  const auto name = [&row, number] { return row.name_of(row.forms.variant(number)); };
  Codelet codelet(*masm_, stubs_, row, variant);
  CodeletTable::Entry entry;
  masm_->align_entry();
  {
    const StubCodeMark mark(buffer_, "codelets", name);
    write_entries(entry, is_traced);
    stubs_.count_dispatch(name);
    if (may_be_patched_in) masm_->acquire({Reg::ip});
    codelet.generate();
  }
  if (masm_->has_out_of_line()) entry.slow_paths = write_slow_paths([name] { return name() + " (slow path)"; });
  if (number == 0) traits_[id.index()] = codelet.traits();
  return entry;
}

bool CodeletWriter::has_room_for_tuned() {
  return stays_open() && buffer_.instructions().room() > closed_size &&
         buffer_.section(SectionKind::stubs).room() > closed_size / 4;
}

LowAddress CodeletWriter::write_tuned(const TunedCodelet& tuned) {
  const auto name = [&templates = templates_, &tuned] {
    const std::string first = name_of(templates, tuned.first);
    if (tuned.pairing == Pairing::none) return first;
    return first + (tuned.pairing == Pairing::next ? " + " : " => ") + name_of(templates, tuned.second);
  };
  const auto start = [&](std::optional<Codelet>& codelet, const TunedVariant& half, int32_t origin) -> Codelet& {
    const Template& row = templates_[half.id];
    // The runtime finds an instruction by ip.
    if (origin != 0 && row.has(Template::calls))
      masm_->arithmetic(Arithmetic::add, BasicType::long_, Reg::ip, Reg::ip, std::exchange(origin, 0));
    return codelet.emplace(*masm_, stubs_, row, row.forms.variant(half.number), half.tuning, origin);
  };
  std::optional<Codelet> first;
  std::optional<Codelet> second;
  masm_->align_entry();
  const LowAddress address = low_address(buffer_.here());
  {
    const StubCodeMark mark(buffer_, "codelets", name);
    stubs_.count_dispatch(name);
    start(first, tuned.first, 0).generate(tuned.pairing, [&](int32_t origin) {
      start(second, tuned.second, origin).generate();
    });
  }
  guarantee(first->traits().spared_pins() >= traits(tuned.first.id).spared_pins() &&
                (!second || second->traits().spared_pins() >= traits(tuned.second.id).spared_pins()),
            "a tuned codelet takes more temporaries than its template's first");
  if (masm_->has_out_of_line()) write_slow_paths([name] { return name() + " (slow path)"; });
  return address;
}

void CodeletWriter::finish_first() {
  stubs_.generate_faults();
  buffer_.make_executable("interpreter");
}

void CodeletWriter::finish_added() {
  stubs_.generate_faults();
  buffer_.publish(masm_->assembler(), [this] { return stubs_.shared_labels(); });
}

void CodeletWriter::write_entries(CodeletTable::Entry& entry, bool is_traced) {
  const std::optional<Label> start =
      is_traced && has_charged_entries_ ? std::optional(masm_->new_label()) : std::nullopt;
  if (is_traced) {
    entry.traced_start = low_address(buffer_.here());
    buffer_.comment("traced entry: count the step");
    masm_->call(stubs_.single_step);
    if (start) masm_->jump(*start);
  }
  if (has_charged_entries_) {
    entry.charged_start = low_address(buffer_.here());
    buffer_.comment("charged entry: pay for the run");
    stubs_.charge_and_go_on();
  }
  if (start) masm_->bind(*start);
  if (is_traced || has_charged_entries_) buffer_.comment("entry");
  entry.start = low_address(buffer_.here());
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
