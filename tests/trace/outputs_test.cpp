// What the output options may and may not do to files.
#include <sys/xattr.h>

#include <map>
#include <random>

#include "support/compiler_modes.hpp"
#include "support/skip.hpp"
#include "trace/traced.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;

Files files_in(const Scratch& folder) {
  Files files;
  for (const auto& file : fs::recursive_directory_iterator(folder.path())) {
    files[file.path().lexically_relative(folder.path())] = file.is_regular_file() ? read_file(file) : "";
  }
  return files;
}

Command on_stock_launcher() { return stock_launcher() + Command{"-XXaltjvm=" + in_build("vm")}; }

Command in_shell(const std::string& script) { return {"bash", "-c", script, "bash"}; }

void check_untouched(const Scratch& folder, const Command& command, int status, const std::string& cause) {
  const Files before = files_in(folder);
  const Outcome outcome = run(command, folder.path());
  CAPTURE(command);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.errors, Contains(cause));
  CHECK(files_in(folder) == before);
}

TEST_CASE("no output goes over a source, a class or a jar, however it is named") {
  const Scratch folder;
  folder.write("Kept.java", "class Kept {}");
  folder.write("bytes", read_file(in_build("tests/trace/Sums.class")));
  folder.write("archive", read_file(asm_jar));
  fs::create_symlink("Kept.java", folder / "link");
  fs::create_hard_link(folder / "Kept.java", folder / "hard");
  fs::create_symlink("Later.class", folder / "dangling");
  const std::string option = GENERATE("--profile", "--report", "--trace-output");
  for (const auto& [name, cause] : Files{{"Kept.java", "a source file"},
                                         {"link", "a source file"},
                                         {"dangling", "a class file"},
                                         {"hard", "a hard link"},
                                         {"NEW.JAR", "a jar"},
                                         {"bytes", "it is a class file"},
                                         {"archive", "it is a jar"}}) {
    check_untouched(folder, vm_run() + with_samples({option, name, "a.b.Tour"}), 2, cause);
  }
  check_untouched(folder, vm_run() + Command{option, "Kept.java", "100"}, 2, option + "=FILE");
  check_untouched(folder, {in_build("tools/vm"), "debug", option, "Kept.java", "100"}, 2, "a source file");
  check_untouched(folder, on_stock_launcher() + with_samples({option + "=link", "a.b.Tour"}), 1, "a source file");
}

TEST_CASE("no output goes over an input of the run") {
  const Scratch folder;
  folder.write("in put", "-Dcolour=red\n");
  folder.write("outer", "'-Dconfiguration=in put'\n");
  fs::create_hard_link(folder / "in put", folder / "hard");
  fs::create_symlink("in put", folder / "soft");
  const std::string option = GENERATE("--report=hard", "--profile=soft");
  const auto check = [&](const Command& launcher, const Command& words, const std::string& role, int status = 2) {
    check_untouched(folder, launcher + with_samples(Command{option} + words), status, role);
  };
  check(vm_run(), {"@in put", "a.b.Tour"}, "a file of options");
  check(on_stock_launcher(), {"@in put", "a.b.Tour"}, "a file of options", 1);
  check(Command{"env", "JDK_JAVA_OPTIONS='@in put'"} + on_stock_launcher(), {"a.b.Tour"}, "a file of options", 1);
  check(vm_run(), {"--commands=in put", "a.b.Tour"}, "command file");
  check(vm_run(), {"--trace-closure=./in put=x", "a.b.Tour"}, "a closure's library");
  check(vm_run(), {"-cp", in_build("tests/trace:in put"), "a.b.Tour"}, "on the class path");
  check(vm_run(), {"-p", "absent:in put", "a.b.Tour"}, "on the module path");
  check(vm_run(), {"-Xbootclasspath/a:in put", "a.b.Tour"}, "on the boot class path");
  check(vm_run(), {"@outer", "a.b.Tour"}, "a system property");
  check(vm_run(), {"a.b.Tour", "first", "in put"}, "one of its arguments");
  check(vm_run(), {"--source", "17", "in put"}, "it is the program");
  check(in_shell(R"("$@" <"in put")") + vm_run(), {"a.b.Tour"}, "standard input");
}

