#include "base/jdk_files/jdk_library.hpp"

#include <dlfcn.h>

#include <stdexcept>

#include "base/format.hpp"
#include "base/jdk_files/late_imports.hpp"
#include "base/text/printable.hpp"

namespace vm {

void* open_jdk_library(const std::string& home, const char* file) {
  const std::string path = format("{}/lib/{}", home, file);
  const char* reason = nullptr;
  if (void* library = open_native_library(path.c_str(), RTLD_NOW, reason)) return library;
  // A stand-in cannot be made without /proc.
  const char* way_out = std::string_view(reason).find(": JVM_") != std::string_view::npos
                            ? "That JDK needs a function which this VM does not have. Use a newer Codelet VM, or pass "
                              "--jdk with an earlier update of the JDK."
                            : "Reinstall that JDK, or pass --jdk with another.";
  throw std::runtime_error(format("cannot load the JDK's {}: {}\n    {}", file, printable(reason), way_out));
}

}  // namespace vm
