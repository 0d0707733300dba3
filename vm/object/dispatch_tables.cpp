// A class's two tables for finding a call's target: the vtable and the selector table.
#include <algorithm>
#include <mutex>

#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "object/metadata.hpp"

namespace vm {
namespace {

// Whether the method takes the vtable entry of one with its name and descriptor. By JVMS 5.4.5 it is enough that it can
// override any method that has held the entry, but before Java 7 only the latest counted.
bool takes_entry(const Method& method, uint32_t offset) {
  constexpr uint16_t java_7 = 51;
  const Klass* klass = method.holder();
  for (const Klass* super = klass->super(); offset < super->vtable_end();) {
    const Method& inherited = *super->vtable_entry(offset);
    if (!inherited.flags().is_package_private() || klass->in_same_runtime_package(inherited.holder())) return true;
    if (klass->file().major_version < java_7) break;
    super = inherited.holder()->super();
  }
  return false;
}

// A 256-bit filter of names, which spares most pairs of methods their comparison.
class NameFilter {
 public:
  void add(Symbol name) { words_[name.hash() / 64 % 4] |= uint64_t{1} << name.hash() % 64; }
  bool may_hold(Symbol name) const { return (words_[name.hash() / 64 % 4] >> name.hash() % 64 & 1) != 0; }

 private:
  std::array<uint64_t, 4> words_{};
};

bool is_virtual(const Method& method) {
  return !method.flags().has(AccessFlags::static_ | AccessFlags::private_) && method.name().c_str()[0] != '<';
}

void insert(std::span<SelectorEntry> table, SelectorEntry entry) {
  size_t index = entry.selector / sizeof(SelectorEntry);
  while (table[index % table.size()].selector != 0) index++;
  std::atomic_ref(table[index % table.size()]).store(entry, std::memory_order_release);
}

}  // namespace

void Klass::build_vtable() {
  if (is_interface()) return;
  const auto offset_of = [](size_t index) { return static_cast<uint32_t>(sizeof(Klass) + index * sizeof(LowAddress)); };
  NameFilter declared;
  for (const Method& method : methods_) declared.add(method.name());

  for (size_t index = 0; index < vtable_length_; index++) {
    const Method& inherited = *from_low<Method>(vtable()[index]);
    if (!declared.may_hold(inherited.name())) continue;
    Method* method = find_method(inherited.name(), inherited.descriptor());
    if (method == nullptr || !is_virtual(*method) || !takes_entry(*method, offset_of(index))) continue;
    // Any override of one of the two methods overrides the other too, so they share the entry. Only reflection and JNI
    // look at a final method's entry.
    if (method->flags().is_final() ||
        (!inherited.flags().is_package_private() && !method->flags().is_package_private())) {
      method->set_vtable_offset(offset_of(index));
    }
    vtable()[index] = low_address(method);
  }
  for (Method& method : methods_) {
    if (!is_virtual(method) || method.vtable_offset() != 0) continue;
    method.set_vtable_offset(offset_of(vtable_length_++));
    vtable().back() = low_address(&method);
  }

  registration = super_ != nullptr ? super_->registration : 0;
  if (options().recording.is_on() && name() == "java/lang/ref/Reference"_symbol) registration |= for_recording;
  if (const Method* finalize = find_method("finalize"_symbol, "()V"_symbol); finalize && is_virtual(*finalize)) {
    const Bytes body = finalize->code().bytes;
    const bool is_empty = body.size() == 1 && body[0] == static_cast<uint8_t>(Bytecode::return_);
    registration = (registration & ~for_finalizer) | (options().finalization && !is_empty ? for_finalizer : 0);
  }
}

const Selector& Klass::selector_for(Method* method) {
  const std::lock_guard lock(Metadata::get().selector_mutex);
  const auto found = std::find_if(selectors_.begin(), selectors_.end(),
                                  [&](const auto& selector) { return selector->method() == method; });
  return found != selectors_.end() ? **found : *selectors_.emplace_back(std::make_unique<Selector>(this, method));
}

Method* Klass::find_selected(const Selector& selector) const {
  const uint32_t mask = __atomic_load_n(&selector_mask, __ATOMIC_ACQUIRE);
  const LowAddress table = __atomic_load_n(&selector_table, __ATOMIC_ACQUIRE);
  const LowAddress key = low_address(&selector);
  // A racing reader may pair an old, smaller mask with the new table. That part may be full, so the search is bounded.
  for (uint32_t step = 0; step <= mask; step += sizeof(SelectorEntry)) {
    const SelectorEntry entry = std::atomic_ref(*from_low<SelectorEntry>(table + ((key + step) & mask))).load();
    if (entry.selector == key) return from_low<Method>(entry.target);
    if (entry.selector == 0) break;
  }
  return nullptr;
}

void Klass::add_selected(const Selector& selector, Method* target) {
  const std::lock_guard lock(Metadata::get().selector_mutex);
  if (find_selected(selector) != nullptr) return;
  const std::span<SelectorEntry> old = selector_tables_.empty() ? std::span<SelectorEntry>() : selector_tables_.back();
  // Sparse, so that most calls find their entry at the first probe.
  if (++selected_count_ * 4 > old.size()) {
    const size_t length = std::max<size_t>(16, old.size() * 2);
    const std::span table(static_cast<SelectorEntry*>(allocate_low(length * sizeof(SelectorEntry))), length);
    for (const SelectorEntry& entry : old) {
      if (entry.selector != 0) insert(table, entry);
    }
    selector_tables_.push_back(table);
    std::atomic_ref(selector_table).store(low_address(table.data()));
    std::atomic_ref(selector_mask).store(static_cast<uint32_t>(table.size_bytes() - sizeof(SelectorEntry)));
  }
  insert(selector_tables_.back(), {low_address(&selector), low_address(target)});
}

}  // namespace vm
