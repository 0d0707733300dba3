#include "loader/passed_checks.hpp"

#include <algorithm>

#include "base/cache/record_coding.hpp"
#include "base/cache/startup_cache.hpp"

namespace vm {
namespace {

enum Check : uint64_t { format_checks, verifier_by_version, verifier_by_inference };

StartupCache::Shelf shelf_of(Digest file) { return StartupCache::Shelf(file.with(bytes_of("checks"))); }

Check verifier_in_use() { return options().use_stack_maps ? verifier_by_version : verifier_by_inference; }

}  // namespace

bool is_known_well_formed(Digest file) { return file && !shelf_of(file).find(format_checks).empty(); }

void note_well_formed(Digest file) {
  if (file) shelf_of(file).keep(format_checks, {1});
}

VerifiedAgainst::VerifiedAgainst(Klass* verified) : verified_(verified) { add(verified); }

void VerifiedAgainst::add(Klass* found) { steps_.push_back({found->name(), facts_about(found)}); }

Digest VerifiedAgainst::facts_about(const Klass* klass) {
  std::vector<uint64_t> facts;
  for (; klass != nullptr; klass = klass->super()) {
    const Digest file = klass->file_digest();
    if (!file) return {};
    const auto [entry, is_new] = numbers_.try_emplace(klass, numbers_.size());
    facts.push_back(entry->second);
    if (!is_new) break;
    facts.insert(facts.end(), {file.low, file.high, verified_->in_same_runtime_package(klass)});
  }
  return Digest::of(bytes_of<uint64_t>(facts));
}

void VerifiedAgainst::keep() const {
  if (!std::ranges::all_of(steps_, [](const Step& step) { return static_cast<bool>(step.facts); })) return;
  RecordWriter out;
  out.word(steps_.size());
  for (const Step& step : steps_) {
    out.text(step.name.view());
    out.list(bytes_of(std::span(&step.facts, 1)));
  }
  shelf_of(verified_->file_digest()).keep(verifier_in_use(), out.finish());
}

bool VerifiedAgainst::holds_again(Klass* verified, const std::function<Klass*(Symbol)>& load) {
  if (!verified->file_digest()) return false;
  const std::vector<uint8_t> record = shelf_of(verified->file_digest()).find(verifier_in_use());
  if (record.empty()) return false;
  RecordReader in(record);
  VerifiedAgainst now(verified);
  for (uint32_t step = 0, count = in.word(); step < count; step++) {
    const CountedSymbol name(in.text());
    if (step != 0) now.add(load(name));
    if (!std::ranges::equal(in.list<uint8_t>(), bytes_of(std::span<const Digest>(&now.steps_.back().facts, 1))))
      return false;
  }
  return true;
}

}  // namespace vm
