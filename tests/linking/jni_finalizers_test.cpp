#include <catch2/catch.hpp>

#include "support/compiler_modes.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE("an object that JNI makes is finalized only if a constructor has run on it") {
  const Command program{"-cp", in_build("tests/linking"), "JniFinalizers",
                        in_build("tests/linking/libfinalizer_natives.so")};
  CHECK(run(vm_run() + Command{"-Xint"} + program).output == "[Base, Named, Object]\n");
  if (!has_compiler) return skip_part(no_compiler);
  CHECK(run(vm_run() + compiling_at_once() + program).output == "[Base, Named, Object]\n");
}

}  // namespace
}  // namespace vm::test
