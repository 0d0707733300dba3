#pragma once

#include <string>
#include <vector>

#include "base/settings/options.hpp"

namespace vm {

// A path that a run may read. It need not exist.
struct RunInput {
  std::string path;
  const char* role;  // Completes "it is ...".
  // A word that is only handed to the program, for which it may mean something else.
  bool is_guess = false;
};

// All that the options, the process's command line and its environment name, whichever launcher has read them.
std::vector<RunInput> inputs_of_run(const Options& chosen);

}  // namespace vm
