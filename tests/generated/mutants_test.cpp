// A damaged class must be accepted or rejected as on HotSpot, unless docs/verification.md says why not.

#include <catch2/catch.hpp>
#include <iostream>
#include <map>
#include <regex>

#include "settings.hpp"
#include "support/scratch.hpp"

namespace vm::test {
namespace {

struct Verdicts {
  std::string mutant;  // Its seed, its class and its edits.
  std::string ours;
  std::string hotspots;

  bool agree() const { return (ours == "accepted") == (hotspots == "accepted"); }
  std::string text() const { return mutant + "\n  here: " + ours + "\n  HotSpot: " + hotspots; }
};

struct KnownDifference {
  const char* name;
  const char* pattern;  // For Verdicts::text().
};

constexpr KnownDifference known_differences[] = {
    {"names before version 49", R"(version 4[5-8]\n  here: accepted\n.*(Illegal \w+ name|illegal signature))"},
};

const KnownDifference* explain(const Verdicts& verdicts) {
  for (const KnownDifference& known : known_differences) {
    if (std::regex_search(verdicts.text(), std::regex(known.pattern))) return &known;
  }
  return nullptr;
}

std::vector<Verdicts> judge(const Command& mutants) {
  const Outcome ours = run(vm_run() + generator_classes() + mutants);
  const Outcome expected = run(quick_hotspot() + mutants);
  CAPTURE(ours.errors, expected.errors);
  INFO(
      "The last verdicts here: " << ours.output.substr(ours.output.size() - std::min<size_t>(ours.output.size(), 300)));
  REQUIRE(ours.status == 0);
  REQUIRE(expected.status == 0);
  std::vector<Verdicts> all;
  std::istringstream our_lines(ours.output);
  std::istringstream expected_lines(expected.output);
  for (Verdicts each; std::getline(our_lines, each.mutant, '\t') && std::getline(our_lines, each.ours) &&
                      std::getline(expected_lines, each.mutant, '\t') && std::getline(expected_lines, each.hotspots);) {
    all.push_back(each);
  }
  return all;
}

// The fewest of the seed's edits on which the two still disagree.
Verdicts reduce_mutant(const Scratch& originals, const Verdicts& whole) {
  const std::string seed = whole.mutant.substr(0, whole.mutant.find(' '));
  for (const Verdicts& part : judge({"-Dparts=true", "Mutants", originals.path(), seed, "1"})) {
    if (!part.agree()) return part;
  }
  return whole;
}

void gather_originals(const Scratch& originals) {
  REQUIRE(run(quick_hotspot() + Command{"RandomGenerator", originals.path(), "0", "24"}).errors == "");
  for (const auto& file : std::filesystem::directory_iterator(in_build("tests/generated"))) {
    if (file.path().extension() == ".class") std::filesystem::copy(file, originals.path());
  }
}

TEST_CASE("mutated classes are accepted and rejected as on HotSpot") {
  const Scratch originals;
  gather_originals(originals);
  const int count = number_setting("VM_TEST_MUTANTS", 2000);
  const std::vector<Verdicts> all = judge(
      {"Mutants", originals.path(), std::to_string(number_setting("VM_TEST_FIRST_SEED", 0)), std::to_string(count)});
  REQUIRE(std::ssize(all) == count);

  std::map<std::string, int> tally;
  for (const Verdicts& each : all) {
    if (each.agree()) {
      tally[each.ours == "accepted" ? "accepted" : "rejected"]++;
    } else if (const KnownDifference* known = explain(each)) {
      tally[known->name]++;
    } else {
      constexpr int most_reduced = 5;
      FAIL_CHECK("Seed " << (tally["unexplained"]++ < most_reduced ? reduce_mutant(originals, each) : each).text());
    }
  }
  for (const auto& [kind, number] : tally) std::cout << "mutants, " << kind << ": " << number << '\n';
  CHECK(tally["accepted"] >= count / 20);
  CHECK(tally["rejected"] >= count / 2);
}

}  // namespace
}  // namespace vm::test
