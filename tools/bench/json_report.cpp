#include "json_report.hpp"

#include <nlohmann/json.hpp>

#include "base/build_facts.hpp"
#include "event_counters.hpp"

namespace vm::bench {
namespace {

using Json = nlohmann::ordered_json;

// Escaped to ASCII, so that a name cannot hold a terminal's control sequence.
std::string text_of(const Json& json) { return json.dump(2, ' ', true, Json::error_handler_t::replace); }

Json spread_of(const Samples& samples) { return samples.has_spread() ? Json(samples.spread()) : Json(); }

Json events_of(const Score& score) {
  Json json;
  for (size_t i = 0; i < score.events.size(); i++) {
    json[hardware_events()[i].name] = static_cast<uint64_t>(score.events[i]);
  }
  return json;
}

void add_score(Json& json, const BenchmarkResult& result, size_t contender) {
  const Score& score = result.scores[contender];
  const double ns_per_bytecode = result.per_bytecode(score.nanoseconds.median());
  json["ns_per_bytecode"] = ns_per_bytecode;
  json["bytecodes_per_second"] = 1e9 / ns_per_bytecode;
  json["dispatches"] = score.dispatches ? Json(*score.dispatches) : Json();
  json["dispatches_per_bytecode"] =
      score.dispatches ? Json(result.per_bytecode(static_cast<double>(*score.dispatches))) : Json();
  json["samples"] = std::vector<uint64_t>(score.nanoseconds.values.begin(), score.nanoseconds.values.end());
  json["spread"] = spread_of(score.nanoseconds);
  json["noisy"] = score.nanoseconds.is_noisy();
  json["counters"] = events_of(score);
}

Json json_of(Ratio ratio) { return {{"speed_up", ratio.value}, {"conclusive", ratio.is_conclusive}}; }

Json json_of(const BenchmarkResult& result, const Results& results) {
  Json json = {{"name", result.name}, {"bytecodes", result.bytecodes}};
  add_score(json, result, 0);
  json["results_checked"] = !result.output_varies;
  for (size_t i = 1; i < results.contenders.size(); i++) {
    Json other = {{"name", results.contenders[i].name}};
    add_score(other, result, i);
    other.update(json_of(result.speed_up_over(i)));
    json["comparisons"].push_back(other);
  }
  const std::optional<Ratio> change = results.baseline ? results.baseline->speed_up_of(result) : std::nullopt;
  json["baseline"] = change ? json_of(*change) : Json();
  return json;
}

}  // namespace

std::string json_report(const Results& results, const std::vector<std::string>& warnings) {
  Json json = {{"version", json_version},    {"vm_version", vm_version},   {"processor", results.processor},
               {"repeats", results.repeats}, {"warm_up", results.warm_up}, {"disabled", results.disabled}};
  json["floor"] = {{"ns_per_dispatch", results.floor.median()},
                   {"samples", results.floor.values},
                   {"spread", spread_of(results.floor)}};
  json["counters_unavailable"] = results.events_refusal.empty() ? Json() : Json(results.events_refusal);
  for (const BenchmarkResult& result : results.benchmarks) json["benchmarks"].push_back(json_of(result, results));
  json["warnings"] = warnings;
  return text_of(json) + '\n';
}

std::string valid_utf8(const std::string& text) { return Json::parse(text_of(text)); }

}  // namespace vm::bench
