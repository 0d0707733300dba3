// A library of the JDK does not load unless the VM has every function that it imports.
#include <set>
#include <sstream>

#include "releases/compiled.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

std::set<std::string> vm_symbols_of(const std::string& library, const std::string& kind) {
  const Outcome listing = run({"nm", "--dynamic", "--just-symbols", kind, library});
  REQUIRE(listing.status == 0);
  std::set<std::string> names;
  std::istringstream lines(listing.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with("@SUNWprivate_1.1")) names.insert(line.substr(0, line.find('@')));
  }
  return names;
}

TEST_CASE("the VM has all that the JDK imports", "[imports]") {
  std::set<std::string> needed{"JVM_ReferenceGet", "JVM_AOTEndRecording"};  // 25.0.5 has these, and 25.0.3 does not.
  for (const auto& file : fs::directory_iterator(tested_jdk().home + "/lib")) {
    if (file.is_regular_file() && file.path().extension() == ".so")
      needed.merge(vm_symbols_of(file.path(), "--undefined-only"));
  }
  CHECK(needed.contains("JVM_ActiveProcessorCount"));
  for (const std::string& name : vm_symbols_of(in_build("vm/libjvm.so"), "--defined-only")) needed.erase(name);
  CHECK(needed == std::set<std::string>{});
}

Outcome start_with_libjava(const std::string& libjava) {
  const Scratch home;
  fs::create_directory(home / "lib");
  for (const std::string part : {"release", "lib/modules", "lib/libjimage.so"})
    fs::create_symlink(tested_jdk().home + "/" + part, home / part);
  fs::create_symlink(libjava, home / "lib/libjava.so");
  return run(vm_run() + Command{"--jdk", home.path(), "Main"});
}

TEST_CASE("a JDK that imports more is told from a damaged one", "[imports]") {
  const Outcome later = start_with_libjava(in_build("tests/releases/liblater_update.so"));
  CHECK(later.status == 2);
  CHECK_THAT(later.errors, Contains("libjava.so") && Contains("JVM_AddedLater") && Contains("an earlier update"));
  const Outcome damaged = start_with_libjava(tested_jdk().home + "/release");
  CHECK(damaged.status == 2);
  CHECK_THAT(damaged.errors, Contains("libjava.so") && Contains("Reinstall"));
}

}  // namespace
}  // namespace vm::test
