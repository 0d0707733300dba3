#include "opto/options/shown_methods.hpp"

#include <cstdio>

#include "base/settings/options.hpp"
#include "base/text/printable.hpp"
#include "object/method_globs.hpp"
#include "opto/compiler.hpp"

namespace vm::opto {

bool ShownMethods::settle(const std::string& glob) {
  const std::lock_guard lock(mutex_);
  return settled_.insert(&glob).second;
}

void ShownMethods::report_unmatched(const char* option, const std::vector<std::string>& globs) {
  for (const std::string& glob : globs) {
    if (!settle(glob)) continue;
    std::fprintf(
        stderr, "vm: %s=%s matched no method that was compiled.\n    %s.\n", option, printable(glob).c_str(),
        Compiler::get().is_on()
            ? "A pattern covers the whole of package.Class.method, and -Xcomp compiles methods that never get hot"
            : "The compiler was off");
  }
}

bool ShownMethods::matches(const std::vector<std::string>& globs, const Method& method) {
  bool has_matched = false;
  for (const std::string& glob : globs) {
    if (!matches_method(glob, method)) continue;
    settle(glob);
    has_matched = true;
  }
  return has_matched;
}

void ShownMethods::report_unmatched() {
  report_unmatched("--print-assembly", options().compiler.printed_assembly);
  report_unmatched("--dump-graph", options().compiler.dumped_graphs);
}

}  // namespace vm::opto
