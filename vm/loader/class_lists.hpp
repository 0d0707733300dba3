#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/digest.hpp"
#include "base/symbol.hpp"

namespace vm {

// Predicts which classes of java.base a run will load, and in what order, from lists in the start-up cache: that of the
// last run of the same program, or else that of what every boot has needed.
class ClassLists {
 public:
  static constexpr size_t most_classes = 1000;

  ClassLists();

  std::span<const std::string_view> expected() const { return expected_; }
  // Each takes the classes that this run has loaded so far. `hits` is how many of those were expected.
  void learn_from_boot(std::span<const CountedSymbol> loaded) const;
  void learn_from_run(std::span<const CountedSymbol> loaded, size_t hits) const;

 private:
  std::vector<Symbol> those_expected(std::span<const CountedSymbol> loaded) const;

  Digest program_;
  std::vector<uint8_t> record_;  // It holds the names.
  bool knows_program_ = false;
  std::vector<std::string_view> expected_;
};

}  // namespace vm
