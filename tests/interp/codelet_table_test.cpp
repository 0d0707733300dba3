#include "interp/codelet_table.hpp"

#include <catch2/catch.hpp>
#include <fstream>
#include <set>
#include <thread>

#include "codegen/code_cache.hpp"
#include "interp/interpreter.hpp"
#include "interp/tuning.hpp"
#include "sample_method.hpp"

namespace vm::test {
namespace {

std::vector<LowAddress> starts_of_all(const CodeletTable& codelets, const TemplateTable& templates) {
  std::vector<LowAddress> starts;
  for (uint32_t index = 0; index < templates.size(); index++) {
    const Template& row = templates[TemplateId::at(index)];
    for (uint32_t number = 0; row.generator != nullptr && number < row.forms.variant_count(); number++) {
      if (row.is_useful(row.forms.variant(number)))
        starts.push_back(codelets.entry(TemplateId::at(index), number).start);
    }
  }
  return starts;
}

TEST_CASE("threads that ask for the folded variants at once get one codelet for each") {
  define_method("()V", "return");
  const TemplateTable& templates = Interpreter::get().templates;
  DispatchCounts counts(DispatchCounts::Detail::off);
  const size_t stubs_before = CodeCache::get().stubs().size();
  const CodeletTable codelets(templates, {.folded = true, .traced = false}, counts);
  const size_t generated_first = CodeCache::get().stubs().size() - stubs_before;

  std::vector<LowAddress> others;
  std::thread other([&] { others = starts_of_all(codelets, templates); });
  const std::vector<LowAddress> starts = starts_of_all(codelets, templates);
  other.join();
  CHECK(starts == others);
  const std::set<LowAddress> distinct(starts.begin(), starts.end());
  CHECK(distinct.size() == starts.size());
  CHECK_FALSE(distinct.contains(0));
  CHECK((generated_first < starts.size() / 2) == !is_weakly_ordered);

  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) CHECK_THAT(line, !Catch::Contains(" rwx"));
}

TEST_CASE("tuned codelets stop while there is still room for every ordinary one") {
  define_method("()V", "return");
  const TemplateTable& templates = Interpreter::get().templates;
  static DispatchCounts counts(DispatchCounts::Detail::off);
  // The names of its codelets outlive the test.
  static const CodeletTable codelets(templates, {.folded = true, .traced = false}, counts);
  const auto tuned = [&](uint32_t number) {
    TunedCodelet call;
    call.first.id = {CallKind::static_, 0};
    call.first.tuning.detail = static_cast<uint16_t>(1 + number % 60'000);
    call.first.tuning.result.implied = static_cast<int8_t>(number / 60'000);
    return codelets.tuned(call);
  };
  const LowAddress first = tuned(0);
  uint32_t made = 0;
  while (tuned(made) != 0) made++;
  CHECK((made > 10'000) == codelets.can_tune());
  CHECK(tuned(0) == first);
  CHECK(std::ranges::count(starts_of_all(codelets, templates), 0) == 0);
}

}  // namespace
}  // namespace vm::test
