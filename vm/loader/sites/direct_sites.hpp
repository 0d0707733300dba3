#pragma once

#include <optional>

#include "object/klass.hpp"

// Nearly every invokedynamic that javac writes is a lambda, a string concatenation or a record's method. The library
// links those with method handles, and starting that machinery takes longer than the rest of a small program. So for
// the ordinary cases the VM writes the one hidden class that the site needs. The library gets all others, and all
// errors.
namespace vm {

struct SiteTarget {
  Method* adapter;  // Static. It takes the site's arguments, and then any appendix.
  Handle appendix = {};
};

// Empty if the library must link the site. Throws JavaException.
std::optional<SiteTarget> link_site_directly(ClassVersion& from, uint16_t pool_index);

}  // namespace vm
