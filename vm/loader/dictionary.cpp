#include "loader/dictionary.hpp"

#include <mutex>

#include "loader/loader.hpp"

namespace vm {

Dictionary::~Dictionary() {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  for (auto& [name, entry] : entries_) {
    if (!entry.constraint) continue;
    std::erase(*entry.constraint, &entry);
    // Drop a constraint that binds only one loader now, or a long-lived loader's table would grow without end.
    const Entry* last = entry.constraint->size() == 1 ? entry.constraint->front() : nullptr;
    if (last != nullptr && last->klass == nullptr) last->owner->entries_.erase(Symbol(last->name));
  }
}

Dictionary::Entry& Dictionary::entry_for(Symbol name) {
  return entries_.try_emplace(name, Entry{this, name}).first->second;
}

Klass* Dictionary::Entry::required_class() const {
  if (klass != nullptr || !constraint) return klass;
  for (const Entry* peer : *constraint) {
    if (peer->klass != nullptr) return peer->klass;
  }
  return nullptr;
}

Klass* Dictionary::find(Symbol name) const {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  const auto found = entries_.find(name);
  return found != entries_.end() ? found->second.klass : nullptr;
}

Klass* Dictionary::record(Symbol name, Klass* klass) {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  Entry& entry = entry_for(name);
  if (const Klass* required = entry.required_class(); required == nullptr || required == klass) entry.klass = klass;
  return entry.klass;
}

bool Dictionary::constrain(Symbol name, Dictionary& first, Dictionary& second) {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  Entry& one = first.entry_for(name);
  Entry& other = second.entry_for(name);
  if (one.klass != nullptr && other.klass != nullptr) return one.klass == other.klass;
  if (one.constraint && one.constraint == other.constraint) return true;
  const Klass* required = one.required_class();
  const Klass* also_required = other.required_class();
  if (required != nullptr && also_required != nullptr && required != also_required) return false;

  for (Entry* entry : {&one, &other}) {
    if (!entry->constraint) entry->constraint = std::make_shared<Constraint>(1, entry);
  }
  std::shared_ptr<Constraint> kept = one.constraint;
  std::shared_ptr<Constraint> merged = other.constraint;
  if (kept->size() < merged->size()) kept.swap(merged);
  kept->insert(kept->end(), merged->begin(), merged->end());
  for (Entry* entry : *merged) entry->constraint = kept;
  return true;
}

}  // namespace vm
