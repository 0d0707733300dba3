#pragma once

#include "base/settings/compile_commands.hpp"
#include "object/method.hpp"

// What the user's CompileCommands say of a method.
namespace vm::opto {

bool is_commanded(Directive directive, const Method& method);
// False if there are compileonly commands, and none names the method. It may still be inlined.
bool is_among_those_to_compile(const Method& method);
// Whether a call is to do nothing but keep its arguments computed.
bool is_blackhole(const Method& method);

}  // namespace vm::opto
