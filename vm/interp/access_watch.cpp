#include "interp/access_watch.hpp"

#include <algorithm>
#include <vector>

#include "interp/interpreter.hpp"
#include "interp/layouts.hpp"
#include "interp/translation.hpp"

namespace vm {
namespace {

struct AccessSites final : Attachment {
  std::vector<AccessSite> by_bci;
};

std::vector<AccessSite>& access_sites_of(Method& method) {
  return Translation::of(method).access_sites.get<AccessSites>().by_bci;
}

}  // namespace

bool may_meet_other_thread(const Method& method, Instruction instruction) {
  if (begins_application_initializer(method, instruction.bci())) return true;
  switch (instruction.kind()) {
    case BytecodeKind::field_load:
    case BytecodeKind::field_store:
    case BytecodeKind::array_load:
    case BytecodeKind::array_store: return true;
    case BytecodeKind::monitor: return instruction.code() == Bytecode::monitorenter;
    case BytecodeKind::invoke:
      return instruction.code() != Bytecode::invokedynamic &&
             (instruction.code() != Bytecode::invokespecial ||
              method.pool().name_and_type(instruction.pool_index()).name != "<init>"_symbol);
    default: return false;
  }
}

// A call of one of Unsafe's methods counts as one access.
bool AccessWatch::may_have_sites(const Method& method) {
  return !method.holder()->is_from_jdk() ||
         (method.holder()->name() != "jdk/internal/misc/Unsafe"_symbol && method.name() != "<clinit>"_symbol);
}

// A label has its run's charge, perhaps after a countdown to the next translation.
void AccessWatch::connect(Stream& stream) {
  const auto starts = [&](LowAddress position, TemplateId id) {
    return *from_low<LowAddress>(position) == Interpreter::get().codelets.entry(id, 0).start;
  };
  std::vector<AccessSite>& sites = access_sites_of(stream.method());
  for (const Site& label : stream.labels) {
    LowAddress position = stream.address_of(label.word);
    if (starts(position, Quick::count_block)) position += word_size + sizeof(layout::BlockCountdown);
    if (!starts(position, Quick::charge_at_access)) continue;
    auto& words = words_at<layout::ChargeAtAccess>(position);
    auto site = std::ranges::lower_bound(sites, words.bci, {}, &AccessSite::bci);
    if (site == sites.end() || site->bci != words.bci) {
      site = sites.insert(site, {words.bci, site_count_++ % counter_count, words.stack_top});
    }
    words.table_cell = low_address(&cell_->table);
    words.counter_offset = site->counter * sizeof(SiteCounter);
  }
}

const AccessSite* AccessWatch::site_at(Method& method, uint32_t bci) {
  const std::vector<AccessSite>& sites = access_sites_of(method);
  const auto found = std::ranges::lower_bound(sites, bci, {}, &AccessSite::bci);
  return found != sites.end() && found->bci == bci ? &*found : nullptr;
}

}  // namespace vm
