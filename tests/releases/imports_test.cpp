// Any update or packaging of a supported release runs.
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "releases/compiled.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

std::set<std::string> vm_symbols_of(const std::string& library, const std::string& kind) {
  const Outcome listing = run({"nm", "--dynamic", "--just-symbols", kind, library});
  REQUIRE(listing.status == 0);
  std::set<std::string> names;
  std::istringstream lines(listing.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with("@SUNWprivate_1.1")) names.insert(line.substr(0, line.find('@')));
  }
  return names;
}

TEST_CASE("the VM has all that the JDK imports", "[imports]") {
  // Only some updates import these: 17.0.8 and those before it, and 25.0.5.
  std::set<std::string> needed{"JVM_IsThreadAlive", "JVM_ReferenceGet", "JVM_AOTEndRecording"};
  for (const auto& file : fs::directory_iterator(tested_jdk().home + "/lib")) {
    if (file.is_regular_file() && file.path().extension() == ".so")
      needed.merge(vm_symbols_of(file.path(), "--undefined-only"));
  }
  CHECK(needed.contains("JVM_ActiveProcessorCount"));
  for (const std::string& name : vm_symbols_of(in_build("vm/libjvm.so"), "--defined-only")) needed.erase(name);
  CHECK(needed == std::set<std::string>{});
}

// A JDK whose files are links to the tested one's.
class LinkedJdk {
 public:
  LinkedJdk() {
    fs::create_directory(home_ / "lib");
    for (const char* part : {"release", "conf"}) fs::create_symlink(tested_jdk().home + "/" + part, home_ / part);
    for (const auto& file : fs::directory_iterator(tested_jdk().home + "/lib")) {
      fs::create_symlink(file, home_.path() / "lib" / file.path().filename());
    }
  }

  std::string path() const { return home_.path(); }
  void remove(const std::string& part) const { fs::remove(home_ / part); }
  void replace(const std::string& part, const std::string& bytes) const {
    remove(part);
    home_.write(part, bytes);
  }

  // The two names are equally long.
  void rename_import(const std::string& library, const std::string& name, const std::string& unknown_name) const {
    std::string bytes = read_file(home_ / library);
    const size_t at = bytes.find('\0' + name + '\0');
    REQUIRE(at != std::string::npos);
    replace(library, bytes.replace(at + 1, name.size(), unknown_name));
  }

 private:
  Scratch home_;
};

Outcome say_hello_on(const std::string& home) {
  return run(vm_run() + Command{"--jdk", home, in_build("classfiles/Hello.class")});
}

std::string release_found_in(const std::string& home) {
  const std::optional<Jdk> jdk = jdk_at(home);
  return jdk ? std::to_string(jdk->release) : "none";
}

constexpr const char* later_calls = R"(
public class Later {
  public static void main(String[] a) {
    System.out.println(java.net.InetAddress.getLoopbackAddress().isLoopbackAddress());
    try { Thread.yield(); } catch (UnsatisfiedLinkError e) { System.out.println(e.getMessage()); }
    System.out.println("afterwards");
  }
}
)";

TEST_CASE("a function that a later update imports fails only when it is called", "[imports]") {
  const LinkedJdk jdk;
  jdk.rename_import("lib/libjava.so", "JVM_Yield", "JVM_Later");
  jdk.rename_import("lib/libjava.so", "JVM_DumpDynamicArchive", "JVM_ThatNobodyEverUses");
  jdk.rename_import("lib/libnet.so", "JVM_NanoTime", "JVM_PicoTime");
  const Scratch folder;
  compile({folder.write("Later.java", later_calls)}, folder.path());
  const Outcome outcome = run(vm_run() + Command{"--jdk", jdk.path(), folder / "Later.class"});
  CHECK(outcome.errors == "");
  CHECK_THAT(outcome.output, Catch::StartsWith("true\nJVM_Later is a function that this VM does not have") &&
                                 Catch::EndsWith("\nafterwards\n"));
}

TEST_CASE("a damaged library is named", "[imports]") {
  const LinkedJdk jdk;
  jdk.replace("lib/libjava.so", "not a library");
  const Outcome damaged = say_hello_on(jdk.path());
  CHECK(damaged.status == 2);
  CHECK_THAT(damaged.errors, Contains("libjava.so") && Contains("Reinstall"));
}

TEST_CASE("the release is found without a release file, or in one that an editor has saved", "[imports]") {
  const LinkedJdk jdk;
  jdk.remove("release");
  jdk.remove("lib/server");
  CHECK(say_hello_on(jdk.path()).output == "Hello, world!\n");
  CHECK(release_found_in(jdk.path()) == tested_release());

  jdk.replace("lib/modules", "");
  CHECK_THAT(say_hello_on(jdk.path()).errors, Contains("gives its version"));
  for (const char* text :
       {"\xEF\xBB\xBFJAVA_VERSION=\"21.0.1\"\r\n", "A=\"b\"\rJAVA_VERSION=\"21\"\r", "JAVA_VERSION=21"}) {
    jdk.replace("release", text);
    CHECK(release_found_in(jdk.path()) == "21");
  }
}

TEST_CASE("a damaged image gives no wrong release", "[imports]") {
  const LinkedJdk jdk;
  jdk.remove("release");
  jdk.remove("lib/server");
  std::string start(64 * 1024, '\0');
  std::ifstream(tested_jdk().home + "/lib/modules").read(start.data(), std::ssize(start));
  std::mt19937 random(13);
  for (int i = 0; i < 200; i++) {
    std::string bytes = start.substr(0, 32 + random() % start.size());
    // Sizes that are small keep the tables inside the file.
    for (size_t word = 16; word < 28; word += 4) bytes.replace(word + 1, 3, {static_cast<char>(random() % 64), 0, 0});
    bytes[random() % 32] = static_cast<char>(random());
    jdk.replace("lib/modules", bytes);
    CHECK(release_found_in(jdk.path()) == "none");
  }
}

TEST_CASE("a compressed image from jlink runs, with or without its release file", "[imports][jlink]") {
  const Scratch folder;
  const Outcome linked = run({jdk_tool("jlink"), "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base", "--compress=2",
                              "--strip-native-commands", "--output", folder / "image"});
  if (!fs::exists(tested_jdk().home + "/jmods") && linked.status != 0) return skip("the JDK has no jmods");
  REQUIRE(linked.status == 0);
  CHECK(say_hello_on(folder / "image").output == "Hello, world!\n");
  fs::remove(folder / "image/release");
  CHECK(say_hello_on(folder / "image").output == "Hello, world!\n");
}

}  // namespace
}  // namespace vm::test
