#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "base/format.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

inline const std::string folder_test_classes = in_build("tests/jdk_folder");
inline const Command where{"-cp", folder_test_classes, "Where"};
inline const Command parent{"-cp", folder_test_classes, "Parent"};

// The first line that Where prints.
inline std::string on_this_vm() { return format("Codelet {}\n", tested_jdk().release); }
inline std::string on_hotspot() { return format("OpenJDK {}\n", tested_jdk().release); }

// Runs commands in a folder of its own, where the VM also keeps its state.
struct User {
  Outcome run(const Command& command) const {
    return test::run(Command{"XDG_STATE_HOME=" + files / "state"} + command, files.path());
  }

  // Of a command that must succeed.
  std::string output_of(const Command& command) const {
    const Outcome outcome = run(command);
    CAPTURE(command, outcome.output, outcome.errors);
    CHECK(outcome.status == 0);
    return outcome.output;
  }

  Outcome vm_jdk(const Command& words) const { return run(Command{in_build("tools/vm"), "jdk"} + words); }

  // Returns its path.
  std::string make_jdk_folder(const std::string& name, const Command& options = {}) const {
    const Outcome outcome = vm_jdk(options + Command{name});
    CAPTURE(outcome.errors);
    REQUIRE(outcome.status == 0);
    return files / name;
  }

  Scratch files;
};

}  // namespace vm::test
