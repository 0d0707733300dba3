#include "base/os/companion.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "base/format.hpp"
#include "base/jdk_files/vm_library.hpp"
#include "base/text/printable.hpp"

namespace vm {

void* companion_function(const char* library, const char* name) {
  const std::string path = vm_library().parent_path() / library;
  void* opened = dlopen(path.c_str(), RTLD_NOW);
  void* function = opened == nullptr ? nullptr : dlsym(opened, name);
  if (function != nullptr) return function;
  throw std::runtime_error(
      format("cannot load {}: {}.\n    Install the library named there, or build or install this VM again.", library,
             printable(dlerror())));
}

}  // namespace vm
