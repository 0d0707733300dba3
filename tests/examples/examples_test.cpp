// Each page of the manual that has examples is a test case: they must run, and print what the page shows.
#include <algorithm>
#include <catch2/catch.hpp>
#include <filesystem>
#include <optional>
#include <set>

#include "base/format.hpp"
#include "examples/manual.hpp"
#include "support/compiler_modes.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> note_after(const Block& block, const std::string& key) {
  return block.note.starts_with(key) ? std::optional(block.note.substr(key.size())) : std::nullopt;
}

// Empty if the example can run here.
std::string reason_not_to_run(const Block& block) {
  if (const auto reason = note_after(block, "not run: ")) return *reason;
  return block.note == "only on x86-64" && !has_compiler ? "it is for x86-64" : "";
}

// As much of a checkout as the examples use. What they write stays in `root`.
void make_checkout(const fs::path& root) {
  for (const char* folder : {"build", "tools", "tmp"}) fs::create_directories(root / folder);
  for (const char* path : {"classfiles", "examples", "include", "tools/speed"}) {
    fs::create_symlink(in_source(path), root / path);
  }
  for (const char* path : {"classfiles", "cost", "tools", "vm"})
    fs::create_symlink(in_build(path), root / "build" / path);
}

struct Example {
  const Block& block;
  ShownCommand command;
};

// One shell runs them all, so that `cd` lasts. Command N leaves the files N.output and N.status in `results`.
void run_in_one_shell(const std::vector<Example>& examples, const Scratch& results) {
  const Scratch checkout;
  make_checkout(checkout.path());
  std::string script = "export PATH=$PWD/build/tools:$JAVA_HOME/bin:$PATH TMPDIR=$PWD/tmp\n";
  for (size_t i = 0; i < examples.size(); i++) {
    const ShownCommand& command = examples[i].command;
    REQUIRE_THAT(command.text, !Catch::Contains("sudo "));
    results.write(format("{}.input", i), command.input);
    script += format("{{ {0}\n}} <'{1}.input' >'{1}.output' 2>&1; echo $? >'{1}.status'\n", command.text,
                     results / std::to_string(i));
  }
  // In a session of its own there is no terminal, so the debugger reads standard input.
  constexpr int seconds = 600;
  const Outcome shell =
      run({"setsid", "--wait", "bash", results.write("script", script)}, checkout.path(), "", seconds);
  INFO("A block that is not made of commands needs a language, such as ```text.");
  REQUIRE(shell.errors == "");
  REQUIRE(shell.status == 0);
}

void check_examples(const std::vector<Example>& examples) {
  const Scratch results;
  run_in_one_shell(examples, results);
  for (size_t i = 0; i < examples.size(); i++) {
    const auto& [block, command] = examples[i];
    const std::string printed = read_file(results / format("{}.output", i));
    INFO("In the block at line " << block.line << ":\n$ " << command.text << '\n' << printed);
    if (block.shows_output()) CHECK(is_shown_by(lines_of(printed), command.output));
    // An example that fails on purpose shows how.
    if (command.output.empty()) CHECK(read_file(results / format("{}.status", i)) == "0\n");
  }
}

bool is_checked(const Block& block) { return block.is_example() || note_after(block, "from: "); }

void check_page() {
  std::vector<Block> blocks = blocks_of(read_file(in_source(Catch::getResultCapture().getCurrentTestName())));
  std::erase_if(blocks, [](const Block& block) { return !is_checked(block); });
  std::vector<Example> examples;
  Lines left_out;
  for (const Block& block : blocks) {
    if (const std::string reason = reason_not_to_run(block); !reason.empty()) {
      left_out.push_back(format("line {}: {}", block.line, reason));
    } else if (const auto file = note_after(block, "from: ")) {
      CAPTURE(block.line, *file);
      CHECK(is_quoted_from(block.lines, lines_of(read_file(in_source(*file)))));
    } else {
      for (const ShownCommand& command : block.commands()) examples.push_back({block, command});
    }
  }
  if (left_out.size() == blocks.size()) skip("none of its examples can run here");
  for (const std::string& each : left_out) skip_part(each);
  if (!examples.empty()) check_examples(examples);
}

const bool registered = [] {
  std::set<std::string> pages{"README.md"};
  for (const auto& file : fs::directory_iterator(in_source("docs"))) {
    if (file.path().extension() == ".md") pages.insert("docs" / file.path().filename());
  }
  for (const std::string& page : pages) {
    if (std::ranges::none_of(blocks_of(read_file(in_source(page))), is_checked)) continue;
    const Catch::AutoReg registration(Catch::makeTestInvoker(check_page), CATCH_INTERNAL_LINEINFO, "", {page});
  }
  return true;
}();

}  // namespace
}  // namespace vm::test
