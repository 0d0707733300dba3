#include <algorithm>
#include <catch2/catch.hpp>
#include <filesystem>
#include <numeric>
#include <regex>

#include "base/format.hpp"
#include "support/compiler_modes.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Catch::StartsWith;

// From Debian's package visualvm.
const char* const visualvm_library = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar";
constexpr std::string_view no_reader = "it needs the package visualvm";

Command with_dump_programs() { return {"-cp", in_build("tests/heap_dump")}; }

Command dumping_to(const std::string& path) {
  return Command{"-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=" + path} + with_dump_programs();
}

Command running_out() { return {"-Xmx24m", "RunsOut"}; }

std::string output_of_jcmd(const Command& words) {
  return run(vm_run() + with_dump_programs() + running_out() + Command{jdk_tool("jcmd"), "PID"} + words).output;
}

// What VisualVM's library finds in each of these dumps of Dumped.
std::vector<std::string> describe(const Command& files) {
  const Outcome read =
      run(hotspot() + Command{"-cp", visualvm_library, in_source("tests/heap_dump/reader/DescribeDump.java")} + files);
  INFO(read.errors);
  REQUIRE(read.status == 0);
  std::vector<std::string> descriptions;
  for (const std::string& file : files) descriptions.push_back(read_file(file + ".txt"));
  return descriptions;
}

std::string without_numbers(const std::string& text) { return std::regex_replace(text, std::regex("[0-9]+"), "N"); }

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(without_numbers(entry.path().filename()));
  return names;
}

bool is_private(const std::string& file) {
  return fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write);
}

TEST_CASE("a reader finds in a dump what it finds in HotSpot's", "[each_release]") {
  if (!fs::exists(visualvm_library)) return skip(no_reader);
  std::vector<Command> vms = {hotspot(), vm_run() + Command{"-Xint"}, vm_run() + Command{"--gc-stress=20011"}};
  if (has_compiler) {
    vms.insert(vms.end(), {vm_run() + compiling_soon(5000), vm_run() + compiling_with_clock(5000)});
  } else {
    skip_part(no_compiler);
  }
  const Scratch folder;
  Command files;
  for (const Command& vm : vms) {
    files.push_back(folder / std::to_string(files.size()));
    const Outcome outcome = run(vm + dumping_to(files.back()) + Command{"-Xmx64m", "Dumped"});
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
  }
  const std::vector<std::string> found = describe(files);
  CHECK_THAT(found[0], Contains("a local of inner\na local of middle\na local of outer\n") &&
                           Contains("main: java.lang.OutOfMemoryError Dumped.main(") &&
                           Contains("class Dumped$Plugin, array, java.util.ArrayList, Dumped$PluginLoader"));
  for (size_t i = 1; i < found.size(); i++) {
    INFO(vms[i].back());
    CHECK(difference(found[i], found[0]) == "");
  }
}

TEST_CASE("only a dump of all objects has the dead ones", "[each_release]") {
  if (!fs::exists(visualvm_library)) return skip(no_reader);
  const Scratch folder;
  const Command files = {folder / "expected.hprof", folder / "live.hprof", folder / "all.hprof"};
  REQUIRE(run(hotspot() + with_dump_programs() + Command{"Dumped", files[0], "live"}).status == 0);
  REQUIRE(run(vm_run() + with_dump_programs() + Command{"Dumped", files[1], "live"}).status == 0);
  REQUIRE(run(vm_run() + with_dump_programs() + Command{"Dumped", files[2], "all"}).status == 0);
  const std::vector<std::string> found = describe(files);
  CHECK(difference(found[1], found[0]) == "");
  CHECK_THAT(found[1], Contains("garbage: 0\n"));
  CHECK_THAT(found[2], Contains("garbage: 1\n"));
}

TEST_CASE("a compressed dump is the same dump, in blocks that a reader can seek to", "[each_release]") {
  if (!fs::exists(visualvm_library)) return skip(no_reader);
  const Scratch folder;
  const Command program = {"-Xmx64m", "Dumped"};
  REQUIRE(run(vm_run() + dumping_to(folder / "plain") + program).status == 0);
  const Outcome outcome =
      run(vm_run() + dumping_to(folder / "packed.gz") + Command{"-XX:HeapDumpGzipLevel=1"} + program);
  const std::string packed = read_file(folder / "packed.gz");
  CHECK_THAT(outcome.output, Contains("[" + std::to_string(packed.size()) + " bytes in "));
  CHECK(packed.substr(10, 23) == "HPROF BLOCKSIZE=1048576");
  REQUIRE(run({"gzip", "-d", folder / "packed.gz"}).status == 0);
  const std::vector<std::string> found = describe({folder / "plain", folder / "packed"});
  CHECK(difference(found[1], found[0]) == "");
}

