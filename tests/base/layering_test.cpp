#include <algorithm>
#include <catch2/catch.hpp>
#include <sstream>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {
namespace {

const std::vector<std::string> layers = {"base", "bytecode", "classfile", "codegen", "object", "heap", "runtime", "loader", "interp", "opto", "trace", "debug", "arch", "jdk", "launch"};

size_t height_of(const std::string& folder) { return std::find(layers.begin(), layers.end(), folder) - layers.begin(); }

std::vector<std::string> forbidden_includes(const std::string& folder, const std::string& source) {
  std::vector<std::string> found;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const bool is_above =
        line.starts_with("#include \"") && height_of(line.substr(10, line.find('/') - 10)) > height_of(folder);
    const bool is_machine = line.starts_with("#include <asmjit/") && !line.starts_with("#include <asmjit/core");
    if (is_above || (is_machine && folder != "arch")) found.push_back(line);
  }
  return found;
}

TEST_CASE("the layering rule tells includes that go up from those that go down") {
  CHECK(forbidden_includes("heap", "#include \"base/memory/memory.hpp\"\n#include \"heap/heap.hpp\"\n").empty());
  CHECK(forbidden_includes("heap", "#include \"runtime/thread.hpp\"\n#include \"../launch/boot.hpp\"\n").size() == 2);
  CHECK(forbidden_includes("interp", "#include <asmjit/x86.h>\n").size() == 1);
}

TEST_CASE("a folder includes only folders below it, and only arch knows the machine") {
  const std::filesystem::path root = in_source("vm");
  size_t sources = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(root)) {
    if (file.path().extension() != ".cpp" && file.path().extension() != ".hpp") continue;
    const std::string folder = *file.path().lexically_relative(root).begin();
    INFO(file.path());
    CHECK(height_of(folder) < layers.size());
    CHECK(forbidden_includes(folder, read_file(file)) == std::vector<std::string>{});
    sources++;
  }
  CHECK(sources > 0);
}

}  // namespace
}  // namespace vm::test
