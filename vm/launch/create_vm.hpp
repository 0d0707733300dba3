#pragma once

#include <jni.h>

#include "launch/virtual_machine.hpp"

namespace vm {

// VirtualMachine::start(), with a status as JNI_CreateJavaVM gives it. The user has been told of a failure.
jint start_and_report(Options chosen, VirtualMachine::ExitHook exit_hook, replay::EventReader* recording);

}  // namespace vm
