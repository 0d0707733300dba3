// A dot for each median, on a logarithmic axis: a throw costs a hundred times what an addition does.
#include "chart.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "../commands.hpp"
#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/outputs/output_checks.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"
#include "json_report.hpp"
#include "table.hpp"

namespace vm::bench {
namespace {

constexpr double width = 860;
constexpr double margin = 20;
constexpr double plot_left = 200;
constexpr double plot_right = width - 60;
constexpr double line_height = 18;
constexpr double dot_pitch = 12;
constexpr size_t longest_label = 22;
constexpr size_t longest_line = 110;
// The Okabe-Ito palette, which most colour-blind readers can tell apart.
constexpr const char* colours[] = {"#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"};

const char* colour_of(size_t series) { return colours[series % std::size(colours)]; }

// A user's text as XML, cut to a number of characters.
std::string xml_text(const std::string& text, size_t longest) {
  std::string xml;
  size_t characters = 0;
  for (const char byte : valid_utf8(printable(text))) {
    if ((byte & 0xC0) != 0x80 && ++characters > longest) return xml + "…";
    xml += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : byte == '&' ? "&amp;" : std::string(1, byte);
    if (xml.ends_with("\uFFFE") || xml.ends_with("\uFFFF")) xml.back() = '\xBD';  // XML forbids them; now U+FFFD.
  }
  return xml;
}

struct Series {
  std::string name;
  std::vector<Samples> rows;  // Nanoseconds a bytecode. A baseline may have no values for some.
};

std::vector<Series> series_of(const Results& results) {
  std::vector<Series> all;
  for (size_t i = 0; i < results.contenders.size(); i++) {
    all.push_back({results.contenders[i].name, {}});
    for (const BenchmarkResult& result : results.benchmarks) all.back().rows.push_back(result.ns_per_bytecode(i));
  }
  for (const std::string& name : results.disabled) all.front().name += ", without " + name;
  if (!results.baseline) return all;
  all.push_back({"baseline", {}});
  for (const BenchmarkResult& result : results.benchmarks) {
    const auto found = results.baseline->entries.find(result.name);
    all.back().rows.push_back(found == results.baseline->entries.end() ? Samples() : found->second.ns_per_bytecode());
  }
  return all;
}

class Chart {
 public:
  explicit Chart(const Results& results)
      : results_(results),
        series_(series_of(results)),
        row_height_(dot_pitch * static_cast<double>(series_.size() + 1)),
        top_(70 + line_height * static_cast<double>(series_.size() + 1)),
        bottom_(row_top(results.benchmarks.size())),
        least_(results.floor.median()),
        most_(least_) {
    for (const Series& series : series_) {
      for (const Samples& samples : series.rows) {
        for (const double value : samples.values) {
          least_ = std::min(least_, value);
          most_ = std::max(most_, value);
        }
      }
    }
    least_ /= 1.6;
    most_ *= 1.6;
  }

  std::string draw() {
    svg_ = format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                  R"(font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>)",
                  width, bottom_ + 55);
    draw_heading();
    draw_rows();
    draw_axis();
    for (size_t i = 0; i < series_.size(); i++) draw_series(i);
    return svg_ + "\n</svg>\n";
  }

 private:
  double row_top(size_t row) const { return top_ + row_height_ * static_cast<double>(row); }
  double x_of(double value) const {
    return std::lerp(plot_left, plot_right, std::log(value / least_) / std::log(most_ / least_));
  }

  void add(const std::string& element) { svg_ += '\n' + element; }
  void text(double x, double y, const std::string& style, const std::string& xml) {
    add(format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, style, xml));
  }
  void line(double x1, double y1, double x2, double y2, const std::string& style) {
    add(format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" {}/>)", x1, y1, x2, y2, style));
  }
  void dot(double x, double y, size_t series) {
    add(format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"/>)", x, y, colour_of(series)));
  }

  void draw_heading() {
    text(margin, 30, R"(font-size="17" font-weight="bold")", "Nanoseconds a bytecode: less is faster");
    text(margin, 50, R"(fill="#555")",
         xml_text(format("Codelet VM {} on {}", vm_version, results_.processor), longest_line));
    for (size_t i = 0; i < series_.size(); i++) {
      const double y = 70 + line_height * static_cast<double>(i);
      dot(margin + 4, y, i);
      text(margin + 16, y + 4, "", xml_text(series_[i].name, longest_line));
    }
  }

  void draw_rows() {
    for (size_t row = 0; row < results_.benchmarks.size(); row++) {
      if (row % 2 == 0) {
        add(format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="#f4f4f4"/>)", margin, row_top(row),
                   width - 2 * margin, row_height_));
      }
      text(margin + 8, row_top(row) + row_height_ / 2 + 4, "", xml_text(results_.benchmarks[row].name, longest_label));
    }
  }

  void draw_axis() {
    const std::string centred = R"(text-anchor="middle" fill="#555")";
    for (int power = static_cast<int>(std::floor(std::log10(least_))); std::pow(10, power) < most_; power++) {
      for (const int digit : {1, 2, 5}) {
        const double tick = digit * std::pow(10, power);
        if (tick < least_ || tick > most_) continue;
        line(x_of(tick), top_, x_of(tick), bottom_, R"(stroke="#ddd")");
        text(x_of(tick), bottom_ + 16, centred, format("{:g}", tick));
      }
    }
    const double floor = results_.floor.median();
    line(x_of(floor), top_ - 4, x_of(floor), bottom_, R"(stroke="#777" stroke-dasharray="4 3")");
    text(x_of(floor), top_ - 9, centred, format("an empty dispatch: {}", rounded(floor)));
    text(width / 2, bottom_ + 40, centred,
         format("A dot is the median of {}, and its line runs from the fastest to the slowest. Logarithmic scale.",
                results_.repeats));
  }

  void draw_series(size_t series) {
    for (size_t row = 0; row < series_[series].rows.size(); row++) {
      const Samples& samples = series_[series].rows[row];
      if (samples.values.empty()) continue;
      const double y = row_top(row) + dot_pitch * static_cast<double>(series + 1);
      const double slowest = x_of(samples.quantile(1));
      line(x_of(samples.quantile(0)), y, slowest, y, format(R"(stroke="{}" stroke-width="1.5")", colour_of(series)));
      dot(x_of(samples.median()), y, series);
      text(slowest + 8, y + 3.5, R"(font-size="10" fill="#333")", rounded(samples.median()));
    }
  }

  const Results& results_;
  std::vector<Series> series_;
  double row_height_;
  double top_;
  double bottom_;
  double least_;
  double most_;
  std::string svg_;
};

[[noreturn]] void reject_file(const std::string& path) {
  const char* cause = strerror(errno);
  throw CommandError(format("cannot write the chart {}: {}.\n    Give --chart a file in a folder that can be written.",
                            printable(path), cause));
}

}  // namespace

void require_writable_chart(const std::string& path, std::span<const RunInput> inputs) {
  // In `--chart fields` or `--chart before.json` the file's name was left out, and the next word must not be
  // overwritten.
  if (!path.ends_with(".svg") && !path.ends_with(".SVG")) {
    throw OptionError(format("--chart {}: a chart is an SVG file.\n    End its name with .svg.", printable(path)));
  }
  require_expendable("--chart", path, inputs);
  errno = obstacle_to_writing(path);
  if (errno != 0) reject_file(path);
}

void write_chart(const std::string& path, const Results& results) {
  std::ofstream file(path, std::ios::binary);
  file << Chart(results).draw();
  file.close();
  if (!file) reject_file(path);
}

}  // namespace vm::bench
