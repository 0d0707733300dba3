#include "loader/nests.hpp"

#include <algorithm>

#include "classfile/attributes.hpp"
#include "loader/linkage.hpp"
#include "object/known_reflection.hpp"

namespace vm {
namespace {

bool accepts_member(const Klass* host, const Klass* member) {
  if (!host->has_file() || !host->in_same_runtime_package(member)) return false;
  const ConstantPool& pool = host->file().pool;
  const std::vector<uint16_t> members = nest_member_indices(host->file());
  return std::any_of(members.begin(), members.end(),
                     [&](uint16_t index) { return member->name() == pool.text(pool.first_word(index)); });
}

}  // namespace

Klass* resolve_class_or_null(Klass* from, uint16_t index) {
  try {
    return resolve_class(from->first_version(), index);
  } catch (const JavaException&) {
    const HandleScope scope;
    const Handle error = take_pending_exception();
    if (error.klass()->is_subtype_of(known::VirtualMachineError)) throw_exception(error);
    return nullptr;
  }
}

Klass* nest_host_of(Klass* klass, Effort effort) {
  if (!klass->has_file()) return klass;
  std::atomic<Klass*>& remembered = Linkage::of(klass).nest_host;
  Klass* earlier = remembered;
  if (earlier != nullptr) return earlier;

  Klass* host = klass;
  if (const uint16_t index = nest_host_index(klass->file()); index != 0) {
    Klass* claimed =
        effort == Effort::full ? resolve_class_or_null(klass, index) : try_resolve_class(klass->first_version(), index);
    if (claimed == nullptr && effort == Effort::speculative) return nullptr;
    if (claimed != nullptr && accepts_member(claimed, klass)) host = claimed;
  }
  return remembered.compare_exchange_strong(earlier, host) ? host : earlier;
}

bool are_nestmates(Klass* first, Klass* second, Effort effort) {
  if (first == second) return true;
  const Klass* host = nest_host_of(first, effort);
  return host != nullptr && host == nest_host_of(second, effort);
}

}  // namespace vm
