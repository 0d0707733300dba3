#include "base/settings/option_error.hpp"
#include "commands.hpp"

namespace vm {

int explore_command(Words /*words*/) { throw OptionError("`vm explore` is not built yet."); }

}  // namespace vm
