#include "service/attach/attaching.hpp"

namespace vm {

Attaching::Attaching(VmEvents& /*events*/) {}

void Attaching::start() {}

}  // namespace vm
