#include "base/os/companion.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm {

void* companion_function(const char* library, const char* name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(companion_function), &self);
  const std::string own_path = self.dli_fname;
  const std::string path = own_path.substr(0, own_path.rfind('/') + 1) + library;
  void* opened = dlopen(path.c_str(), RTLD_NOW);
  void* function = opened == nullptr ? nullptr : dlsym(opened, name);
  if (function != nullptr) return function;
  throw std::runtime_error(
      format("cannot load {}: {}.\n    Install the library named there, or build or install this VM again.", library,
             printable(dlerror())));
}

}  // namespace vm
