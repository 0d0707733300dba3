#pragma once

#include <string_view>

// Keeps a child that is started through java.home on this VM, in a run whose java.home is the real JDK and not a JDK
// folder. The child's environment gets the variable by which a JDK's launchers choose another VM.
namespace vm {

// What to call for a symbol of libjava: `function`, or a wrapper if that is the one that starts processes.
void* with_children_on_this_vm(std::string_view symbol, void* function);

// In such a child, takes the variable out again, so that it reaches no other JDK's launcher.
void forget_parents_choice_of_vm();

}  // namespace vm