TEST_CASE("an earlier output is replaced, even if an argument happens to name it") {
  const Scratch folder;
  const Command words =
      with_samples({"--report=one", "--profile=two", "--trace-output=three", "a.b.Tour", "one", "two", "three"});
  folder.write("one", "");
  REQUIRE(run(vm_run() + words, folder.path()).status == 0);
  const Files first = files_in(folder);
  CHECK(count_in(first.at("one")) == tour_steps);
  CHECK(run(vm_run() + words, folder.path()).status == 0);
  CHECK(files_in(folder) == first);
}

TEST_CASE("no output is touched unless the command line is good and the program exists") {
  const Scratch folder;
  folder.write("notes", "the user's notes");
  const Command outputs = {"--trace-scope=all", "--trace-output=new", "--report=notes", "--dump-classes=dump"};
  for (const Command& launcher : {vm_run(), on_stock_launcher()}) {
    check_untouched(folder, launcher + outputs + Command{"Absent"}, 1, "ended: not-started, status 1");
  }
  const auto check = [&](const Command& words, int status, const std::string& cause) {
    check_untouched(folder, vm_run() + with_samples(Command{"--profile=notes"} + words), status, cause);
  };
  check({"-m", "absent/Main"}, 1, "");
  check({"--add-modules=absent", "a.b.Tour"}, 1, "");
  check({"--trace-output=new", "--report=absent/report", "a.b.Tour"}, 2, "No such file");
  check({"--trace-output=new", "--trace-closure=./absent.so", "a.b.Tour"}, 2, "absent.so");
  check({"--trace-output=new", "--commands=absent", "a.b.Tour"}, 2, "No such file");
  check({"--dump-classes", "notes", "a.b.Tour"}, 2, "Not a directory");
}

TEST_CASE("the report says that a program was not found, and no earlier one stays in its place") {
  const Scratch folder;
  folder.write("earlier", "codelet-report 1\nscope: app\nended: returned, status 0\nbytecodes: 4\n");
  for (const std::string name : {"earlier", "new"}) {
    CHECK(run(vm_run() + Command{"--report=" + name, "Absent"}, folder.path()).status == 1);
    CHECK_THAT(read_file(folder / name), Contains("ended: not-started, status 1"));
  }
}

TEST_CASE("a program that exists gets its outputs, even if it cannot be loaded or is a part of the JDK") {
  const Scratch folder;
  folder.write("Broken.class", "not a class");
  CHECK(run(vm_run() + Command{"--report=broken", "Broken"}, folder.path()).status == 1);
  CHECK_THAT(read_file(folder / "broken"), Contains("ended: not-started"));
  run(vm_run() + Command{"--report=tool", "-m", "jdk.jartool/sun.tools.jar.Main", "--no-such-option"}, folder.path());
  CHECK_THAT(read_file(folder / "tool"), Contains("ended: exit, status 1"));
}

TEST_CASE("the steps before the program is found reach the trace's file") {
  const Scratch folder;
  const Command words = {"--trace-scope=all", "--trace-until=20000"};
  CHECK(traced(words + Command{"--trace-output=" + folder / "trace", "a.b.Tour"}).status == 0);
  CHECK(step_numbers(read_file(folder / "trace")) == numbers_from(1, 20000));
}

TEST_CASE("two outputs cannot be one file, but can share a stream") {
  const Scratch folder;
  folder.write("deep/old", "");
  fs::create_hard_link(folder / "deep/old", folder / "hard");
  fs::create_symlink("deep/new", folder / "dangling");
  fs::create_directory_symlink("deep", folder / "door");
  const std::vector<std::vector<std::string>> names_of_one_file = {
      {"deep/old", "hard", "door/old", folder / "door/../deep/./old"}, {"deep/new", "dangling", "door/new"}};
  std::mt19937 random(13);
  for (int i = 0; i < 12; i++) {
    Command options = {"--report=", "--profile=", "--trace-output="};
    std::ranges::shuffle(options, random);
    const auto& names = names_of_one_file[random() % 2];
    const Command both = {options[0] + names[random() % names.size()], options[1] + names[random() % names.size()]};
    check_untouched(folder, vm_run() + with_samples(both + Command{"a.b.Tour"}), 2, "two outputs");
  }
  run(in_shell(R"("$@" >all)") + vm_run() + with_samples({"--report=all", "--profile=/dev/stdout", "a.b.Tour"}),
      folder.path());
  CHECK_THAT(read_file(folder / "all"), StartsWith("x2\na.b.Tour.main ") && Contains("\nbytecodes: 38\n"));
}

