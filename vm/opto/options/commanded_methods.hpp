#pragma once

#include <set>
#include <string>

#include "base/settings/compile_commands.hpp"
#include "object/method.hpp"

// What the user's CompileCommands say of a method.
namespace vm::opto {

bool is_commanded(Directive directive, const Method& method);
// False if there are compileonly commands, and none names the method. It may still be inlined.
bool is_among_those_to_compile(const Method& method);

class Blackholes {
 public:
  // Whether a call of the method does nothing but keep its arguments computed. Only the compiler's thread asks.
  bool contains(const Method& method);

 private:
  std::set<std::string> refused_;  // The methods that a command named but that cannot be one. Each is reported once.
};

}  // namespace vm::opto
