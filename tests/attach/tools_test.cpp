// The JDK's own tools, against this VM and on it.
#include <filesystem>
#include <regex>

#include "attach/target.hpp"
#include "base/format.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

bool has_match(const std::string& text, const std::string& pattern) {
  return std::regex_search(text, std::regex(pattern));
}

Outcome run_tool_here(const std::string& main_class, const Command& arguments) {
  return run(vm_run() + Command{"-m", "jdk.jcmd/sun.tools." + main_class} + arguments);
}

TEST_CASE("jps lists the process, with its arguments and options", "[each_release]") {
  const Target target({"-Dcolour=red", "-Xmx64m"});
  const std::string line = "(^|\n)" + target.pid() + " Waiting one two .*-Dcolour=red -Xmx64m";
  CHECK(has_match(run_tool("jps", {"-lmv"}).output, line));
  CHECK(has_match(run_tool_here("jps.Jps", {"-lmv"}).output, line));
  CHECK_THAT(run_tool_here("jcmd.JCmd", {target.pid(), "VM.flags"}).output, Contains("-XX:MaxHeapSize=67108864 "));
}

TEST_CASE("jstat shows no number that the VM does not have", "[each_release]") {
  const Target target;
  for (const char* table : {"-gc", "-gcutil", "-class", "-compiler"}) {
    const std::string output = run_tool("jstat", {table, "-t", target.pid()}).output;
    CAPTURE(output);
    const std::string values = output.substr(output.find("Timestamp"));
    CHECK(has_match(values, "\n *(-|\\d{1,2}\\.\\d) [- ]+\n$"));  // JDK 25 works the first out from the start time.
  }
}

TEST_CASE("jstack shows frames, locks and the system's id of each thread", "[each_release]") {
  const Target target;
  const std::string dump = run_tool("jstack", {"-l", target.pid()}).output;
  CHECK_THAT(dump, Contains("\tat Waiting.main(Waiting.java:"));
  CHECK(has_match(
      dump, R"(synchronizers:\n(\t- .*\n)*\t- <0x\w+> \(a java.util.concurrent.locks.ReentrantLock\$NonfairSync\))"));
  std::smatch id;
  REQUIRE(std::regex_search(dump, id, std::regex(R"("Attach Listener" #\d+ daemon .* nid=(\w+) runnable)")));
  if (is_emulated()) return skip_part(not_emulated);
  CHECK(read_file(format("/proc/{}/task/{}/comm", target.id(), std::stoi(id[1], nullptr, 0))) == "Attach Listener\n");
  CHECK(target.output() == "ready\n");
}

TEST_CASE("jmap counts and dumps the heap", "[each_release]") {
  const Target target;
  CHECK_THAT(run_tool("jmap", {"-histo", target.pid()}).output, Contains("Waiting$Dropped"));
  const std::string live = run_tool("jmap", {"-histo:live", target.pid()}).output;
  CHECK(has_match(live, R"( 123 +984 +Waiting\$Kept\n)"));
  CHECK_THAT(live, !Contains("Waiting$Dropped"));
  run_tool("jmap", {"-histo:file=" + target.folder / "counts", target.pid()});
  CHECK_THAT(read_file(target.folder / "counts"), Contains("Waiting$Kept"));
  run_tool("jmap", {"-dump:gz=1,file=" + target.folder / "heap.gz", target.pid()});
  CHECK(run({"zcat", target.folder / "heap.gz"}).output.starts_with("JAVA PROFILE 1.0.2"));
}

TEST_CASE("jinfo reads flags, and turns the heap dump on", "[each_release]") {
  Target target({"-Xmx64m"});
  CHECK(run_tool("jinfo", {"-flag", "MaxHeapSize", target.pid()}).output == "-XX:MaxHeapSize=67108864\n");
  CHECK_THAT(run_tool("jinfo", {"-flag", "MaxHeapSize=1", target.pid()}).errors, Contains("cannot be changed"));
  CHECK(run_tool("jinfo", {"-flag", "+HeapDumpOnOutOfMemoryError", target.pid()}).status == 0);
  CHECK(target.ask("VM.set_flag HeapDumpPath 'at last.hprof'") == "0\n");
  CHECK_THAT(target.ask("VM.flags"),
             Contains(" -XX:HeapDumpPath=at last.hprof ") && Contains("-XX:+HeapDumpOnOutOfMemoryError "));
  CHECK(target.finish("m") == 1);
  CHECK(read_file(target.folder / "at last.hprof").starts_with("JAVA PROFILE"));
}

