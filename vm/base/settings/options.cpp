#include "base/settings/options.hpp"

#include "base/settings/settings.hpp"

namespace vm {

const Options& options() { return Settings::get().options; }

}  // namespace vm
