#include "launch/options/option_sources.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>

#include "launch/variable.hpp"
#include "support/scratch.hpp"

namespace vm::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

Words gathered(const Words& given) {
  Words words;
  for (const OptionWord& each : gather_options(given)) words.push_back(each.word);
  return words;
}

std::string with_line_ends(const std::string& text, const std::string& line_end) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? line_end : std::string(1, c);
  return changed;
}

// `text` is ASCII.
std::string as_utf16(const std::string& text, bool is_little_endian) {
  std::string bytes = is_little_endian ? "\xFF\xFE" : "\xFE\xFF";
  for (const char c : text) bytes += is_little_endian ? std::string{c, 0} : std::string{0, c};
  return bytes;
}

TEST_CASE("options come from the flags file, JAVA_TOOL_OPTIONS, the command line and _JAVA_OPTIONS, in that order") {
  const Scratch scratch;
  const std::string flags = "-XX:Flags=" + scratch.write("flags", "+UseG1GC -XX:MaxRAM=1g");
  const Variable first("JAVA_TOOL_OPTIONS", " -Xmx16m\t-Dname='two words' -XX:Flags=overridden");
  const Variable last("_JAVA_OPTIONS", "-Xmx4m");
  CHECK(gathered({"-Da", "-XX:VMOptionsFile=" + scratch.write("options", "-Db " + flags), "-Dc"}) ==
        Words{"-XX:+UseG1GC", "-XX:MaxRAM=1g", "-Xmx16m", "-Dname=two words", "-XX:Flags=overridden", "-Da", "-Db",
              flags, "-Dc", "-Xmx4m"});
}

TEST_CASE("a file of options reads the same however it is saved") {
  const std::string clean = "# Don't change.\n-Xmx1g  # enough\n\n\t-Dcolour=#fff \"-Dpath=C:\\new folder\" \n-ea";
  const std::string windows = with_line_ends(clean + '\n', "\r\n");
  const Scratch scratch;
  for (const std::string& saved : {clean, windows, with_line_ends(clean, "\r"), "\xEF\xBB\xBF" + windows,
                                   as_utf16(windows, true), as_utf16(clean, false)}) {
    CHECK(gathered({"-XX:VMOptionsFile=" + scratch.write("options", saved)}) ==
          Words{"-Xmx1g", "-Dcolour=#fff", "-Dpath=C:\\new folder", "-ea"});
  }
  CHECK(gathered({"-XX:VMOptionsFile=" + scratch.write("options", "")}).empty());
}

TEST_CASE("options in a pipe outlast the launcher's reading of them") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  REQUIRE(write(ends[1], "-ea", 3) == 3);
  close(ends[1]);
  const Words given{"-XX:VMOptionsFile=/dev/fd/" + std::to_string(ends[0])};
  CHECK(gathered(given) == Words{"-ea"});
  CHECK(gathered(given) == Words{"-ea"});
  close(ends[0]);
}

TEST_CASE("a source of options that cannot be used is named, with the cause") {
  const Scratch scratch;
  const std::string flag = GENERATE("-XX:Flags=", "-XX:VMOptionsFile=");
  const auto check_refusal = [&](const std::string& path, const char* cause) {
    CHECK_THROWS_WITH(gathered({flag + path}), Contains(path) && Contains(cause));
  };
  check_refusal(scratch / "absent", "No such file");
  check_refusal(scratch.path(), "Is a directory");
  check_refusal(scratch.write("open", "ErrorFile=\"a"), "never closed");
  check_refusal(scratch.write("binary", std::string(8, 0)), "not a text file");
  check_refusal(scratch.write("circle", flag + scratch / "circle"), "names another file");
  const Variable variable("_JAVA_OPTIONS", "-Dname=\"open");
  CHECK_THROWS_WITH(gathered({}), Contains("_JAVA_OPTIONS") && Contains("never closed"));
}

}  // namespace
}  // namespace vm::test
