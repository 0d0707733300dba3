#pragma once

#include <string>

namespace vm {

// What `jcmd GC.class_histogram` and `jmap -histo` print: each class's instances and their bytes, the most bytes first.
// `live_only` collects first. For a thread that is running in the VM.
std::string class_histogram(bool live_only);

}  // namespace vm
