#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "support/process.hpp"

namespace vm::test {

using Catch::Matchers::Contains;

inline std::string agent_jar() { return in_build("tests/agents/agent.jar"); }

inline Command with_classes() {
  return {"-cp", in_build("tests/agents") + ":" + asm_jar + ":/usr/share/java/asm-tree.jar"};
}

inline Command with_agent() { return Command{"-javaagent:" + agent_jar() + "=options"} + with_classes(); }

inline Command with_tour(const std::string& options) {
  return Command{"-Dtour.set=no", "-agentpath:" + in_build("tests/agents/libtour_agent.so") + options} + with_classes();
}

}  // namespace vm::test
