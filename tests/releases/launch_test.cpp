// Starting a program that the tested JDK has compiled.
#include "base/build_facts.hpp"
#include "releases/compiled.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

constexpr const char* main_forms = R"(
class Plain { public static void main(String[] a) { System.out.println(Runtime.version().feature()); } }
class Instance { int n = 1; void main(String[] a) { System.out.println(n + a[0]); } }
class Bare { static void main() { System.out.println("bare"); } }
class Inheriting extends Instance { Inheriting() { n = 2; } }
class Both { void main() { System.out.println("without"); } void main(String[] a) { System.out.println("with"); } }
class Unmade { Unmade() { throw new IllegalStateException(); } void main() { System.out.println("made"); } }
class Private { private void main() { System.out.println("private"); } }
class Finalized {
  static volatile boolean wasFinalized;
  protected void finalize() { wasFinalized = true; }
  public static void main(String[] a) {
    new Finalized();
    System.gc();
    System.runFinalization();
    System.out.println(wasFinalized);
  }
}
)";

constexpr const char* compact_source = R"(
String greeting() { return "compact"; }
void main() { System.out.println(greeting() + " " + getClass().getName()); }
)";

// Unnamed patterns are a preview in 21, and primitive ones in 25.
std::string preview_source() {
  const char* test = tested_jdk().release == 21 ? "new P(1) instanceof P(int _)" : "a.length instanceof byte b";
  return std::string("class Preview { record P(int x) {} public static void main(String[] a) { System.out.println(") +
         test + "); } }";
}

const Scratch& programs() {
  static const Scratch folder;
  if (std::filesystem::is_empty(folder.path())) {
    compile({folder.write("Forms.java", main_forms), folder.write("Compact.java", compact_source),
             folder.write("Preview.java", preview_source())},
            folder / "classes");
  }
  return folder;
}

// With the JDK of the build as the default, and `others` as all that is installed beside it.
Outcome vm_among(const std::string& others, const Command& words) {
  return run(Command{"env", "--unset=JAVA_HOME", "CODELET_JDK_PATH=" + others, in_build("tools/vm")} + words,
             programs().path());
}

std::string answer_among_both(const Command& words) {
  const Outcome outcome = vm_among(tested_jdk().home, words);
  return outcome.output + outcome.errors;
}

TEST_CASE("main may have any of its forms") {
  for (const char* name : {"Instance", "Bare", "Inheriting", "Both", "Unmade", "Private", "Compact"}) {
    check_like_hotspot({"--enable-preview", "-cp", programs() / "classes", name, "word"});
  }
  check_like_hotspot({"-cp", programs() / "classes", "Bare"});
}

TEST_CASE("a compact source file runs") {
  check_like_hotspot({"--enable-preview", "--source", tested_release(), programs() / "Compact.java"});
}

TEST_CASE("a class that uses a preview feature needs --enable-preview") {
  CHECK(answer_among_both({"run", "--enable-preview", "classes/Preview.class"}) == "true\n");
  CHECK_THAT(answer_among_both({"run", "classes/Preview.class"}), Contains("pass --enable-preview"));
  CHECK_THAT(answer_among_both({"run", "-cp", "classes", "Preview"}), Contains("pass --enable-preview"));
}

TEST_CASE("finalization can be turned off") {
  check_like_hotspot({"--finalization=disabled", "-cp", programs() / "classes", "Finalized"});
}

TEST_CASE("a class that is too new for the default JDK runs on one that fits, however it is named") {
  const Scratch modules;
  compile({modules.write("src/module-info.java", "module app {}"),
           modules.write("src/p/Main.java",
                         "package p; public class Main { public static void main(String[] a) {"
                         "System.out.println(Runtime.version().feature()); } }")},
          modules / "all/app");
  REQUIRE(run({jdk_tool("jar"), "-cfe", "app.jar", "Plain", "-C", "classes", "."}, programs().path()).status == 0);
  for (const Command& words : std::vector<Command>{{"classes/Plain.class"},
                                                   {"-cp", "absent:classes", "Plain"},
                                                   {"-cp", asm_jar + ":app.jar", "Plain"},
                                                   {"app.jar"},
                                                   {"-p", modules / "all", "-m", "app/p.Main"},
                                                   {"--source", tested_release(), modules / "src/p/Main.java"}}) {
    CAPTURE(words);
    CHECK(answer_among_both(Command{"run"} + words) == tested_release() + "\n");
  }
  CHECK_THAT(answer_among_both({"verify", "app.jar"}), Contains("0 faults, 0 missing"));
  CHECK_THAT(answer_among_both({"disasm", "--folded", "classes/Plain.class"}), Contains("|") && !Contains("vm:"));
}

TEST_CASE("where no JDK fits, or the user has named one, the message says what is needed and what was found") {
  const std::string needs = "needs Java " + tested_release();
  const Outcome alone = vm_among(default_jdk, {"run", "-cp", "classes", "Plain"});
  CHECK(alone.status == 1);
  CHECK_THAT(alone.errors,
             Contains(needs) && Contains("JDKs found: 17 at") && Contains("with a JDK " + tested_release()));
  CHECK_THAT(answer_among_both({"run", "--jdk", default_jdk, "classes/Plain.class"}),
             Contains(needs) && Contains("in use is 17") && Contains(tested_jdk().home));
}

TEST_CASE("--version shows the JDK in use and the others") {
  const std::string tested = "JDK " + tested_release() + " at " + tested_jdk().home;
  CHECK_THAT(answer_among_both({"--version"}), Contains("In use:     JDK 17") && Contains("Also found: " + tested));
  CHECK_THAT(answer_among_both({"--version", "--jdk", tested_jdk().home}), Contains("In use:     " + tested));
}

}  // namespace
}  // namespace vm::test
