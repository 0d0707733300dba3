#include "baseline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "../launcher/files.hpp"
#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"
#include "json_report.hpp"

namespace vm::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* make_again = "Make a baseline with `vm bench --json >FILE`";

[[noreturn]] void reject(const std::string& path, const std::string& cause, const char* way_out = make_again) {
  throw CommandError(vm::format("the baseline {} {}.\n    {}.", printable(path), printable(cause), way_out));
}

bool is_count(const Json& value) { return value.is_number_unsigned() && value != 0; }

void check_version(const std::string& path, const Json& json) {
  if (!json.contains("version") || !is_count(json["version"])) reject(path, "has no version, so it is not a report");
  if (json["version"] == json_version) return;
  reject(path, vm::format("has format version {}, but this VM reads version {}", json["version"].dump(), json_version),
         "Use the newer VM that wrote it, or make it again with this one's `vm bench --json`");
}

Baseline::Entry entry_of(const std::string& path, const Json& benchmark) {
  const Json& bytecodes = benchmark.at("bytecodes");
  const Json& samples = benchmark.at("samples");
  if (!is_count(bytecodes) || samples.empty() || !std::all_of(samples.begin(), samples.end(), is_count)) {
    reject(path, vm::format("is damaged: {} needs positive bytecodes and samples", benchmark.at("name").dump()));
  }
  return {bytecodes.get<uint64_t>(), {samples.get<std::vector<double>>()}};
}

Baseline parse(const std::string& path, const std::string& text, const std::vector<Subject>& subjects) {
  const Json json = Json::parse(text);
  check_version(path, json);
  Baseline baseline{json.at("processor").get<std::string>(), {}};
  for (const Json& benchmark : json.at("benchmarks")) {
    const auto name = benchmark.at("name").get<std::string>();
    const Baseline::Entry entry = entry_of(path, benchmark);
    for (const Subject& subject : subjects) {
      if (valid_utf8(subject.name) == name) baseline.entries.emplace(subject.name, entry);
    }
  }
  return baseline;
}

}  // namespace

Baseline read_baseline(const std::string& path, const std::vector<Subject>& subjects) {
  const std::string text = as_utf8(read_users_file(path, make_again));
  if (text.empty()) reject(path, "is empty");
  try {
    Baseline baseline = parse(path, text, subjects);
    if (!baseline.entries.empty()) return baseline;
  } catch (const Json::exception& error) {
    const std::string cause = error.what();  // After a tag in brackets.
    reject(path, "is damaged: " + cause.substr(cause.find(' ') + 1, 200));
  }
  reject(path, "has none of the benchmarks to be run", "Name the same benchmarks, or the same program and arguments");
}

}  // namespace vm::bench
