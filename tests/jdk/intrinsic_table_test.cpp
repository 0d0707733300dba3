// A row with a misspelt name would only cost speed, so no other test would notice it.
#include <algorithm>
#include <catch2/catch.hpp>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "base/settings/releases.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "interp/template_table.hpp"
#include "launch/jdks/installed_jdks.hpp"
#include "support/process.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

const IntrinsicClass& class_called(std::string_view name) {
  const auto found = std::ranges::find(intrinsic_table(), name, &IntrinsicClass::name);
  REQUIRE(found != intrinsic_table().end());
  return *found;
}

Expansion expansion_of_unsafe(std::string_view method, std::string_view descriptor) {
  const Intrinsic* row = class_called("jdk/internal/misc/Unsafe").find(method, descriptor);
  return row != nullptr ? row->expansion : Expansion::none;
}

// The word of a line of javap's listing that ends at `end`.
std::string word_before(const std::string& line, size_t end) {
  const size_t start = line.rfind(' ', end - 1) + 1;
  return line.substr(start, end - start);
}

// The rows that the JDK's methods find. javap goes on past a class that the release lacks.
std::set<const Intrinsic*> rows_found_in(const Jdk& jdk) {
  Command javap{jdk.home + "/bin/javap", "-private", "-s", "--module", "java.base"};
  for (const IntrinsicClass& klass : intrinsic_table()) javap.emplace_back(klass.name);
  std::istringstream listing(run(javap).output);

  std::set<const Intrinsic*> found;
  const IntrinsicClass* klass = nullptr;
  std::string method;
  for (std::string line; std::getline(listing, line);) {
    if (line.ends_with('{')) {
      std::string name = word_before(line, line.find_first_of(" <", line.find("class ") + sizeof "class"));
      std::ranges::replace(name, '.', '/');
      klass = &class_called(name);
    } else if (line.starts_with("    descriptor: (")) {
      found.insert(klass->find(method, word_before(line, line.size())));
    } else {
      method = word_before(line, line.find('('));
    }
  }
  return found;
}

TEST_CASE("a method takes the first row whose patterns it fits") {
  CHECK(expansion_of_unsafe("getShort", "(Ljava/lang/Object;J)S") == Expansion::load);
  CHECK(expansion_of_unsafe("getShortAcquire", "(Ljava/lang/Object;J)S") == Expansion::ordered_load);
  CHECK(expansion_of_unsafe("putReferenceRelease", "(Ljava/lang/Object;JLjava/lang/Object;)V") == Expansion::store);
  CHECK(expansion_of_unsafe("getShort", "(J)S") == Expansion::none);
  CHECK(expansion_of_unsafe("putIntUnaligned", "(Ljava/lang/Object;JIZ)V") == Expansion::none);
  CHECK(expansion_of_unsafe("getAndAddInt", "(Ljava/lang/Object;JI)I") == Expansion::none);
}

TEST_CASE("each class has all its rows in one place") {
  for (const IntrinsicClass& klass : intrinsic_table()) {
    INFO(klass.name);
    CHECK(&class_called(klass.name) == &klass);
  }
}

TEST_CASE("each Template that a row names exists") {
  const TemplateTable templates;
  std::set<std::string> names;
  for (uint32_t index = 0; index < templates.size(); index++) names.insert(templates[TemplateId::at(index)].name);
  for (const IntrinsicClass& klass : intrinsic_table()) {
    for (const Intrinsic& row : klass.rows) {
      INFO(klass.name << '.' << row.name);
      if (row.replacement.template_name != nullptr) CHECK(names.contains(row.replacement.template_name));
    }
  }
}

TEST_CASE("each row is found by a method of some supported release") {
  if (is_emulated()) return skip(not_emulated);
  std::set<const Intrinsic*> found;
  for (const int release : supported_releases) {
    const std::vector<Jdk> jdks = installed_jdks();
    const auto jdk = std::ranges::find(jdks, release, &Jdk::release);
    if (jdk == jdks.end()) return skip(format("JDK {} is not installed", release));
    found.merge(rows_found_in(*jdk));
  }
  // Only the later updates of its releases have this method, and those that are installed may be older.
  found.insert(class_called("java/lang/ref/Reference").find("get0", "()Ljava/lang/Object;"));
  for (const IntrinsicClass& klass : intrinsic_table()) {
    for (const Intrinsic& row : klass.rows) {
      INFO(klass.name << '.' << row.name << row.descriptor);
      CHECK(found.contains(&row));
    }
  }
}

}  // namespace
}  // namespace vm::test
