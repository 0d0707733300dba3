#include "examples/manual.hpp"

#include <catch2/catch.hpp>

namespace vm::test {
namespace {

TEST_CASE("a block has a language, a note, and commands with their input and output") {
  const std::vector<Block> blocks = blocks_of(R"(Text.
```java
int i;
```
1. In a list:
   <!-- not run: it is slow -->
   ```
   $ vm debug \
     Main
   (vm) step
   Step 2
   $ true
   ```
)");
  REQUIRE(blocks.size() == 2);
  CHECK_FALSE(blocks[0].is_example());
  CHECK(blocks[1].is_example());
  CHECK(blocks[1].line == 7);
  CHECK(blocks[1].note == "not run: it is slow");
  const std::vector<ShownCommand> commands = blocks[1].commands();
  REQUIRE(commands.size() == 2);
  CHECK(commands[0].text == "vm debug \\\n  Main");
  CHECK(commands[0].input == "step\n");
  CHECK(commands[0].output == Lines{"(vm) step", "Step 2"});
}

TEST_CASE("what is printed must be what is shown, but for ellipses and addresses") {
  CHECK(is_shown_by({"a", "b", "c", "d"}, {"a", "...", "d", "..."}));
  CHECK(is_shown_by({"version 17.0.1 here", "jmp 0x4ff0bbcf"}, {"version 17... here", "jmp 0x4ff00000"}));
  CHECK_FALSE(is_shown_by({"a", "b"}, {"a"}));
  CHECK_FALSE(is_shown_by({"a"}, {"a", "b"}));
  CHECK_FALSE(is_shown_by({"a", "b"}, {"b", "...", "a"}));
  CHECK_FALSE(is_shown_by({"version 21 here"}, {"version 17... here"}));
  CHECK_FALSE(is_shown_by({"[r15 + 0x58]"}, {"[r15 + 0x60]"}));
}

TEST_CASE("a quotation is lines that follow each other in the file") {
  CHECK(is_quoted_from({"b", "  c"}, {"a", "  b", "    c"}));
  CHECK_FALSE(is_quoted_from({"a", "c"}, {"a", "b", "c"}));
}

}  // namespace
}  // namespace vm::test
