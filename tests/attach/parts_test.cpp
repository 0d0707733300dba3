// The parts that need no VM: the files of counters, in a stand-in for /tmp, and the arguments of commands.
#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <filesystem>
#include <random>

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/os/open_file.hpp"
#include "service/attach/command_arguments.hpp"
#include "service/attach/counter_files.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;

struct SharedFolder {
  bool creates_file() { return !create_counter_file(root.path().native(), bytes_of("counters"), owned).empty(); }
  std::string add(const std::string& name) const {
    const std::string path = root.write(format("{}/{}", users_folder.filename().native(), name), "earlier");
    fs::permissions(users_folder, fs::perms(0755));
    return path;
  }

  Scratch root;
  fs::path users_folder = root / format("hsperfdata_{}", getpwuid(geteuid())->pw_name);
  std::string self = std::to_string(getpid());
  OwnedPath owned;
};

TEST_CASE_METHOD(SharedFolder, "a file of counters can be mapped, until its owner and no copy of that removes it") {
  REQUIRE(creates_file());
  CHECK(std::ranges::equal(map_counter_file(root.path().native(), getpid()), bytes_of("counters")));
  const pid_t copy = fork();
  if (copy == 0) {
    owned.remove();
    _exit(0);
  }
  waitpid(copy, nullptr, 0);
  CHECK(read_file(users_folder / self) == "counters");
  owned.remove();
  CHECK(fs::is_empty(users_folder));
  CHECK(map_counter_file(root.path().native(), getpid()).empty());
}

TEST_CASE_METHOD(SharedFolder, "only the files of dead processes are cleared away") {
  // Linux has no ids above 2^22.
  const std::string dead = add("5000001");
  const std::string socket = root / ".java_pid5000001";
  REQUIRE(mknod(socket.c_str(), S_IFSOCK | 0600, 0) == 0);
  const std::vector<std::string> kept{add("5000002"), add("1"), add("notes"), add("5000003x")};
  const OpenFile in_another_container(open(kept[0].c_str(), O_RDONLY | O_CLOEXEC));
  REQUIRE(flock(in_another_container.descriptor(), LOCK_EX) == 0);
  REQUIRE(creates_file());
  CHECK_FALSE(fs::exists(dead));
  CHECK_FALSE(fs::exists(socket));
  for (const std::string& file : kept) CHECK(read_file(file) == "earlier");
}

TEST_CASE_METHOD(SharedFolder, "a link in the file's place is replaced, and not written through") {
  const std::string other = add("other");
  GENERATE(true, false) ? fs::create_symlink(other, users_folder / self)
                        : fs::create_hard_link(other, users_folder / self);
  CHECK(map_counter_file(root.path().native(), getpid()).empty());
  CHECK(creates_file());
  CHECK(read_file(other) == "earlier");
}

TEST_CASE_METHOD(SharedFolder, "a folder that another could change is not used") {
  const std::string file = add(self);
  SECTION("it is a link") {
    fs::rename(users_folder, root / "elsewhere");
    fs::create_directory_symlink(root / "elsewhere", users_folder);
    CHECK(map_counter_file(root.path().native(), getpid()).empty());
  }
  SECTION("others can write to it") {
    fs::permissions(users_folder, fs::perms(0775));
    CHECK(map_counter_file(root.path().native(), getpid()).empty());
  }
  SECTION("it is another's") {
    if (chown(users_folder.c_str(), geteuid() + 1, getegid()) != 0) return skip_part("only root can give a file away");
  }
  CHECK_FALSE(creates_file());
  CHECK(read_file(file) == "earlier");
}

using Form = CommandParameter::Form;
using Type = CommandParameter::Type;

constexpr CommandParameter sample_parameters[] = {
    {"file", Form::required, Type::text, ""},
    {"more", Form::optional, Type::text, ""},
    {"-all", Form::option, Type::boolean, "", "false"},
    {"-gz", Form::option, Type::integer, "", "1"},
};

std::string parsed(std::string_view text) {
  const CommandArguments given(sample_parameters, text);
  return format("{}|{}|{}|{}", given.text("file"), given.text("more"), given.is_on("-all"), given.number("-gz"));
}

TEST_CASE("a command's arguments come in order, and its options by name") {
  CHECK(parsed("a") == "a||false|1");
  CHECK(parsed("  -gz=9 a\t-all b=c ") == "a|b=c|true|9");
  CHECK(parsed("-all=FALSE file='a b' -1") == "a b|-1|false|1");
  CHECK(parsed("it's \"-x y=z\"") == "it's|-x y=z|false|1");
  CHECK(parsed("'' -") == "|-|false|1");
  CHECK_THROWS_WITH(parsed("-all"), "The argument 'file' is mandatory.");
  CHECK_THROWS_WITH(parsed("-al a"), "Unknown argument '-al' in diagnostic command.");
  CHECK_THROWS_WITH(parsed("a b c"), "Unknown argument 'c' in diagnostic command.");
  CHECK_THROWS_WITH(parsed("a -all -all"), "The argument '-all' is given twice.");
  CHECK_THROWS_WITH(parsed("a -all=maybe"), "The argument '-all' cannot be 'maybe'. Give true or false.");
  CHECK_THROWS_WITH(parsed("a -gz=1x"), "The argument '-gz' cannot be '1x'. Give a whole number.");
  CHECK_THROWS_WITH(parsed("'a b"), "The quote in 'a b is not closed.");
}

TEST_CASE("any text in quotes comes through unchanged") {
  std::mt19937 random(1);
  const std::string_view letters = "ab -=\"\t\\\xc3";
  for (int i = 0; i < 1000; i++) {
    std::string value;
    for (size_t left = random() % 8; left > 0; left--) value += letters[random() % letters.size()];
    REQUIRE(parsed(format("'{0}' more='{0}'", value)) == format("{0}|{0}|false|1", value));
  }
}

}  // namespace
}  // namespace vm::test
