#include "table.hpp"

#include <algorithm>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm::bench {
namespace {

using Row = std::vector<std::string>;

size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

// The first column is set to the left, and the others to the right.
std::string aligned(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); i++) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); i++) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      text += i == 0 ? row[i] + padding : "  " + padding + row[i];
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string spread_text(const Samples& samples) {
  return samples.has_spread() ? format("{:.1f}%{}", 100 * samples.spread(), samples.is_noisy() ? '!' : ' ') : "- ";
}

std::string ratio_text(Ratio ratio) { return format("{}{:.2f}x", ratio.is_conclusive ? "" : "~", ratio.value); }

// A column of numbers, which ends with their geometric mean.
struct Column {
  explicit Column(std::string heading) : cells{std::move(heading)} {}

  void add(double value, std::string text) {
    values.push_back(value);
    cells.push_back(std::move(text));
  }
  void add(double value) { add(value, rounded(value)); }
  void add(std::optional<Ratio> ratio) {
    if (!ratio) return cells.push_back("-");
    add(ratio->value, ratio_text(*ratio));
    is_ratio = true;
  }

  std::string mean() const {
    if (values.empty()) return "";
    return is_ratio ? ratio_text({geometric_mean(values), true}) : rounded(geometric_mean(values));
  }

  Row cells;
  std::vector<double> values;
  bool is_ratio = false;
};

std::string text_of(const Results& results, const std::vector<Column>& columns) {
  std::vector<Row> rows = {{"benchmark"}};
  for (const BenchmarkResult& result : results.benchmarks) rows.push_back({printable(result.name)});
  Row means = {"geometric mean"};
  for (const Column& column : columns) {
    if (column.cells.size() != rows.size()) continue;
    for (size_t i = 0; i < rows.size(); i++) rows[i].push_back(column.cells[i]);
    means.push_back(column.mean());
  }
  if (results.benchmarks.size() > 1) rows.push_back(means);
  return aligned(rows);
}

// A column that stays empty is left out.
std::string contender_table(const Results& results, size_t contender) {
  Column bytecodes("bytecodes");
  Column time("ns/bytecode");
  Column spread("spread ");
  Column rate("Mbytecodes/s");
  Column dispatches("dispatches/bytecode");
  Column speed_up(contender == 0 ? "over baseline" : "folded is faster");
  Column compiled("compiled is faster");
  for (const BenchmarkResult& result : results.benchmarks) {
    const Samples samples = result.ns_per_bytecode(contender);
    const std::optional<uint64_t> count = result.scores[contender].dispatches;
    time.add(samples.median());
    spread.cells.push_back(spread_text(samples));
    rate.add(1000 / samples.median());
    if (count) dispatches.add(result.per_bytecode(static_cast<double>(*count)));
    if (contender == 0) bytecodes.cells.push_back(std::to_string(result.bytecodes));
    if (contender != 0) speed_up.add(result.speed_up_over(contender));
    if (contender == 0 && results.baseline) speed_up.add(results.baseline->speed_up_of(result));
    for (size_t i = 0; contender == 0 && i < results.contenders.size(); i++) {
      if (results.contenders[i].compiles)
        compiled.add(ratio_of(result.scores[0].nanoseconds, result.scores[i].nanoseconds));
    }
  }
  return text_of(results, {time, spread, rate, dispatches, bytecodes, speed_up, compiled});
}

std::string events_table(const Results& results, size_t contender) {
  std::vector<Column> columns = {Column("cycles/bytecode"), Column("instructions/bytecode"),
                                 Column("branch misses/1000 bytecodes")};
  constexpr double scales[] = {1, 1, 1000};
  for (const BenchmarkResult& result : results.benchmarks) {
    const std::vector<double>& events = result.scores[contender].events;
    for (size_t i = 0; i < columns.size(); i++) {
      if (events.empty()) {
        columns[i].cells.emplace_back("-");
      } else {
        columns[i].add(scales[i] * result.per_bytecode(events[i]));
      }
    }
  }
  return text_of(results, columns);
}

}  // namespace

std::string rounded(double value) {
  return format("{:.{}f}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3);
}

std::string table_of(const Results& results) {
  std::string text = format("Codelet VM {} -Xint on {}\n", vm_version, printable(results.processor));
  text += format("Repeats: {}, of which the median counts. Warm-up: {}.\n", results.repeats, results.warm_up);
  for (const std::string& name : results.disabled) text += format("Disabled: {}.\n", name);
  text += format("Floor: {} ns for an empty dispatch, from {} to {}.\n", rounded(results.floor.median()),
                 rounded(results.floor.quantile(0)), rounded(results.floor.quantile(1)));
  if (!results.events_refusal.empty()) text += format("No hardware counters: {}.\n", results.events_refusal);
  for (size_t i = 0; i < results.contenders.size(); i++) {
    if (results.contenders[i].compiles) continue;
    text += format("\n== {} ==\n{}", printable(results.contenders[i].name), contender_table(results, i));
    if (results.events_refusal.empty()) text += '\n' + events_table(results, i);
  }
  return text + "\nSpread: the interquartile range over the median.  !: too noisy.  ~: within the noise.\n";
}

}  // namespace vm::bench
