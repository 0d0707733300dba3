#pragma once

#include "base/settings/options.hpp"

namespace vm {

// Settles Options::shown_jdk, so that java.home/bin/java is this VM: it is the JDK folder that the run came through, or
// else one that the VM keeps for its user. Where neither will do, java.home stays the real JDK.
void choose_java_home(Options& chosen);

// Then the library can name no file with an accent.
bool users_locale_is_ascii();

}  // namespace vm
