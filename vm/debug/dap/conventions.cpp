#include "debug/dap/conventions.hpp"

#include <cctype>
#include <charconv>

#include "base/format.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

constexpr std::string_view file_scheme = "file://";

}  // namespace

Conventions Conventions::of(const Arguments& initialize) {
  const std::string path_format = initialize.text("pathFormat", "path");
  if (path_format != "path" && path_format != "uri") throw BadCommand(R"(`pathFormat` must be "path" or "uri".)");
  return {initialize.flag("linesStartAt1", true) ? 1 : 0, initialize.flag("columnsStartAt1", true) ? 1 : 0,
          path_format == "uri"};
}

std::string Conventions::path_for_client(const std::string& path) const {
  if (!uses_uris) return path;
  std::string uri(file_scheme);
  for (const char each : path) {
    const auto byte = static_cast<unsigned char>(each);
    const bool is_plain = (byte < 0x80 && std::isalnum(byte) != 0) || std::string_view("/-._~").find(each) != uri.npos;
    uri += is_plain ? std::string(1, each) : format("%{:02X}", byte);
  }
  return uri;
}

std::string Conventions::path_from_client(const std::string& given) const {
  if (!uses_uris || !given.starts_with(file_scheme)) return given;
  std::string path;
  for (size_t i = given.find('/', file_scheme.size()); i < given.size(); i++) {
    const char* digits = given.data() + i + 1;
    uint8_t byte = 0;
    const bool is_escape =
        given[i] == '%' && i + 2 < given.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : given[i];
    if (is_escape) i += 2;
  }
  return path;
}

Json capabilities() {
  Json all;
  for (const char* name :
       {"supportsClipboardContext", "supportsCompletionsRequest", "supportsConditionalBreakpoints",
        "supportsConfigurationDoneRequest", "supportsDataBreakpoints", "supportsDelayedStackTraceLoading",
        "supportsDisassembleRequest", "supportsEvaluateForHovers", "supportsExceptionFilterOptions",
        "supportsExceptionInfoRequest", "supportsFunctionBreakpoints", "supportsHitConditionalBreakpoints",
        "supportsInstructionBreakpoints", "supportsStepBack", "supportsSteppingGranularity",
        "supportsTerminateRequest"}) {
    all[name] = true;
  }
  const Json thrown = {{"filter", "thrown"},
                       {"label", "Thrown Exceptions"},
                       {"description", "Stop where an exception is thrown, even one that is then caught."},
                       {"supportsCondition", true},
                       {"conditionDescription", "Classes, with commas between them: IOException, a.b.ParseError"}};
  const Json uncaught = {{"filter", "uncaught"},
                         {"label", "Uncaught Exceptions"},
                         {"description", "When an exception ends a thread, go back to where it was thrown."},
                         {"default", true}};
  all["exceptionBreakpointFilters"] = Json::array({thrown, uncaught});
  return all;
}

}  // namespace vm::debugger::dap
