#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "base/symbol.hpp"

namespace vm {

class Klass;

// The classes that one loader has defined or initiated, and its loading constraints (JVMS 5.3.4).
class Dictionary {
 public:
  Dictionary() = default;
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary();

  Klass* find(Symbol name) const;
  // Returns what the name now means: an earlier class if there is one, or null if a constraint forbids `klass`.
  Klass* record(Symbol name, Klass* klass);
  // Requires that the name mean the same class in both. False if it is too late.
  static bool constrain(Symbol name, Dictionary& first, Dictionary& second);

 private:
  struct Entry;

  // The entries that must agree. Every script of an engine may be among them, so nothing searches the list.
  struct Constraint {
    void add(Entry& entry);
    void note_loaded(Klass* loaded);
    void remove(const Entry& entry);

    std::vector<Entry*> entries;
    size_t loaded_entries = 0;
    Klass* klass = nullptr;  // That of the loaded entries, which keep it alive.
  };

  struct Entry {
    Klass* required_class() const { return constraint ? constraint->klass : klass; }

    Dictionary* owner;
    CountedSymbol name;
    Klass* klass = nullptr;
    std::shared_ptr<Constraint> constraint = nullptr;
    size_t index = 0;  // In the constraint's list.
  };

  Entry& entry_for(Symbol name);

  std::unordered_map<Symbol, Entry> entries_;
};

}  // namespace vm
