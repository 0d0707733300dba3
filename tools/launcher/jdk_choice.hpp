#pragma once

#include <optional>
#include <string>

#include "base/settings/options.hpp"
#include "launch/jdks/installed_jdks.hpp"
#include "launch_plan.hpp"

namespace vm {

// The release that the program's main class, its modules or its --source asks for, as far as can be seen before a boot.
std::optional<NeededRelease> release_needed_by(const LaunchPlan& plan, const Options& chosen);

// The JDK of `chosen`, unless that will not do for `needed` and the user has not named it. If none will do, throws
// CommandError about `subject`.
Jdk choose_jdk(const Options& chosen, std::optional<NeededRelease> needed, const std::string& subject);

}  // namespace vm
