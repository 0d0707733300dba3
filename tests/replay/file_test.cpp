// The file that --record makes, and the command lines of both commands.
#include <fcntl.h>
#include <sys/file.h>

#include <vector>

#include "base/build_kind.hpp"
#include "base/os/open_file.hpp"
#include "replay/recorded_run.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Outcome vm(const Command& words) const { return run(Command{vm_run().front()} + words, scratch.path()); }
  Outcome ends(const std::string& option, const std::string& how) const {
    return vm(Command{option} + test_program({"Ends", how}));
  }
  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const auto& file : fs::directory_iterator(scratch.path())) found.push_back(file.path().filename());
    return found;
  }

  Scratch scratch;
};

TEST_CASE_METHOD(Folder, "only its owner can read a recording, even in place of a file that all could") {
  fs::permissions(scratch.write("run.rec", "notes"), fs::perms::all);
  REQUIRE(ends("--record=run.rec", "return").status == 0);
  CHECK(fs::status(scratch / "run.rec").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(names() == Command{"run.rec"});
}

TEST_CASE_METHOD(Folder, "--record-on-failure keeps only the recording of a failure") {
  CHECK(ends("--record-on-failure=run.rec", "return").status == 0);
  CHECK(names().empty());
  const Outcome failed = ends("--record-on-failure=run.rec", "throw");
  CHECK(ends("--record-on-failure=run.rec", "return").status == 0);
  CHECK(names() == Command{"run.rec"});
  CHECK(vm({"replay", "run.rec"}).errors == failed.errors);
}

TEST_CASE_METHOD(Folder, "%p is the process id") {
  ends("--record=run-%p.rec", "return");
  REQUIRE(names().size() == 1);
  const std::string name = names().front();
  CHECK_THAT(vm({"replay", "--info", name}).output, Contains("by process " + name.substr(4, name.size() - 8) + "\n"));
}

TEST_CASE_METHOD(Folder, "a recording is not lost to a mistake") {
  ends("--record=run.rec", "return");
  const std::string before = read_file(scratch / "run.rec");
  CHECK(vm({"--record=run.rec", "NoSuchClass"}).status == 1);
  if (!is_product)
    CHECK_THAT(vm({"replay", "--trace-output=run.rec", "run.rec"}).errors, Contains("it is a recording"));
  {
    const OpenFile held(open((scratch / "run.rec").c_str(), O_RDONLY | O_CLOEXEC));
    REQUIRE(flock(held.descriptor(), LOCK_EX) == 0);
    CHECK_THAT(ends("--record=run.rec", "return").errors, Contains("another process is recording") && Contains("%p"));
  }
  CHECK(read_file(scratch / "run.rec") == before);
  CHECK(names() == Command{"run.rec"});
}

TEST_CASE_METHOD(Folder, "wrong command lines are explained") {
  scratch.write("Main.java", "class Main {}");
  const auto [words, status, message] = GENERATE(table<Command, int, std::string>({
      {{"--record", "Main.java", "Other"}, 2, "it has the name of a source file"},
      {{"--record=no/such/folder.rec", "Main.java"}, 2, "No such file or directory"},
      {{"--record=/dev/stdout", "Main.java"}, 2, "would mix the recording"},
      {{"--record=a.rec", "--schedule=os", "Main.java"}, 2, "needs threads that take turns"},
      {{"replay"}, 2, "there is no recording"},
      {{"replay", "a.rec", "word"}, 2, "no arguments for the program"},
      {{"replay", "-Dcolour=red", "a.rec"}, 2, "takes that from its recording"},
      {{"replay", "--record=b.rec", "a.rec"}, 2, "takes that from its recording"},
      {{"replay", "--exploring", "a.rec"}, 2, "takes that from its recording"},
      {{"replay", "a.rec"}, 1, "cannot open a.rec"},
      {{"replay", "Main.java"}, 1, "it is not a recording"},
      {{"replay", "."}, 1, "Is a directory"},
  }));
  const Outcome outcome = vm(words);
  CHECK_THAT(outcome.errors, Contains(message));
  CHECK(outcome.status == status);
  CHECK(names() == Command{"Main.java"});
}

TEST_CASE_METHOD(Folder, "a replay ignores the environment's options, and writes no cache") {
  const Outcome recorded = ends("--record=run.rec", "return");
  const Command environment{"env", "JAVA_TOOL_OPTIONS=--record=other.rec", "XDG_CACHE_HOME=" + scratch / "caches"};
  const Outcome replayed = run(environment + vm_replay() + Command{"run.rec"}, scratch.path());
  CHECK(replayed.output == recorded.output);
  CHECK(replayed.errors == recorded.errors);
  CHECK(names() == Command{"run.rec"});
}

TEST_CASE_METHOD(Folder, "--info shows the program's words as text") {
  vm({"--record=run.rec", "-Dkey=\x1b[2J", in_build("classfiles/Hello.class"), "\x1b[31mred"});
  const std::string info = vm({"replay", "--info", "run.rec"}).output;
  CHECK_THAT(info, StartsWith("Program:   Hello ") && Contains("red") && Contains("-Dkey=") && !Contains("\x1b"));
}

}  // namespace
}  // namespace vm::test