TEST_CASE("a class dump replaces only what it has written itself") {
  const Scratch folder;
  const std::string first("\1\2\0", 3);
  const auto dump = [&] { REQUIRE(traced({"--dump-classes=" + folder / "dump", "Definer"}).status == 0); };
  folder.write("dump/a/Bad.class", "the user's class");
  fs::create_symlink(folder.write("Linked.java", "class Linked {}"), folder / "dump/a/Bad.2.class");
  dump();
  CHECK(read_file(folder / "dump/a/Bad.class") == "the user's class");
  CHECK(read_file(folder / "Linked.java") == "class Linked {}");
  CHECK(read_file(folder / "dump/a/Bad.3.class") == first);
  const Files once = files_in(folder);
  dump();
  CHECK(files_in(folder) == once);

  if (setxattr((folder / "Linked.java").c_str(), "user.probe", "", 0, 0) != 0) {
    return skip_part("the temporary folder's file system has no extended attributes");
  }
  fs::rename(folder / "dump/a/Bad.4.class", folder / "dump/a/Bad.class");
  dump();
  CHECK(read_file(folder / "dump/a/Bad.class") == first);
  folder.write("dump/a/Bad.class", "compiled in its place");
  dump();
  CHECK(read_file(folder / "dump/a/Bad.class") == "compiled in its place");
}

TEST_CASE("an output past the limit on file size, or on a closed descriptor, ends the run with an error") {
  if (is_emulated()) return skip(not_emulated);
  const Scratch folder;
  const Outcome cut = run(in_shell(R"(ulimit -f 100 && exec "$@")") + vm_run() +
                              with_samples({"--trace-output=trace", "Endings", "forever"}),
                          folder.path());
  CHECK(cut.status == 1);
  CHECK_THAT(cut.errors, Contains("File too large"));
  const Command closed = in_shell(R"(exec "$@" <&- >&-)") + vm_run();
  CHECK_THAT(run(closed + with_samples({"--trace-bytecodes", "a.b.Tour"})).errors, Contains("Bad file descriptor"));
  CHECK(run(closed + with_samples({"--report=report", "--profile=profile", "a.b.Tour"}), folder.path()).status == 0);
  CHECK_THAT(read_file(folder / "report"), StartsWith("codelet-report"));
  CHECK_THAT(read_file(folder / "profile"), StartsWith("a.b.Tour.main "));
}

TEST_CASE("a graph is not dumped through a link to a source") {
  if (!has_compiler) return skip(no_compiler);
  const Scratch folder;
  // A file's name has the compilation's number, and in a plain run the boot compiles more methods or fewer.
  const Command command = vm_run() + with_samples({"--deterministic", "-Xcomp", "--dump-graph=a.b.Tour.*", "a.b.Tour"});
  run(command, folder.path());
  const Files graphs = files_in(folder);
  REQUIRE_FALSE(graphs.empty());
  fs::remove(folder / graphs.begin()->first);
  fs::create_symlink(folder.write("Kept.java", "class Kept {}"), folder / graphs.begin()->first);
  CHECK_THAT(run(command, folder.path()).errors, Contains("a source file"));
  CHECK(read_file(folder / "Kept.java") == "class Kept {}");
}

TEST_CASE("a signal ends a run whose trace nobody reads") {
  const std::string errors = GENERATE("&2", "pipe");
  const Scratch folder;
  // The shell holds the pipe open, and reads only enough to know that the program has begun.
  const std::string script = R"(mkfifo pipe; exec 3<>pipe; "$@" >pipe 2>)" + errors + R"( &
      head -c 1 <&3 >/dev/null; kill -TERM $!; wait $!)";
  const Outcome outcome =
      run(in_shell(script) + vm_run() + with_samples({"--trace-bytecodes", "--report=report", "Endings", "forever"}),
          folder.path(), "", 30);
  CHECK(outcome.status == 143);
  CHECK_THAT(read_file(folder / "report"), Contains("ended: signal, status 143"));
  if (errors == "&2") CHECK_THAT(outcome.errors, Contains("the trace is incomplete"));
}

}  // namespace
}  // namespace vm::test
