#include "codegen/code_buffer.hpp"

#include <asmjit/core/assembler.h>
#include <asmjit/core/codeholder.h>
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <utility>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/memory/low_memory.hpp"
#include "codegen/code_cache.hpp"

namespace vm {
namespace {

constexpr uint32_t section_alignment = 16;

void check(asmjit::Error error) {
  if (error != asmjit::kErrorOk) fatal(format("cannot lay out code: {}", asmjit::DebugUtils::errorAsString(error)));
}

// A mark's flush is not enough, since a forward branch is written again when its label is bound.
void flush(const CodeBlob& blob) {
  for (const SectionKind kind : {SectionKind::instructions, SectionKind::stubs}) {
    CodeCache::get().icache().invalidate_range(blob.section(kind).data(), blob.section(kind).size());
  }
}

}  // namespace

struct CodeBuffer::Holder final : asmjit::ErrorHandler {
  void handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) override {
    fatal(format("cannot generate code: {}", message));
  }

  asmjit::CodeHolder code;
  std::map<uint64_t, uint32_t> constants;  // The ids of their labels.
};

CodeBuffer::CodeBuffer() : holder_(std::make_unique<Holder>()) { create_sections(asmjit::Globals::kNoBaseAddress); }

CodeBuffer::CodeBuffer(std::span<uint8_t> pages, SectionSizes reserved, uint8_t* writable_view)
    : holder_(std::make_unique<Holder>()),
      pages_(pages),
      writable_(writable_view != nullptr ? writable_view : pages.data()) {
  const size_t stubs = align_up(reserved.stubs, section_alignment);
  const size_t constants = align_up(reserved.constants, section_alignment);
  guarantee(stubs + constants < pages.size(), "a code buffer has no room for instructions");
  create_sections(reinterpret_cast<uintptr_t>(pages.data()));

  const std::array sizes{pages.size() - stubs - constants, stubs, constants};
  size_t offset = 0;
  for (size_t i = 0; i < section_count; i++) {
    sections_[i].use_memory({writable_ + offset, sizes[i]}, offset);
    offset += sizes[i];
  }
}

CodeBuffer::~CodeBuffer() = default;

void CodeBuffer::create_sections(uint64_t base_address) {
  check(holder().init(asmjit::Environment::host(), base_address));
  holder().setErrorHandler(holder_.get());

  for (CodeSection& part : sections_) part.holder_ = &holder();
  instructions().section_ = holder().textSection();
  check(holder().newSection(&section(SectionKind::stubs).section_, ".stubs", SIZE_MAX,
                            asmjit::SectionFlags::kExecutable, section_alignment));
  check(holder().newSection(&section(SectionKind::constants).section_, ".constants", SIZE_MAX,
                            asmjit::SectionFlags::kReadOnly, section_alignment));
}

asmjit::CodeHolder& CodeBuffer::holder() { return holder_->code; }

void CodeBuffer::switch_to(SectionKind kind, asmjit::BaseAssembler& assembler) {
  current_ = kind;
  check(assembler.section(current().section_));
  // asmjit encodes a jump to an address as if the current section began at the base.
  if (is_fixed()) holder()._baseAddress = reinterpret_cast<uintptr_t>(final_address(current().begin()));
}

bool CodeBuffer::has_constants_section() const {
  return !is_fixed() || sections_[static_cast<size_t>(SectionKind::constants)].section_->buffer().capacity() != 0;
}

asmjit::Label CodeBuffer::constant(uint64_t bits, asmjit::BaseAssembler& assembler) {
  if (const auto known = holder_->constants.find(bits); known != holder_->constants.end())
    return asmjit::Label(known->second);
  const asmjit::Label label = assembler.newLabel();
  holder_->constants[bits] = label.id();
  const SectionKind interrupted = current_;
  switch_to(SectionKind::constants, assembler);
  assembler.align(asmjit::AlignMode::kZero, sizeof bits);
  assembler.bind(label);
  assembler.embedUInt64(bits);
  switch_to(interrupted, assembler);
  return label;
}

uint8_t* CodeBuffer::here() {
  guarantee(is_fixed(), "a growing code buffer has no addresses");
  return final_address(current().end());
}

uint8_t* CodeBuffer::address_of(const asmjit::Label& label) {
  guarantee(is_fixed() && holder().isLabelBound(label), "a label has no address");
  return pages_.data() + holder().labelOffsetFromBase(label);
}

// asmjit calls a distant function through a table of addresses, which goes after a fixed buffer's instructions.
void CodeBuffer::place_address_table() {
  asmjit::Section* table = holder().addressTableSection();
  if (table == nullptr) return;
  table->setOffset(align_up(instructions().size(), sizeof(void*)));
  guarantee(table->offset() + table->realSize() <= instructions().section_->buffer().capacity(),
            "a code buffer has no room for its address table");
}

