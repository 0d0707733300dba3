#include "interp/profile.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/settings/options.hpp"
#include "bytecode/flow_graph.hpp"
#include "interp/interpreter.hpp"
#include "object/klass.hpp"

namespace vm {
namespace {

template <typename T>
T* element_for(const std::vector<uint16_t>& bcis, uint32_t bci, T* elements) {
  const auto found = std::ranges::lower_bound(bcis, bci);
  return found != bcis.end() && *found == bci ? elements + (found - bcis.begin()) : nullptr;
}

}  // namespace

Profile::Profile(const Code& code) {
  const FlowGraph graph(code);
  for (const Instruction instruction : code.instructions()) {
    const uint32_t bci = instruction.bci();
    const Bytecode bytecode = instruction.code();
    if (graph.starts_block(bci)) blocks_.push_back(static_cast<uint16_t>(bci));
    if (bytecode == Bytecode::invokevirtual || bytecode == Bytecode::invokeinterface)
      calls_.push_back(static_cast<uint16_t>(bci));
  }
  countdowns_ = static_cast<Countdowns*>(allocate_low(size()));
  const int32_t calls = options().compiler.is_eager ? 1 : options().compiler.compile_after;
  *countdowns_ = {calls, calls * rounds_per_call};
  Interpreter::get().profiles.add(this);
}

Profile::~Profile() {
  free_low(countdowns_, size());
  Interpreter::get().profiles.remove(this);
}

size_t Profile::size() const {
  return sizeof(Countdowns) + blocks_.size() * sizeof(uint32_t) + calls_.size() * sizeof(ReceiverCounts);
}

uint32_t* Profile::counter_of(uint32_t bci) const { return element_for(blocks_, bci, counters()); }

ReceiverCounts* Profile::receivers_at(uint32_t bci) const { return element_for(calls_, bci, receivers().data()); }

void ProfileRegistry::add(const Profile* profile) {
  const std::lock_guard lock(mutex_);
  profiles_.insert(profile);
}

void ProfileRegistry::remove(const Profile* profile) {
  const std::lock_guard lock(mutex_);
  profiles_.erase(profile);
}

// No class has been made since the collection, so no live one has a dead one's address.
void ProfileRegistry::after_collection() {
  const uint64_t unloaded = LoaderData::unloaded_class_count();
  if (std::exchange(unloaded_classes_, unloaded) == unloaded || profiles_.empty()) return;
  std::vector<LowAddress> live;
  LoaderData::for_each(
      [&](LoaderData& data) { std::ranges::transform(data.classes(), std::back_inserter(live), low_address); });
  std::ranges::sort(live);
  for (const Profile* profile : profiles_) {
    for (ReceiverCounts& call : profile->receivers()) {
      for (ReceiverCounts::Row& row : call.classes) {
        if (row.address != 0 && !std::ranges::binary_search(live, row.address)) row = {};
      }
    }
  }
}

}  // namespace vm
