#include "replay/explore/exploration.hpp"

namespace vm {

Exploration::Exploration(const Options& /*chosen*/, Runtime& /*runtime*/) {}

}  // namespace vm
