#include <catch2/catch.hpp>

#include "support/process.hpp"

namespace vm::test {
namespace {

TEST_CASE("the VM runs on pages of 64 KB") {
  const Outcome outcome = run(Command{"env", "QEMU_PAGESIZE=65536"} + vm_run() +
                              Command{"-Xmx128m", "-cp", in_build("tests/arch"), "Pages"});
  CHECK(outcome.errors == "");
  CHECK(outcome.output == "overflowed\n65536\n");
}

}  // namespace
}  // namespace vm::test
