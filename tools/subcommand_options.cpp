#include "subcommand_options.hpp"

#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"

namespace vm {

namespace po = boost::program_options;

void parse_subcommand_options(const char* subcommand, Words words, const po::options_description& known,
                              const char* positional, const po::ext_parser& extra) {
  namespace style = po::command_line_style;
  po::positional_options_description rest;
  rest.add(positional, -1);
  try {
    po::command_line_parser parser(std::vector<std::string>(words.begin(), words.end()));
    parser.options(known).positional(rest).extra_parser(extra);
    po::variables_map values;
    po::store(parser.style((style::default_style | style::allow_long_disguise) & ~style::allow_guessing).run(), values);
    po::notify(values);
  } catch (const po::error& error) {
    throw OptionError(vm::format("{}.\n    `vm {} --help` lists the options.", printable(error.what()), subcommand));
  }
}

}  // namespace vm
