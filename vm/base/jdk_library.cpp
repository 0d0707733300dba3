#include "base/jdk_library.hpp"

#include <dlfcn.h>

#include <stdexcept>

#include "base/format.hpp"
#include "base/printable.hpp"

namespace vm {

void* open_jdk_library(const std::string& home, const char* file) {
  const std::string path = format("{}/lib/{}", home, file);
  if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
  const std::string reason = dlerror();
  // An update of a JDK can add to what its libraries import from the VM.
  const char* way_out = reason.find(": JVM_") != std::string::npos
                            ? "That JDK needs a function which this VM does not have. Use a newer Codelet VM, or pass "
                              "--jdk with an earlier update of the JDK."
                            : "Reinstall that JDK, or pass --jdk with another.";
  throw std::runtime_error(format("cannot load the JDK's {}: {}\n    {}", file, printable(reason), way_out));
}

}  // namespace vm
