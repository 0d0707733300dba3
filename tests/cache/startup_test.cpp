#include <catch2/catch.hpp>
#include <future>
#include <random>

#include "base/build_kind.hpp"
#include "classfile/class_builder.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

// A user who has not run the VM yet.
struct NewUser {
  Outcome vm(const Command& words, const Command& variables = {}) const {
    return run(Command{"env", "XDG_CACHE_HOME=" + scratch / "caches"} + variables + vm_run() + words, scratch.path());
  }
  std::string booted(const Command& flags = {}, const Command& variables = {}) const {
    const Outcome outcome = vm(flags + Command{"-cp", in_build("tests/cache"), "Booted"}, variables);
    return outcome.output + outcome.errors + std::to_string(outcome.status);
  }
  fs::path cache() const { return fs::directory_iterator(scratch / "caches/codelet-vm")->path(); }
  void write_class(ClassBuilder builder) const {
    const std::vector<uint8_t> bytes = builder.bytes();
    scratch.write(builder.name + ".class", {bytes.begin(), bytes.end()});
  }

  Scratch scratch;
};

ClassBuilder class_named(const std::string& name, const std::string& super_name, std::vector<MethodSpec> methods = {}) {
  ClassBuilder builder;
  builder.name = name;
  builder.super_name = super_name;
  builder.methods = std::move(methods);
  return builder;
}

MethodSpec main_that_exits(int status) {
  return {.name = "main",
          .descriptor = "([Ljava/lang/String;)V",
          .flags = AccessFlags::public_ | AccessFlags::static_,
          .code = "bipush " + std::to_string(status) + "; invokestatic java/lang/System.exit:(I)V; return"};
}

TEST_CASE("the cache makes itself, then hardly grows, and changes no output", "[each_release]") {
  const NewUser user;
  const Command flags = GENERATE(Command{}, Command{"-Xint"}, Command{"--gc-stress=2000"},
                                 Command{"-XX:ActiveProcessorCount=1"}, Command{"--add-modules=java.sql"});
  CAPTURE(flags);
  const std::string expected = user.booted(flags + Command{"--no-cache"});
  REQUIRE_THAT(expected, Contains("module java.sql platform true false\ntrue\ntrue false\ntrue\ntrue\n") &&
                             Catch::EndsWith("\n0"));
  CHECK(!fs::exists(user.scratch / "caches"));

  CHECK(user.booted(flags) == expected);
  CHECK(fs::file_size(user.cache()) > 1'000'000);
  CHECK(user.booted(flags) == expected);
  const uintmax_t settled = fs::file_size(user.cache());
  CHECK(user.booted(flags) == expected);
  // The order of Set.of differs from run to run, and with it a few of the methods that run.
  CHECK(fs::file_size(user.cache()) < settled + settled / 20);
}

TEST_CASE("a warm boot does not build the module graph", "[each_release]") {
  const NewUser user;
  const auto classes_loaded = [&] { return std::stoi(user.vm({"-cp", in_build("tests/cache"), "Loaded"}).output); };
  const int cold = classes_loaded();
  CHECK(classes_loaded() < cold - 5);
}

TEST_CASE("the cache holds nothing of the run that made it", "[each_release]") {
  const NewUser user;
  const std::string first = user.booted({"-Dsecret=of-a-property", "-Duser.language=de"}, {"SECRET=of-a-variable"});
  REQUIRE_THAT(first, Contains("1.234.567 of-a-property of-a-variable"));
  const std::string cache = read_file(user.cache());
  for (const std::string& secret : Command{"of-a-property", "of-a-variable", user.scratch.path(), in_build("tests")})
    CHECK(cache.find(secret) == std::string::npos);
  CHECK(user.booted({"-Duser.language=en"}) == user.booted({"-Duser.language=en", "--no-cache"}));
}

TEST_CASE("a damaged or foreign cache only costs time") {
  const NewUser user;
  const std::string expected = user.booted();
  const std::string whole = read_file(user.cache());
  std::mt19937 random(GENERATE(range(0, 4)));
  std::string peppered = whole;
  for (int i = 0; i < 300; i++) peppered[random() % whole.size()] ^= 1;
  for (const std::string& bytes : {whole.substr(0, random() % whole.size()), peppered, std::string(5000, '\xff')}) {
    user.scratch.write(user.cache(), bytes);
    CHECK(user.booted() == expected);
    CHECK(fs::file_size(user.cache()) > 1'000'000);
    CHECK(user.booted() == expected);
  }
}