TEST_CASE("each diagnostic command answers", "[each_release]") {
  const Target target(listening + Command{"-Dcolour=red", "-XX:+DisableExplicitGC"});
  CHECK(has_match(target.jcmd("VM.version").output,
                  format(":\nCodelet .* version {0}.*\nJDK {0}", tested_jdk().release)));
  CHECK_THAT(target.ask("VM.system_properties"), Contains("\ncolour=red\n"));
  CHECK_THAT(target.ask("VM.command_line"), Contains("-Dcolour=red") && Contains("\njava_command: Waiting one two\n"));
  CHECK(has_match(target.ask("VM.flags -all"), R"(bool DisableExplicitGC += true .*\{command line\})"));
  CHECK(has_match(target.ask("VM.uptime -date"), R"(^0\n\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}[-+]\d{4}: \d+\.\d{3} s\n$)"));
  CHECK_THAT(target.ask("VM.dynlibs"), Contains("libjava.so"));
  CHECK_THAT(target.ask("Thread.print"), Contains("Waiting.main") && !Contains("synchronizers"));
  CHECK_THAT(target.ask("GC.class_histogram -all"), Contains("Waiting$Dropped"));
  CHECK(target.ask("GC.run\n# a comment\nGC.run_finalization") == "0\n");
  CHECK_THAT(target.ask("GC.class_histogram -all"), !Contains("Waiting$Dropped"));
  CHECK(has_match(target.ask("GC.heap_info"), "old generation +total \\d+K, used [1-9]"));
  CHECK(target.ask("GC.finalizer_info") == "0\nNo instances waiting for finalization found\n");
  CHECK_THAT(target.ask("GC.heap_dump \"a b.hprof\""), Contains("Heap dump file created"));
  CHECK_THAT(target.ask("GC.heap_dump \"a b.hprof\""), Contains("File exists"));
  CHECK_THAT(target.ask("GC.heap_dump -overwrite \"a b.hprof\""), Contains("Heap dump file created"));
  CHECK(target.ask("GC.heap_dump -gz=10 c") == "0\nCompression level out of range (1-9): 10\n");
  CHECK_THAT(target.ask("help GC.heap_dump"), Contains("Syntax : GC.heap_dump [options] <filename>\n"));
  const bool dumps_to_file = tested_jdk().release >= 21;
  CHECK(has_match(target.ask("help"), "\nThread.dump_to_file\n") == dumps_to_file);
  target.ask("Thread.dump_to_file -format=json threads.json");
  if (dumps_to_file) CHECK_THAT(read_file(target.folder / "threads.json"), Contains("\"name\": \"main\""));

  const Outcome unknown = target.jcmd("Thread.prnt");
  CHECK(unknown.status == 1);
  CHECK_THAT(unknown.output + unknown.errors,
             Contains("IllegalArgumentException") && Contains("nearest is Thread.print"));
}

std::string late_agent_jar(const Scratch& folder) {
  const std::string manifest = folder.write("manifest", "Agent-Class: LateAgent\n");
  REQUIRE(run_tool("jar", {"cfm", folder / "agent.jar", manifest, "-C", in_build("tests/attach"), "LateAgent.class"})
              .status == 0);
  return folder / "agent.jar";
}

std::string load_request(const std::string& library, const std::string& arguments) {
  return format("1{0}load{0}{1}{0}false{0}{2}{0}", '\0', library, arguments);
}

TEST_CASE("a tool loads an agent, unless that is forbidden", "[each_release]") {
  const Target target(listening);
  const std::string jar = late_agent_jar(target.folder);
  CHECK_THAT(target.jcmd("JVMTI.agent_load " + jar + " 'a=b c'").output, Contains("\nreturn code: 0\n"));
  CHECK(target.exchange(load_request("instrument", jar + "=again")) == "0\nreturn code: 0\n");
  CHECK_THAT(target.output(), Contains("agent: a=b c\n") && Contains("agent: again\n"));
  CHECK(target.exchange(load_request("instrument", target.folder / "missing.jar")) == "0\nreturn code: 100\n");
  CHECK_THAT(target.exchange(load_request("missing", "")), Catch::StartsWith("-1\nmissing was not loaded.\n"));

  const Target closed(listening + Command{"-XX:-EnableDynamicAgentLoading"});
  CHECK_THAT(closed.exchange(load_request("instrument", jar)), Catch::StartsWith("-1\n") && Contains("not enabled"));
  CHECK(closed.output() == "ready\n");
}

TEST_CASE("the diagnostic beans agree with HotSpot's", "[each_release]") {
  const Command program = attach_classes() + Command{"Beans"};
  const Outcome expected = run(quick_hotspot() + program, Scratch().path());
  REQUIRE(expected.status == 0);
  const Scratch folder;
  const Outcome ours = run(vm_run() + Command{"--record=beans.rec"} + program, folder.path());
  CAPTURE(ours.errors);
  CHECK(difference(ours.output, expected.output) == "");
  std::filesystem::remove(folder / "bean.hprof");
  const Outcome replayed = run({in_build("tools/vm"), "replay", "beans.rec"}, folder.path());
  CHECK(replayed.errors == "");
  CHECK(replayed.output == ours.output);
  CHECK_FALSE(std::filesystem::exists(folder / "bean.hprof"));
}

}  // namespace
}  // namespace vm::test
