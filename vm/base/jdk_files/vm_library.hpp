#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <string>

// Where this VM's libjvm.so is.
namespace vm {

// The path by which it was loaded, which may be a link in a JDK folder.
inline std::filesystem::path vm_library_as_loaded() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(vm_library_as_loaded), &self);
  return self.dli_fname;
}

// With no links, so the VM's other files are beside it.
inline std::filesystem::path vm_library() {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::canonical(vm_library_as_loaded(), error);
  return error ? vm_library_as_loaded() : path;
}

}  // namespace vm
