#pragma once

#include <boost/program_options.hpp>

#include "commands.hpp"

namespace vm {

// Stores a subcommand's words where `known` says. Those that are no option go to the one named `positional`.
// An option may have one dash, as java's do, but may not be cut short. Throws OptionError.
void parse_subcommand_options(const char* subcommand, Words words,
                              const boost::program_options::options_description& known, const char* positional,
                              const boost::program_options::ext_parser& extra = {});

}  // namespace vm
