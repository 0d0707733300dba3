#include "loader/class_lists.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/cache/record_coding.hpp"
#include "base/cache/startup_cache.hpp"

namespace vm {
namespace {

Digest list_for_any_boot() { return Digest::of(bytes_of("boot classes")); }

// Two programs with one name only cost time.
Digest list_for_program() {
  Digest name = list_for_any_boot();
  for (const auto& [key, value] : options().properties) {
    if (key == "java.class.path") name = name.with(bytes_of(value));
    if (key == "sun.java.command") name = name.with(bytes_of(value.substr(0, value.find(' '))));
  }
  return name;
}

template <typename Name>
void keep_list(Digest list, std::span<const Name> names) {
  RecordWriter out;
  out.word(names.size());
  for (const Symbol name : names) out.text(name.view());
  StartupCache::Shelf(list).keep(0, out.finish());
}

}  // namespace

ClassLists::ClassLists() : program_(list_for_program()), record_(StartupCache::Shelf(program_).find(0)) {
  knows_program_ = !record_.empty();
  if (!knows_program_) record_ = StartupCache::Shelf(list_for_any_boot()).find(0);
  if (record_.empty()) return;
  RecordReader in(record_);
  expected_.resize(in.word());
  for (std::string_view& name : expected_) name = in.text();
}

std::vector<Symbol> ClassLists::those_expected(std::span<const CountedSymbol> loaded) const {
  const std::unordered_set<std::string_view> names(expected_.begin(), expected_.end());
  std::vector<Symbol> hits;
  std::ranges::copy_if(loaded, std::back_inserter(hits), [&](Symbol name) { return names.contains(name.view()); });
  return hits;
}

// This list only shrinks, so it comes to hold what every program needs.
void ClassLists::learn_from_boot(std::span<const CountedSymbol> loaded) const {
  if (knows_program_) return;
  if (expected_.empty()) return keep_list(list_for_any_boot(), loaded);
  const std::vector<Symbol> common = those_expected(loaded);
  if (common.size() < expected_.size()) keep_list<Symbol>(list_for_any_boot(), common);
}

void ClassLists::learn_from_run(std::span<const CountedSymbol> loaded, size_t hits) const {
  constexpr size_t tolerated_mistakes = 10;
  if (expected_.size() - hits + loaded.size() - hits > tolerated_mistakes) keep_list(program_, loaded);
}

}  // namespace vm
