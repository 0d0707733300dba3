#include "base/releases.hpp"

#include "base/options.hpp"

namespace vm {

Releases::operator bool() const { return include(options().release); }

}  // namespace vm
