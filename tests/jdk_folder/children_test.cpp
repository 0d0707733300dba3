#include <filesystem>

#include "base/build_kind.hpp"
#include "jdk_folder/user.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

const Command child_by_home = parent + Command{"{home}/bin/java"} + where;

Command under_stock_launcher() { return stock_launcher() + Command{"-XXaltjvm=" + in_build("vm")}; }

std::string java_home_of(const User& user, const Command& java) {
  const std::string output = user.output_of(java + where + Command{"home"});
  const size_t start = output.find('\n') + 1;
  return output.substr(start, output.size() - start - 1);
}

TEST_CASE("a child that is started through java.home is this VM, however the parent was", "[each_release]") {
  const User user;
  user.make_jdk_folder("jdk");
  const Command java = GENERATE(vm_run(), under_stock_launcher(), Command{"jdk/bin/java"},
                                vm_run() + Command{"--no-cache"}, vm_run() + Command{"--deterministic"});
  CAPTURE(java);
  CHECK(user.output_of(java + child_by_home) == on_this_vm());
  CHECK(user.output_of(java + parent + Command{"/bin/sh", "-c", "cd /tmp && '{home}/bin/java' -cp {classes} Where"}) ==
        on_this_vm());
  CHECK_THAT(user.output_of(java + parent + Command{"{home}/bin/jar", "-J-XshowSettings:vm", "--version"}),
             Catch::Contains("Codelet"));
}

TEST_CASE("so is a grandchild, a child with -server, and one that is started by the parent's own command") {
  const User user;
  const Command java{"{home}/bin/java", "-server"};
  CHECK(user.output_of(vm_run() + parent + java + parent + Command{"{self}"} + where) == on_this_vm());
  CHECK(user.output_of(vm_run() + Command{"--no-cache", "-Dinherit=true"} + child_by_home) == on_this_vm());
}

TEST_CASE("a JDK's java that is started by its own path is HotSpot, and no child gets a variable") {
  const User user;
  CHECK(user.output_of(vm_run() + parent + stock_launcher() + where) == on_hotspot());

  // Where java.home is the real JDK, another path stands for another JDK.
  std::filesystem::create_symlink(tested_jdk().home, user.files / "other");
  const Command java = vm_run() + Command{"--no-cache"} + parent;
  const Command other = Command{user.files / "other/bin/java"} + where;
  CHECK(user.output_of(java + other) == on_hotspot());
  CHECK(user.output_of(java + Command{"{home}/bin/java", "-Dinherit=true"} + parent + other) == on_hotspot());
  CHECK_THAT(user.output_of(java + Command{"/usr/bin/env"}), !Catch::Contains("JDK_"));
}

TEST_CASE("the library finds its files under java.home, and maps its image once", "[each_release]") {
  const User user;
  const Command reading = where + Command{"files"};
  const std::string ours = user.output_of(vm_run() + reading);
  CHECK_THAT(ours, Catch::EndsWith("mappings of the image: 1\n"));
  CHECK(ours.substr(on_this_vm().size()) == user.output_of(hotspot() + reading).substr(on_hotspot().size()));
}

TEST_CASE("the VM keeps one private JDK folder, which many may make at once, and mends it") {
  namespace fs = std::filesystem;
  const User user;
  const std::string crowd =
      user.output_of(Command{"sh", "-c", R"(for i in 1 2 3 4; do "$@" & done; wait)", "sh"} + vm_run() + child_by_home);
  CHECK(crowd == on_this_vm() + on_this_vm() + on_this_vm() + on_this_vm());

  const fs::path home = java_home_of(user, vm_run());
  CHECK(home.parent_path() == user.files / "state/codelet-vm");
  CHECK(fs::status(home.parent_path()).permissions() == fs::perms::owner_all);
  CHECK(java_home_of(user, under_stock_launcher()) == home);
  for (const char* part : {"lib/modules", "bin/java", "bin/.stock/java", "lib/server", ""}) {
    fs::remove_all(home / part);
    CHECK(user.output_of(vm_run() + child_by_home) == on_this_vm());
    CHECK(fs::exists(home / part));
  }
  fs::resize_file(home / "bin/java", 100);
  CHECK(user.output_of(vm_run() + child_by_home) == on_this_vm());
}

