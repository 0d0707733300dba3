#pragma once

#include "debug/protocol/questions.hpp"
#include "debug/values/stopped_run.hpp"

// The answers about classes and their code, which need no thread.
namespace vm::debugger {

// Throws BadCommand if no class that is loaded has the method.
std::vector<InstructionView> view_instructions(const AskInstructions& question);
std::vector<LoadedClass> view_classes();
std::vector<std::string> view_class_files(const AskClassFiles& question);

}  // namespace vm::debugger
