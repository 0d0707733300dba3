#include "base/settings/releases.hpp"

#include "base/settings/options.hpp"

namespace vm {

Releases::operator bool() const { return include(options().release); }

}  // namespace vm
