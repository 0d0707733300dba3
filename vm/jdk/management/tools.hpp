#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/part.hpp"

namespace vm {

struct CommandParameter {
  enum class Type { boolean, integer, text };
  // An option is given by name, and the others in order.
  enum class Form { option, optional, required };

  const char* type_name() const { return type == Type::boolean ? "BOOLEAN" : type == Type::integer ? "INT" : "STRING"; }

  const char* name;
  Form form;
  Type type;
  const char* description;
  const char* default_value = nullptr;
};

// What a security manager must grant to a user of the DiagnosticCommand bean.
struct CommandPermission {
  const char* class_name = nullptr;
  const char* name = nullptr;
  const char* action = nullptr;
};

// A diagnostic command, as `jcmd PID help` and the bean describe it.
struct CommandDescription {
  const char* name;
  const char* description;
  const char* impact;
  CommandPermission permission;
  std::span<const CommandParameter> parameters;
};

// A performance counter: one long, or a string in an array that is padded with zeros.
struct Counter {
  enum class Units : uint8_t { none = 1, bytes, ticks, events, string, hertz };

  std::string_view name;
  Units units;
  std::span<const uint8_t> value;
};

// What the class library's side of the VM asks on behalf of the JDK's tools. vm/service/attach/ implements it.
class Tools : public Part<Tools> {
 public:
  // On the thread of signals, which may not be attached. True if this SIGQUIT is a tool's, and so asks for no dump.
  virtual bool takes_quit_signal() = 0;
  // On the attach listener's thread, or the one that replays it, running.
  virtual void answer_request() = 0;

  virtual std::vector<const CommandDescription*> bean_commands() const = 0;
  // These two are for a running thread. The first throws JavaException. The second returns why it failed, or "".
  virtual std::string run_bean_command(std::string_view line) = 0;
  virtual std::string dump_heap_to(const std::string& path, bool only_live) = 0;

  // Where other processes can read the value. Empty if there is no room.
  virtual std::span<uint8_t> publish_constant(const Counter& counter) = 0;
  // The counters of that process, or with 0 of this one. Empty if there are none that this user may read.
  virtual std::span<uint8_t> map_counters(int32_t process) = 0;
  // Ignores an address that map_counters() has not given.
  virtual void unmap_counters(const void* start) = 0;

 protected:
  ~Tools() = default;
};

}  // namespace vm
