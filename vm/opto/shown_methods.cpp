#include "opto/shown_methods.hpp"

#include <cstdio>
#include <set>

#include "base/immortal.hpp"
#include "base/settings/options.hpp"
#include "base/text/printable.hpp"
#include "object/method_globs.hpp"
#include "opto/compiler.hpp"
#include "opto/method_history.hpp"

namespace vm {
namespace {

// Those that have matched, or have been reported.
struct SettledGlobs : std::set<const std::string*> {};

bool settle(const std::string& glob) {
  const std::lock_guard lock(opto::compiler_mutex());
  return immortal<SettledGlobs>().insert(&glob).second;
}

void report_unmatched(const char* option, const std::vector<std::string>& globs) {
  for (const std::string& glob : globs) {
    if (!settle(glob)) continue;
    std::fprintf(
        stderr, "vm: %s=%s matched no method that was compiled.\n    %s.\n", option, printable(glob).c_str(),
        is_compiler_on()
            ? "A pattern covers the whole of package.Class.method, and -Xcomp compiles methods that never get hot"
            : "The compiler was off");
  }
}

}  // namespace

bool opto::is_shown(const std::vector<std::string>& globs, const Method& method) {
  bool has_matched = false;
  for (const std::string& glob : globs) {
    if (!matches_method(glob, method)) continue;
    settle(glob);
    has_matched = true;
  }
  return has_matched;
}

void report_methods_not_shown() {
  report_unmatched("--print-assembly", options().compiler.printed_assembly);
  report_unmatched("--dump-graph", options().compiler.dumped_graphs);
}

}  // namespace vm
