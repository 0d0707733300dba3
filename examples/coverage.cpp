// Line coverage of the methods that were called:
//   c++ -shared -fPIC -Iinclude examples/coverage.cpp -o libcoverage.so
//   vm run --trace-closure=./libcoverage.so=coverage.txt Main.class
#include <codelet/closure.h>

#include <fstream>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

namespace {

// On the heap, since the process may end while other threads still take steps.
struct Coverage {
  std::ofstream report;
  std::unordered_map<const codelet_method*, std::set<int>> lines_run;
} * coverage;

const char* start(const char* path) {
  coverage = new Coverage{std::ofstream(path), {}};
  return coverage->report ? nullptr : "give it a file that it can write, as in libcoverage.so=coverage.txt";
}

void step(const codelet_step* step) { coverage->lines_run[step->method].insert(step->method->lines[step->bci]); }

const char* finish(uint64_t /*steps*/) {
  std::multimap<std::string, std::string> sorted;
  for (const auto& [method, run] : coverage->lines_run) {
    std::set<int> lines(method->lines, method->lines + method->code_length);
    lines.erase(-1);
    std::string missed;
    for (const int line : lines) missed += run.count(line) == 0 ? ' ' + std::to_string(line) : "";
    const std::string name = std::string(method->class_name) + '.' + method->name + method->descriptor;
    sorted.emplace(name, lines.empty() ? "no line numbers" : missed.empty() ? "all lines ran" : "missed" + missed);
  }
  for (const auto& [name, verdict] : sorted) coverage->report << name << ": " << verdict << '\n';
  coverage->report.close();
  return coverage->report ? nullptr : "its report could not be written";
}

}  // namespace

const codelet_closure codelet_closure_definition = {CODELET_CLOSURE_VERSION, start, step, finish};