TEST_CASE("the folders of VMs that have long gone are removed") {
  namespace fs = std::filesystem;
  const User user;
  const auto kept_folder = [&](const std::string& name, int days, bool has_vm) {
    const std::string folder = user.make_jdk_folder("state/codelet-vm/" + name);
    fs::create_symlink("0", folder + ".stamp");
    if (!has_vm) fs::remove(folder + "/lib/server/libjvm.so");
    fs::last_write_time(folder, fs::file_time_type::clock::now() - std::chrono::days(days));
    return folder;
  };
  const std::string abandoned = kept_folder("abandoned", 40, false);
  const std::string recent = kept_folder("recent", 20, false);
  const std::string in_use = kept_folder("in-use", 40, true);
  fs::permissions(user.files / "state/codelet-vm", fs::perms::owner_all);
  user.output_of(vm_run() + where);
  CHECK_FALSE(fs::exists(abandoned));
  CHECK(fs::exists(recent));
  CHECK(fs::exists(in_use + "/lib/modules"));
}

TEST_CASE("without a fit place for a folder, java.home is the real JDK, and children are still this VM") {
  namespace fs = std::filesystem;
  const User user;
  user.files.write("file", "");
  fs::create_directories(user.files / "shared/codelet-vm");
  fs::permissions(user.files / "shared/codelet-vm", fs::perms::all);
  for (const char* place : {"file", "missing/too/deep", "shared", "with space"}) {
    CAPTURE(place);
    const Command java = Command{"XDG_STATE_HOME=" + user.files / place} + vm_run();
    CHECK(java_home_of(user, java) == tested_jdk().home);
    CHECK(user.output_of(java + child_by_home) == on_this_vm());
  }
  CHECK(fs::is_empty(user.files / "shared/codelet-vm"));
  CHECK(java_home_of(user, Command{"prlimit", "--fsize=1000"} + vm_run()) == tested_jdk().home);
}

TEST_CASE("java.home is the real JDK where that is asked for, or where steps are counted") {
  const User user;
  for (const std::string& option : Command{"-Djava.home=" + tested_jdk().home, "--no-cache", "--deterministic"}) {
    CHECK(java_home_of(user, vm_run() + Command{option}) == tested_jdk().home);
  }
  CHECK_FALSE(std::filesystem::exists(user.files / "state"));
  const Command child = parent + Command{"{home}/bin/java", "--deterministic"};
  CHECK(java_home_of(user, vm_run() + child) == tested_jdk().home);
}

TEST_CASE("a count does not depend on where the VM keeps its folders") {
  if (is_product) return skip(no_tracer);
  const User user;
  const Command counted =
      vm_run() + Command{"--count-bytecodes", "--trace-within=Where.main"} + where + Command{"home"};
  const Outcome first = user.run(counted);
  CHECK_THAT(first.errors, Catch::Contains("bytecodes: "));
  CHECK(user.run(Command{"XDG_STATE_HOME=" + user.files / "a-longer-name"} + counted).errors == first.errors);
}

TEST_CASE("a recording of a parent replays, also when its JDK folder has gone", "[each_release]") {
  const User user;
  const std::string folder = user.make_jdk_folder("jdk");
  const Command child = child_by_home + Command{"home"};
  const std::string from_folder = user.output_of(Command{folder + "/bin/java", "--record=folder.rec"} + child);
  const std::string plain = user.output_of(vm_run() + Command{"--record=plain.rec"} + child);
  CHECK(from_folder == on_this_vm() + folder + '\n');
  CHECK_THAT(plain, Catch::StartsWith(on_this_vm()));

  CHECK(user.output_of({"JAVA_HOME=" + folder, in_build("tools/vm"), "replay", "plain.rec"}) == plain);
  std::filesystem::remove_all(folder);
  CHECK(user.output_of({in_build("tools/vm"), "replay", "folder.rec"}) == from_folder);
}

}  // namespace
}  // namespace vm::test
