#pragma once

#include "object/klass.hpp"

namespace vm {

enum class LoaderKind : uint8_t {
  boot,
  platform,
  application,
  reflection,  // Holds one generated accessor.
  user,
};

// Judged by the class of the ClassLoader. The platform and application loaders are pinned when they are first asked
// for a class, so the boot need not do it.
LoaderKind kind_of(LoaderData& loader);

// Notes and pins the result of ClassLoader.getSystemClassLoader(), after initPhase3.
void set_system_loader(Handle class_loader);
// The boot loader until then.
LoaderData& system_loader();

// For messages: 'bootstrap', 'app', or a user's loader with its identity hash.
std::string loader_description(LoaderData& loader);

}  // namespace vm
