#include "launch/flags/hotspot_flags.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "base/build_kind.hpp"
#include "base/settings/heap_sizes.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/options/option_parser.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

Options options_of(const std::string& line) { return parse_vm_options(split_variable("the test", line)); }
Words warnings_of(const std::string& line) { return options_of(line).warnings; }

std::vector<HotSpotFlag> whole_table() {
  std::vector<HotSpotFlag> flags = unhonoured_flags();
  flags.insert(flags.end(), honoured_flags().begin(), honoured_flags().end());
  return flags;
}

TEST_CASE("each flag has one class") {
  std::multiset<std::string_view> names;
  for (const HotSpotFlag& flag : whole_table()) names.insert(flag.name);
  for (const std::string_view name : names) {
    if (names.count(name) != 1) FAIL_CHECK(name << " is in the table twice");
  }
  CHECK(names.size() > 1000);
}

TEST_CASE("a row for an -XX flag is honoured in the table too, so that the flag can be read") {
  for (const OptionRow& row : option_table()) {
    if (!row.name.starts_with(flag_prefix) || row.name == "-XX:StartFlightRecording") continue;
    const HotSpotFlag* flag = flag_set_by(row.name);
    CAPTURE(row.name);
    CHECK((flag != nullptr && flag->kind == FlagClass::honoured));
  }
}

TEST_CASE("the tuning flags of real start-up scripts are accepted quietly") {
  CHECK(
      warnings_of("-server -Xshare:auto -Xmn64m -Xnoclassgc -XX:+UseG1GC -XX:MaxGCPauseMillis=200 -XX:+AlwaysPreTouch "
                  "-XX:MaxMetaspaceSize=384m -XX:+UseStringDeduplication -XX:-OmitStackTraceInFastThrow "
                  "-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:TieredStopAtLevel=1 "
                  "-XX:SoftRefLRUPolicyMSPerMB=50 -XX:CICompilerCount=2 -XX:+UseCompressedOops -XX:-UsePerfData "
                  "-XX:+EnableDynamicAgentLoading -XX:HeapDumpPath=data -XX:ErrorFile=hs_err_%p.log -XX:UseSVE=0 "
                  "-XX:SharedArchiveFile=app.jsa -Xlog:disable -Xlog:all=warning:stderr -Xlog:jni+resolve=off")
          .empty());
}

TEST_CASE("the serial collector has one thread, wherever it is asked for") {
  CHECK(options_of("-XX:ParallelGCThreads=5").gc_threads == 5);
  CHECK(options_of("-XX:+UseSerialGC -XX:ParallelGCThreads=5").gc_threads == 1);
  CHECK(options_of("-XX:ParallelGCThreads=5 -XX:+UseSerialGC").gc_threads == 1);
  CHECK(options_of("-XX:ParallelGCThreads=5 -XX:+UseSerialGC -XX:-UseSerialGC").gc_threads == 5);
  CHECK(options_of("-XX:+UseSerialGC -XX:-UseSerialGC").gc_threads == 0);
}

TEST_CASE("a fixed flag gets one warning, unless it asks for what is so already") {
  CHECK(warnings_of("-XX:-UseCompressedOops -XX:-UseCompressedOops") ==
        Words{"-XX:-UseCompressedOops is ignored: this VM always runs as with -XX:+UseCompressedOops."});
  CHECK(warnings_of("-XX:OnError=gdb") == Words{"-XX:OnError=gdb is ignored: this VM lacks that feature."});
  CHECK(warnings_of("-XX:ObjectAlignmentInBytes=0x8 -XX:OnError= -XX:+CheckJNICalls -XX:-CheckJNICalls").empty());
  const std::string word =
      GENERATE("-XX:hashCode=2", "-XX:+HeapDumpBeforeFullGC", "-XX:+UseEpsilonGC", "-Xcheck:jni", "-Xlog:gc*",
               "-Xlog:gc:file=gc.log", "-Xloggc:gc.log", "-Xshare:dump", "-verbose:jni", "-Djdk.module.addmods.0=a");
  const Words warnings = warnings_of(word + " -XX:+IgnoreUnrecognizedVMOptions");
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], Catch::StartsWith(word + " is ignored: "));
}

TEST_CASE("an unknown flag gets one warning, with the nearest known flag as it should be written") {
  CHECK(warnings_of("-XX:+ExitOnOutOfMemory") ==
        Words{"-XX:+ExitOnOutOfMemory is ignored: there is no such flag. The nearest is -XX:+ExitOnOutOfMemoryError."});
  CHECK(nearest_flag_word("-XX:MaxRamPercentage=75") == "-XX:MaxRAMPercentage=75");
  CHECK(nearest_flag_word("-XX:DisableExplicitGC=false") == "-XX:-DisableExplicitGC");
  CHECK(nearest_flag_word("-XX:+MaxRAM") == "-XX:MaxRAM=VALUE");
  CHECK(nearest_flag_word("-XX:+MaxRAM=1g") == "-XX:MaxRAM=1g");
  CHECK_THAT(warnings_of("-XX:\x1B[2J").at(0), Contains("\\x1b[2J") && !Contains("\x1B"));
  CHECK_THROWS_WITH(options_of("-Xmz64m"), Contains("-Xmz64m; the nearest is -Xmx."));
  CHECK_THROWS_WITH(options_of("--gcstress=3"), Contains("the nearest is --gc-stress."));
}

