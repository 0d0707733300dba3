#include <catch2/catch.hpp>

#include "base/build_facts.hpp"
#include "base/build_kind.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/options/option_parser.hpp"
#include "launch/variable.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm {
namespace {

using Catch::Contains;
using test::Variable;
using Words = std::vector<std::string>;
using Properties = decltype(Options::properties);

Options parse(const Words& words) { return parse_vm_options(words); }

std::string make_jdk(const test::Scratch& folder, const std::string& version) {
  folder.write("release", "IMPLEMENTOR=\"Test\"\nJAVA_VERSION=\"" + version + "\"\n");
  for (const char* part : {"lib/modules", "lib/libjava.so", "lib/libjimage.so"}) folder.write(part, "");
  return folder.path();
}

TEST_CASE("sizes take a unit, and the last one counts") {
  const Options chosen = parse({"-Xmx1g", "-Xmx2G", "-Xms4194304", "-Xss512k"});
  CHECK(chosen.max_heap == 2 * gigabyte);
  CHECK(chosen.initial_heap == 4 * megabyte);
  CHECK(chosen.stack_size == 512 * kilobyte);
  CHECK(parse({"-XX:ThreadStackSize=2048"}).stack_size == 2 * megabyte);
}

TEST_CASE("a wrong option is named, with a way out") {
  const std::string word =
      GENERATE("-Xmx", "-Xmx12q", "-Xmx1.5g", "-Xmx-1", "-Xmx99999999999t", "-Xmx1k", "-Xss1", "-D", "--gc-stress=0",
               "--no-fold=yes", "--no-fol", "--", "-", "-Xbogus", "--jdk", "--trace-at=0", "--trace-at=-3",
               "--trace-at=1e3", "--trace-format=xml", "-agentlib:=options");
  CHECK_THROWS_WITH(parse({word}), Contains(word) && Contains("\n    "));
}

TEST_CASE("options that contradict each other are refused") {
  CHECK_THROWS_WITH(parse({"-Xms64m", "-Xmx32m"}), Contains("Lower -Xms"));
  CHECK_THROWS_WITH(parse({"--trace-format=jsonl"}), Contains(is_product ? "product" : "--trace-output=FILE"));
}

TEST_CASE("a trace flag turns tracing on and fixes the run, unless this is a product build") {
  const Words words{"--trace-at=42", "--trace-format=jsonl", "--trace-output=a b"};
  if (is_product) {
    CHECK_THROWS_WITH(parse(words), Contains("product build"));
    return test::skip_part(test::no_tracer);
  }
  const Options chosen = parse(words);
  CHECK(chosen.trace.print);
  CHECK(chosen.deterministic);
  CHECK(chosen.trace.first_step == 42);
  CHECK(chosen.trace.format == TraceFormat::jsonl);
  CHECK(chosen.trace.output == "a b");
}

TEST_CASE("switches set what they name") {
  CHECK_FALSE(parse({"--no-fold"}).fold);
  CHECK_FALSE(parse({"-Xverify:none"}).use_stack_maps);
  CHECK(parse({"--gc-stress"}).gc_stress == 1);
  CHECK(parse({"--gc-stress=50"}).gc_stress == 50);
  CHECK(parse({"-Xbootclasspath/a:a:b", "-Xbootclasspath/a:c"}).boot_class_path == Words{"a", "b", "c"});
}

TEST_CASE("module options become properties, numbered by kind") {
  CHECK(parse({"--add-opens=a/b=c", "--add-modules=m", "--add-opens=d/e=f", "--module-path=p", "-Dx=y=z", "-De"})
            .properties == Properties{{"jdk.module.addopens.0", "a/b=c"},
                                      {"jdk.module.addmods.0", "m"},
                                      {"jdk.module.addopens.1", "d/e=f"},
                                      {"jdk.module.path", "p"},
                                      {"x", "y=z"},
                                      {"e", ""}});
}

TEST_CASE("assertion flags name all classes, a package or a class") {
  std::string rules;
  for (const AssertionRule& rule : parse({"-ea", "-da:a.b...", "-enableassertions:a.b.C", "-ea:..."}).assertions) {
    rules += (rule.enabled ? "+" : "-") + rule.name + (rule.is_package ? "* " : " ");
  }
  CHECK(rules == "+ -a.b* +a.b.C +* ");
}

TEST_CASE("tuning flags are accepted, and reported as arguments without the launcher's own") {
  CHECK(parse({"-XX:+UseG1GC", "-Djava.class.path=.", "-server", "exit", "-Xshare:off"}).arguments ==
        Words{"-XX:+UseG1GC", "-server", "-Xshare:off"});
}

TEST_CASE("an embedder may have unknown -X options skipped, but no others") {
  CHECK(parse_vm_options_leniently(Words{"-Xbogus", "_hook", "-Xmx8m"}).max_heap == 8 * megabyte);
  CHECK_THROWS_AS(parse_vm_options_leniently(Words{"--bogus"}), OptionError);
}

TEST_CASE("the JDK is --jdk, else a supported JAVA_HOME, else the build's") {
  const test::Scratch first;
  const test::Scratch second;
  const Variable home("JAVA_HOME", make_jdk(first, "17.0.2"));
  CHECK(parse({}).jdk == first.path());
  CHECK(parse({"--jdk=" + make_jdk(second, "17")}).jdk == second.path());
  CHECK(parse({"-Djava.home=" + second.path().native()}).jdk == second.path());
  make_jdk(first, "21.0.1");
  CHECK(parse({}).release == 21);
  make_jdk(first, "22");
  CHECK(parse({}).jdk == std::filesystem::canonical(default_jdk));
}

TEST_CASE("a wrong JDK is refused with the cause") {
  const test::Scratch folder;
  CHECK_THROWS_WITH(parse({"--jdk=" + folder / "absent"}), Contains("no such folder"));
  CHECK_THROWS_WITH(parse({"--jdk=" + folder.path().native()}), Contains("no `release` file"));
  CHECK_THROWS_WITH(parse({"--jdk=" + make_jdk(folder, "1.8.0_392")}), Contains("it is Java 8"));
  CHECK_THROWS_WITH(parse({"--jdk=" + make_jdk(folder, "24.0.2")}),
                    Contains("it is Java 24") && Contains("17, 21 or 25"));
  make_jdk(folder, "17");
  std::filesystem::remove(folder / "lib/modules");
  CHECK_THROWS_WITH(parse({"--jdk=" + folder.path().native()}), Contains("no lib/modules"));
}

TEST_CASE("an argument file has comments, quotes, escapes and continued lines") {
  CHECK(split_argument_file("-cp \"a b\":c # note\n'' \"x\\ty\\\\\" a\\b \"one\\\n   two\" \"open\nlast") ==
        Words{"-cp", "a b:c", "", "x\ty\\", "a\\b", "onetwo", "open", "last"});
}

TEST_CASE("an argument file reads the same as Windows saves it") {
  CHECK(split_argument_file("\xEF\xBB\xBF-ea # note\r\n\"a\\\r\n b\"\r\n") == Words{"-ea", "ab"});
  CHECK(split_argument_file(std::string_view("\xFF\xFE\xE9\0\r\0\n\0x\0", 10)) == Words{"\xC3\xA9", "x"});
}

}  // namespace
}  // namespace vm
