#include "interp/access_watch.hpp"

#include <algorithm>
#include <vector>

#include "interp/translation.hpp"

namespace vm {
namespace {

bool may_meet_other_thread(const Method& method, Instruction instruction) {
  switch (instruction.kind()) {
    case BytecodeKind::field_load:
    case BytecodeKind::field_store:
    case BytecodeKind::array_load:
    case BytecodeKind::array_store: return true;
    case BytecodeKind::monitor: return instruction.code() == Bytecode::monitorenter;
    case BytecodeKind::invoke:
      return instruction.code() != Bytecode::invokedynamic &&
             method.pool().name_and_type(instruction.pool_index()).name != "<init>"_symbol;
    default: return false;
  }
}

struct AccessSites final : Attachment {
  AccessSites(const Method& method, uint32_t& site_count) {
    // A call of one of its methods counts as one access.
    if (method.holder()->name() == "jdk/internal/misc/Unsafe"_symbol) return;
    const Code& code = method.code();
    for (const Instruction instruction : code.instructions(0, static_cast<uint32_t>(code.bytes.size()))) {
      if (may_meet_other_thread(method, instruction) || begins_application_initializer(method, instruction.bci())) {
        by_bci.push_back({instruction.bci(), site_count++ % AccessWatch::counter_count});
      }
    }
  }

  std::vector<AccessSite> by_bci;
};

}  // namespace

AccessSite* AccessWatch::site_at(Method& method, uint32_t bci) {
  std::vector<AccessSite>& sites = Translation::of(method).access_sites.get<AccessSites>(method, site_count_).by_bci;
  const auto found = std::ranges::lower_bound(sites, bci, {}, &AccessSite::bci);
  return found != sites.end() && found->bci == bci ? &*found : nullptr;
}

}  // namespace vm
