#pragma once

#include <sys/types.h>

#include <catch2/catch.hpp>
#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

inline Command attach_classes() { return {"-cp", in_build("tests/attach")}; }

// HotSpot, and a tool of the JDK on it, as they start fastest.
Command quick_hotspot();
Outcome run_tool(const std::string& name, const Command& arguments);

// The program Waiting, on this VM, from when it is ready.
class Target {
 public:
  explicit Target(const Command& options = {});
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  pid_t id() const { return id_; }
  std::string pid() const { return std::to_string(id_); }
  std::string counter_file() const;
  std::string socket_file() const { return "/tmp/.java_pid" + pid(); }
  std::string output() const { return read_file(folder / "output"); }

  Outcome jcmd(const std::string& command) const { return run_tool("jcmd", {pid(), command}); }
  // Sends those bytes to the socket, which must exist, and returns all that comes back.
  std::string exchange(const std::string& bytes) const;
  // A diagnostic command, without the cost of a tool. The reply begins with its status.
  std::string ask(const std::string& command) const;
  void await_output(const std::string& text) const;
  // Gives the program that input, and returns its status.
  int finish(const std::string& input = "");

  const Scratch folder;  // Its working folder.

 private:
  pid_t id_ = 0;
  int input_ = -1;
};

inline const Command listening{"-XX:+StartAttachListener"};

}  // namespace vm::test