TEST_CASE("a cache that cannot be written only costs time") {
  const NewUser user;
  const std::string expected = user.booted({"--no-cache"});
  SECTION("a file is in its folder's place") {
    user.scratch.write("caches", "");
    CHECK(user.booted() == expected);
  }
  SECTION("it may not grow") {
    for (int i = 0; i < 2; i++) CHECK(user.booted({}, {"prlimit", "--fsize=100000"}) == expected);
    CHECK(fs::file_size(user.cache()) == 0);
  }
}

TEST_CASE("eight runs share a cache") {
  const NewUser user;
  const std::string expected = user.booted({"--no-cache"});
  for (int round = 0; round < 2; round++) {
    std::vector<std::future<std::string>> runs(8);
    for (size_t i = 0; i < runs.size(); i++)
      runs[i] =
          std::async(std::launch::async, [&, i] { return user.booted(i % 2 == 0 ? Command{"-Xint"} : Command{}); });
    for (auto& each : runs) CHECK(each.get() == expected);
  }
  CHECK(fs::file_size(user.cache()) > 1'000'000);
}

TEST_CASE("the cache changes no count", "[each_release]") {
  if (is_product) return skip("a product build counts nothing");
  const NewUser user;
  const auto counted = [&](const std::string& scope, const Command& more) {
    const std::string output =
        user.booted(Command{"--trace-scope=" + scope, "--count-bytecodes", "--report=report"} + more);
    return output + read_file(user.scratch / "report");
  };
  // Each scope meets the streams that the other left.
  for (const std::string scope : {"app", "all", "java.util.*"}) {
    const std::string expected = counted(scope, {"--no-cache"});
    REQUIRE_THAT(expected, Contains("bytecodes"));
    for (int i = 0; i < 2; i++) CHECK(counted(scope, {}) == expected);
  }
}

TEST_CASE("a changed class is translated again") {
  const NewUser user;
  for (const int status : {3, 3, 4}) {
    user.write_class(class_named("Main", "java/lang/Object", {main_that_exits(status)}));
    CHECK(user.vm({"Main"}).status == status);
  }
}

TEST_CASE("a class is verified again when one that it rests on has changed") {
  const NewUser user;
  const MethodSpec widening{.name = "widen", .descriptor = "(LLeaf;)LRoot;", .code = "aload_0; areturn"};
  user.write_class(class_named("Main", "java/lang/Object", {main_that_exits(3), widening}));
  user.write_class(class_named("Root", "java/lang/Object"));
  user.write_class(class_named("Branch", "Root"));
  user.write_class(class_named("Leaf", "Branch"));
  for (int i = 0; i < 2; i++) {
    const Outcome outcome = user.vm({"-verbose:class", "Main"});
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.output, Contains(" Leaf source: "));
  }
  SECTION("a superclass") {
    user.write_class(class_named("Branch", "java/lang/Object"));
    CHECK_THAT(user.vm({"Main"}).errors, Contains("VerifyError"));
  }
  SECTION("a missing class") {
    fs::remove(user.scratch / "Leaf.class");
    CHECK_THAT(user.vm({"Main"}).errors, Contains("NoClassDefFoundError: Leaf"));
  }
}

TEST_CASE("javac's call sites need no method handles", "[each_release]") {
  const NewUser user;
  const Command program{"-verbose:class", "-cp", in_build("tests/cache"), "Sites"};
  const auto starts_machinery = Contains(" java.lang.invoke.InnerClassLambdaMetafactory source:");
  const std::string direct = user.vm(program).output;
  CHECK_THAT(direct, Contains("Mark[subject=a, points=1] of 0\n") && !starts_machinery);
  CHECK_THAT(direct, Contains(" Sites$Mark$$toString/") && Contains(" java.lang.String$$Concatenation/"));
  CHECK_THAT(user.vm(Command{"--disable=direct-sites"} + program).output, starts_machinery);
}

}  // namespace
}  // namespace vm::test
