#include "base/settings/options.hpp"

#include "base/immortal.hpp"

namespace vm {

const Options& options() { return immortal<Options>(); }

void set_options(Options chosen) { immortal<Options>() = std::move(chosen); }

}  // namespace vm
