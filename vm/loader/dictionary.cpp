#include "loader/dictionary.hpp"

#include <bit>
#include <mutex>

#include "loader/loader.hpp"

namespace vm {

Dictionary::~Dictionary() {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  for (auto& [name, entry] : entries_) {
    if (!entry.constraint) continue;
    entry.constraint->remove(entry);
    // Drop a constraint that binds only one loader now, or a long-lived loader's table would grow without end.
    const Entry* last = entry.constraint->entries.size() == 1 ? entry.constraint->entries.front() : nullptr;
    if (last != nullptr && last->klass == nullptr) last->owner->entries_.erase(Symbol(last->name));
  }
}

Dictionary::Entry& Dictionary::entry_for(Symbol name) {
  return entries_.try_emplace(name, Entry{this, name}).first->second;
}

void Dictionary::Constraint::add(Entry& entry) {
  entry.index = entries.size();
  entries.push_back(&entry);
  if (entry.klass != nullptr) note_loaded(entry.klass);
}

void Dictionary::Constraint::note_loaded(Klass* loaded) {
  klass = loaded;
  loaded_entries++;
}

void Dictionary::Constraint::remove(const Entry& entry) {
  entries.back()->index = entry.index;
  entries[entry.index] = entries.back();
  entries.pop_back();
  if (entry.klass != nullptr && --loaded_entries == 0) klass = nullptr;
}

Klass* Dictionary::find(Symbol name) const {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  const auto found = entries_.find(name);
  return found != entries_.end() ? found->second.klass : nullptr;
}

Klass* Dictionary::record(Symbol name, Klass* klass) {
  const std::lock_guard lock(Loader::get().dictionary_mutex);
  Entry& entry = entry_for(name);
  const Klass* required = entry.required_class();
  if (entry.klass != nullptr || (required != nullptr && required != klass)) return entry.klass;
  if (entry.constraint) entry.constraint->note_loaded(klass);
  return entry.klass = klass;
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
    if (entry->constraint) continue;
    const auto alone = std::make_shared<Constraint>();
    alone->add(*entry);
    entry->constraint = alone;
  }
  std::shared_ptr<Constraint> kept = one.constraint;
  std::shared_ptr<Constraint> merged = other.constraint;
  if (kept->entries.size() < merged->entries.size()) kept.swap(merged);
  // Running out of memory must not leave them half merged.
  kept->entries.reserve(std::bit_ceil(kept->entries.size() + merged->entries.size()));
  for (Entry* entry : merged->entries) {
    kept->add(*entry);
    entry->constraint = kept;
  }
  return true;
}

}  // namespace vm