TEST_CASE("a slip in any letter of an honoured flag is traced back to that flag") {
  std::mt19937 random(1);
  for (const HotSpotFlag& flag : honoured_flags()) {
    std::string name(flag.name);
    name[random() % name.size()] = '_';
    CHECK(nearest_flag_word(flag_word(name, flag.type, "1")) == flag_word(flag.name, flag.type, "1"));
  }
}

TEST_CASE("IgnoreUnrecognizedVMOptions covers every unknown word, wherever it stands") {
  CHECK(warnings_of("-XX:+Bogus -Xbogus --bogus -XX:+IgnoreUnrecognizedVMOptions -bogus").empty());
  CHECK(warnings_of("-XX:+IgnoreUnrecognizedVMOptions -XX:+Bogus -XX:-IgnoreUnrecognizedVMOptions").size() == 1);
}

TEST_CASE("a value that an honoured flag cannot have is refused") {
  const std::string word =
      GENERATE("-XX:MaxRAM=lots", "-XX:MaxRAM=0x", "-XX:MaxRAMPercentage=75%", "-XX:MaxRAMPercentage=62,5",
               "-XX:MaxRAMPercentage=101", "-XX:MinRAMPercentage=nan", "-XX:MaxRAMFraction=0",
               "-XX:MaxJavaStackTraceDepth=-1", "-XX:ActiveProcessorCount=", "-XX:TieredStopAtLevel=5");
  CHECK_THROWS_WITH(options_of(word), Contains(word) && Contains("\n    Give "));
}

TEST_CASE("numbers may be hexadecimal") {
  CHECK(options_of("-Xmx0x4000000").max_heap == 64 * megabyte);
  CHECK(options_of("-XX:MaxHeapSize=0X4aM").max_heap == 74 * megabyte);
  CHECK(options_of("-XX:MaxJavaStackTraceDepth=0x10").stack_trace_depth == 16);
}

TEST_CASE("the last setting of a flag counts") {
  CHECK(options_of("-XX:+DisableExplicitGC -XX:-DisableExplicitGC").explicit_gc);
  CHECK_FALSE(options_of("-XX:+TraceBytecodes -XX:-TraceBytecodes").trace.is_on);
  CHECK(options_of("-XX:TieredStopAtLevel=0 -XX:TieredStopAtLevel=1").compiler.is_enabled);
  CHECK_FALSE(options_of("-XX:TieredStopAtLevel=1 -XX:TieredStopAtLevel=0").compiler.is_enabled);
  CHECK_FALSE(options_of("-Xint -XX:TieredStopAtLevel=1 -XX:+UseCompiler").compiler.is_enabled);
  CHECK(options_of("-XX:MaxHeapSize=1g -Xmx8m").max_heap == 8 * megabyte);
}

TEST_CASE("each OnOutOfMemoryError adds a line to the commands") {
  CHECK(options_of("-XX:OnOutOfMemoryError=a -XX:OnOutOfMemoryError=b").on_out_of_memory.commands == "a\nb");
}

TEST_CASE("StopInterpreterAt enters the debugger, counting every bytecode") {
  CHECK_FALSE(options_of("-XX:StopInterpreterAt=0").trace.is_on);
  if (is_product) {
    CHECK_THROWS_WITH(options_of("-XX:StopInterpreterAt=9"), Contains("product build"));
    return test::skip_part(test::no_tracer);
  }
  const TraceOptions trace = options_of("-XX:StopInterpreterAt=9").trace;
  CHECK(trace.stop_at == 9);
  CHECK(trace.scope == Words{"all"});
}

// The figures are those of HotSpot's -XX:+PrintFlagsFinal.
TEST_CASE("the heap is sized by HotSpot's rules") {
  const auto megabytes = [](size_t memory, const std::string& line) {
    return heap_sizes_for(options_of(line), memory * megabyte).max / megabyte;
  };
  CHECK(megabytes(1024, "") == 256);
  CHECK(megabytes(256, "") == 126);
  CHECK(megabytes(100, "") == 50);
  CHECK(megabytes(8192, "-XX:MaxRAM=1g") == 256);
  CHECK(megabytes(1024, "-XX:MaxRAMPercentage=10") == 126);
  CHECK(megabytes(200, "-XX:MaxRAMPercentage=90") == 100);
  CHECK(megabytes(1024, "-XX:MinRAMPercentage=5") == 52);
  CHECK(megabytes(1024, "-XX:MaxRAMFraction=2") == 512);
  CHECK(megabytes(1024, "-XX:MaxRAMPercentage=75.0 -XX:MaxRAMFraction=2") == 768);
  CHECK(megabytes(1024, "-XX:ErgoHeapSizeLimit=100m") == 100);
  CHECK(megabytes(1024, "-Xms512m") == 512);
  CHECK(megabytes(1024, "-Xmx64m -XX:MaxRAMPercentage=75") == 64);
  CHECK(heap_sizes_for(options_of("-XX:InitialRAMPercentage=12.5"), gigabyte).initial == 128 * megabyte);
  CHECK(heap_sizes_for(options_of("-XX:InitialRAMPercentage=50"), gigabyte).initial == 256 * megabyte);
}

}  // namespace
}  // namespace vm::test