TEST_CASE("the first OutOfMemoryError is dumped where HotSpot would, with its words", "[each_release]") {
  const Command options = GENERATE(Command{}, Command{"-XX:HeapDumpPath=."}, Command{"-XX:HeapDumpPath=./"},
                                   Command{"-XX:HeapDumpGzipLevel=1"}, Command{"-XX:HeapDumpPath=a%p-%%p%t"},
                                   Command{"-XX:HeapDumpPath=missing/file"}, Command{"-XX:+ExitOnOutOfMemoryError"},
                                   Command{"-XX:HeapDumpPath=first", "-XX:OnOutOfMemoryError=head -c 18 first"});
  const Command words = Command{"-XX:+HeapDumpOnOutOfMemoryError"} + options + with_dump_programs() + running_out();
  const Scratch ours;
  const Scratch theirs;
  const Outcome outcome = run(vm_run() + words, ours.path());
  const Outcome expected = run(hotspot() + words, theirs.path());
  CHECK_THAT(outcome.output, StartsWith("java.lang.OutOfMemoryError: Java heap space\nDumping heap to "));
  CHECK(without_numbers(outcome.output) == without_numbers(expected.output));
  CHECK(outcome.status == expected.status);
  CHECK(names_in(ours.path()) == names_in(theirs.path()));
}

TEST_CASE("a dump is private, whatever the umask") {
  const Scratch folder;
  run(Command{"sh", "-c", "umask 0; exec \"$@\"", "sh"} + vm_run() + dumping_to(folder / "dump") + running_out());
  CHECK_THAT(read_file(folder / "dump").substr(0, 30), StartsWith("JAVA PROFILE 1.0.2"));
  CHECK(is_private(folder / "dump"));
}

TEST_CASE("a dump neither replaces a file nor follows a link") {
  const Scratch folder;
  folder.write("file", "precious");
  fs::create_symlink(folder / "target", folder / "link");
  for (const std::string name : {"file", "link"}) {
    const Outcome outcome = run(vm_run() + dumping_to(name) + running_out(), folder.path());
    CHECK_THAT(outcome.output, Contains("Unable to create " + name + ": File exists\ncaught\ncaught\n"));
  }
  CHECK(read_file(folder / "file") == "precious");
  CHECK(!fs::exists(folder / "target"));
}

TEST_CASE("a file that is overwritten becomes private, and keeps nothing of the old one") {
  if (is_emulated()) return skip(not_emulated);
  const Scratch folder;
  const std::string file = folder.write("file", "");
  fs::resize_file(file, 20'000'000);
  fs::permissions(file, fs::perms::all);
  fs::create_symlink(file, folder / "link");
  const std::string output = output_of_jcmd({"GC.heap_dump", "-overwrite", folder / "link"});
  CHECK_THAT(output, Contains("[" + std::to_string(fs::file_size(file)) + " bytes in "));
  CHECK_THAT(read_file(file).substr(0, 30), StartsWith("JAVA PROFILE 1.0.2"));
  CHECK(is_private(file));
}

TEST_CASE("the histogram counts instances and their bytes, and adds them up") {
  if (is_emulated()) return skip(not_emulated);
  CHECK_THAT(output_of_jcmd({"GC.class_histogram", "-all"}),
             Contains(":          3702          59232  RunsOut$Kept\n"));
  const std::string text = output_of_jcmd({"GC.class_histogram"});
  CHECK_THAT(text, Contains(" num     #instances         #bytes  class name (module)\n-----") &&
                       Contains(":          1234          19744  RunsOut$Kept\n") &&
                       Contains(":             1           4952  [LRunsOut$Kept;\n") &&
                       Contains("  java.lang.String (java.base@"));
  const std::regex row(R"(\n *[0-9]+: +([0-9]+) +([0-9]+) )");
  long instances = 0;
  std::vector<long> bytes;
  for (std::sregex_iterator each(text.begin(), text.end(), row), end; each != end; ++each) {
    instances += std::stol((*each)[1]);
    bytes.push_back(std::stol((*each)[2]));
  }
  CHECK(std::ranges::is_sorted(bytes, std::greater()));
  CHECK_THAT(text, Contains(format("Total {:13}  {:13}\n", instances, std::reduce(bytes.begin(), bytes.end()))));
}

TEST_CASE("a dump that does not fit leaves nothing, and the program goes on") {
  const Scratch folder;
  // The code cache is a file too, so the limit is set only once the VM has started.
  const Outcome outcome =
      run(vm_run() + dumping_to("dump") + running_out() + Command{"prlimit", "--pid", "PID", "--fsize=3000000"},
          folder.path());
  CHECK_THAT(outcome.output, Contains("Unable to create dump: File too large\ncaught\ncaught\n"));
  CHECK(fs::is_empty(folder.path()));
}

}  // namespace
}  // namespace vm::test
