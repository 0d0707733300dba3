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
  // The entries that must agree. It names no class itself, so unloading only has to take entries out.
  using Constraint = std::vector<Entry*>;

  struct Entry {
    Klass* required_class() const;

    Dictionary* owner;
    CountedSymbol name;
    Klass* klass = nullptr;
    std::shared_ptr<Constraint> constraint = nullptr;
  };

  Entry& entry_for(Symbol name);

  std::unordered_map<Symbol, Entry> entries_;
};

}  // namespace vm
