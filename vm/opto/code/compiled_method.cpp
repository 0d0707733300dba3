#include "opto/code/compiled_method.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"
#include "codegen/code_cache.hpp"
#include "heap/roots.hpp"
#include "object/known.hpp"
#include "object/method_globs.hpp"
#include "opto/compiler.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {

WeakCells::~WeakCells() { std::ranges::for_each(cells_, delete_global_root); }

const Ref* WeakCells::add(Handle object) {
  cells_.reserve(cells_.size() + 1);
  return cells_.emplace_back(new_global_root(object, Strength::weak));
}

bool WeakCells::has_lost_one() const {
  return std::ranges::any_of(cells_, [](const Ref* cell) { return *cell == Ref::null; });
}

// The collector updates a weak root itself, so it gets a copy.
void WeakCells::keep_alive(RootVisitor& visitor) const {
  for (const Ref* cell : cells_) {
    Ref copy = *cell;
    visitor.visit(copy);
  }
}

CompiledMethod::~CompiledMethod() {
  if (!code.empty()) CodeCache::get().heap().release(code);
  if (keeper_cell_ != nullptr) delete_global_root(keeper_cell_);
}

// The thread has a frame of this code, so none of the cells is cleared meanwhile.
Ref CompiledMethod::make_keeper() {
  const HandleScope scope;
  const Handle array = new_array_of(known::Object, static_cast<int32_t>(cells.all().size() + 1));
  size_t count = 0;
  array.set_element(count++, method.holder()->mirror());
  for (const Ref* cell : cells.all()) array.set_element(count++, Handle::of_cell(cell));
  method.version().keep_if_later();
  for (const SiteScope& each : table.scopes) each.method->version().keep_if_later();
  if (keeper_cell_ == nullptr) {
    Ref* const made = new_global_root({}, Strength::weak);
    if (Ref* none = nullptr; !keeper_cell_.compare_exchange_strong(none, made)) delete_global_root(made);
  }
  Ref other = Ref::null;
  return std::atomic_ref(*keeper_cell_).compare_exchange_strong(other, array.ref()) ? array.ref() : other;
}

void CompiledMethod::describe(MachineCode& machine, CodeAddresses addresses, const SharedCode& shared) {
  frame_slots = machine.frame_slots();
  table = std::move(machine.sites);
  table.places.shrink_to_fit();
  // One site may be reached at several addresses.
  const std::vector<CodeSite> sites = std::exchange(table.sites, {});
  table.sites.reserve(addresses.sites.size());
  for (const SiteAddress& address : addresses.sites) {
    CodeSite& site = table.sites.emplace_back(sites[address.site]);
    site.offset = static_cast<uint32_t>(address_of(address.section, address.offset) - code.data());
    site.handler = address.handler;
    if (address.is_forced) site.reason = TrapReason::forced;
  }
  std::ranges::sort(table.sites, {}, &CodeSite::offset);
  first_sites_.resize(code.size() / site_granule + 1);
  for (uint32_t granule = 0, site = 0; granule < first_sites_.size(); granule++) {
    while (site < table.sites.size() && table.sites[site].offset < granule * site_granule) site++;
    first_sites_[granule] = site;
  }
  for (const auto [instruction, stub] : addresses.faults)
    fault_traps.emplace_back(address_of(SectionKind::instructions, instruction), address_of(SectionKind::stubs, stub));
  depths_ = std::move(addresses.depths);
  dead_entry_ = shared.dead_entry;
  deopt_handler_ = low_address(entry(CodeOffsets::Entry::deopt_handler));
  entry_stream = {shared.enter_compiled,
                  low_address(entry(loop_entry ? CodeOffsets::Entry::osr_entry : CodeOffsets::Entry::entry))};
}

void CompiledMethod::make_not_entrant() const {
  CodeCache::get().patch_word(entry(CodeOffsets::Entry::verified_entry), dead_entry_);
}

Slot* CompiledMethod::return_slot_of_caller(const uint8_t* pc, Slot* stack) const {
  if (pc < entry(CodeOffsets::Entry::frame_complete)) return stack;
  const auto depth =
      std::ranges::find(depths_, pc, [&](const StackDepth& each) { return address_of(each.section, each.offset); });
  return stack + (depth != depths_.end() ? depth->slots : frame_slots - 1);
}

CompiledMethod& CompiledMethod::of_frame(const Slot* return_slot) {
  return static_cast<CompiledMethod&>(
      *CodeCache::get().heap().blob_at(from_low<uint8_t>(static_cast<LowAddress>(*return_slot))));
}

bool CompiledMethod::is_marked_for_deoptimization(const Slot* return_slot) const {
  return *return_slot == deopt_handler_;
}

void CompiledMethod::mark_for_deoptimization(Slot* return_slot) const {
  if (is_marked_for_deoptimization(return_slot)) return;
  return_slot[1] = return_slot[0];
  return_slot[0] = deopt_handler_;
}

const CodeSite* CompiledMethod::find_site(const Slot* return_slot) const {
  if (is_marked_for_deoptimization(return_slot)) [[unlikely]] {
    return site_at(return_slot[1]);
  }
  return site_at(return_slot[0]);
}

const CodeSite* CompiledMethod::site_at(Slot return_address) const {
  const Slot offset = return_address - low_address(code.data());
  if (offset > code.size()) return nullptr;
  auto found = table.sites.begin() + first_sites_[offset / site_granule];
  while (found != table.sites.end() && found->offset < offset) ++found;
  return found != table.sites.end() && found->offset == offset ? &*found : nullptr;
}

std::string name_of_code(const Method& method, const LoopEntry* loop_entry) {
  const std::string name = escaped(dotted_name(method) + std::string(method.descriptor().view()));
  return loop_entry != nullptr ? format("{} @ {}", name, loop_entry->bci) : name;
}

}  // namespace vm::opto

namespace vm {

const uint8_t* trap_for_fault(const uint8_t* instruction) {
  const auto* code = static_cast<const opto::CompiledMethod*>(CodeCache::get().heap().blob_at(instruction));
  if (code == nullptr) return nullptr;
  const auto found =
      std::ranges::find_if(code->fault_traps, [&](const auto& each) { return each.first == instruction; });
  return found != code->fault_traps.end() ? found->second : nullptr;
}

}  // namespace vm