void CodeBuffer::relocate(const uint8_t* base) {
  check(holder().resolveUnresolvedLinks());
  guarantee(!holder().hasUnresolvedLinks(), "generated code uses a label that was never bound");
  check(holder().relocateToBase(reinterpret_cast<uintptr_t>(base)));
}

CodeBlob CodeBuffer::describe(std::string name, std::span<const uint8_t> code) {
  CodeBlob blob{std::move(name), code, {}, offsets_, {}};
  for (size_t i = 0; i < section_count; i++) {
    const size_t offset = sections_[i].section_->offset();
    blob.sections[i] = {code.data() + offset, sections_[i].size()};
    blob.comments.append(std::move(sections_[i].comments_), offset);
  }
  return blob;
}

void CodeBuffer::copy_sections(uint8_t* to) {
  for (const asmjit::Section* part : holder().sections()) {
    if (part->buffer().isExternal() || part->bufferSize() == 0) continue;
    std::memcpy(to + part->offset(), part->data(), part->bufferSize());
  }
}

size_t CodeBuffer::pack() {
  check(holder().flatten());
  return holder().codeSize();
}

CodeBlob CodeBuffer::copy_to(uint8_t* writable, std::span<const uint8_t> executable, std::string name) {
  relocate(executable.data());
  copy_sections(writable);
  CodeBlob blob = describe(std::move(name), executable);
  flush(blob);
  return blob;
}

const CodeBlob& CodeBuffer::make_executable(std::string name) {
  if (is_fixed()) place_address_table();
  const std::span<uint8_t> pages = is_fixed() ? pages_ : allocate_low_pages(pack());
  relocate(pages.data());
  copy_sections(is_fixed() ? writable_ : pages.data());
  if (!is_fixed() || writable_ == pages.data())
    guarantee(mprotect(pages.data(), pages.size(), PROT_READ | PROT_EXEC) == 0,
              "cannot make generated code executable");
  for (size_t i = 0; i < section_count; i++) published_sizes_[i] = sections_[i].size();

  const CodeBlob& blob =
      CodeCache::get().add_permanent(describe(std::move(name), is_fixed() ? pages : pages.first(holder().codeSize())));
  flush(blob);
  return blob;
}

void CodeBuffer::publish(asmjit::BaseAssembler& assembler, const std::function<std::vector<uint32_t*>()>& kept) {
  constexpr size_t labels_between_renewals = 256;
  check(holder().resolveUnresolvedLinks());
  guarantee(!holder().hasUnresolvedLinks() && !holder().hasRelocEntries(), "added code is not complete");
  for (size_t i = 0; i < section_count; i++) {
    const size_t from = std::exchange(published_sizes_[i], sections_[i].size());
    CodeCache::get().icache().invalidate_range(final_address(sections_[i].begin() + from), sections_[i].size() - from);
  }
  if (holder().labelCount() > kept_labels_ + labels_between_renewals) renew_labels(assembler, kept());
}

// asmjit looks at every label that it has ever made to resolve a reference, and drops them only with all else.
void CodeBuffer::renew_labels(asmjit::BaseAssembler& assembler, std::vector<uint32_t*> kept) {
  for (auto& [bits, label] : holder_->constants) kept.push_back(&label);
  std::vector<std::pair<uint32_t, uint64_t>> places;
  for (const uint32_t* label : kept) {
    const asmjit::LabelEntry& entry = *holder().labelEntry(*label);
    places.emplace_back(entry.isBound() ? entry.section()->id() : asmjit::Globals::kInvalidId, entry.offset());
  }
  std::array<asmjit::CodeBuffer, section_count> memory{};
  for (size_t i = 0; i < section_count; i++) memory[i] = sections_[i].section_->buffer();

  holder().reset();
  create_sections(reinterpret_cast<uintptr_t>(pages_.data()));
  for (size_t i = 0; i < section_count; i++) {
    sections_[i].section_->buffer() = memory[i];
    sections_[i].section_->setOffset(memory[i].data() - writable_);
  }
  check(holder().attach(&assembler));
  switch_to(current_, assembler);
  for (size_t i = 0; i < kept.size(); i++) {
    const asmjit::Label label = assembler.newLabel();
    const auto [section, offset] = places[i];
    if (section != asmjit::Globals::kInvalidId) check(holder().bindLabel(label, section, offset));
    *kept[i] = label.id();
  }
  kept_labels_ = kept.size();
}

}  // namespace vm
