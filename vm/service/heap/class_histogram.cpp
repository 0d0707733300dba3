#include "service/heap/class_histogram.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "loader/modules.hpp"
#include "service/heap/heap_walk.hpp"

namespace vm {
namespace {

struct HistogramRow {
  uint64_t instances = 0;
  uint64_t bytes = 0;
  std::string name = {};
};

std::string name_with_module(Klass* klass) {
  const Symbol module = module_name_of(klass);
  if (!module) return klass->external_name();
  const Symbol version = module_version_of(klass);
  return format("{} ({}{}{})", klass->external_name(), module.view(), version ? "@" : "",
                version ? version.view() : "");
}

std::vector<HistogramRow> count_instances() {
  std::unordered_map<Klass*, HistogramRow> by_class;
  for_each_object([&](Object* object) {
    HistogramRow& row = by_class[object->klass()];
    row.instances++;
    row.bytes += object->size();
  });
  std::vector<HistogramRow> rows;
  rows.reserve(by_class.size());
  for (const auto& [klass, row] : by_class) rows.push_back({row.instances, row.bytes, name_with_module(klass)});
  return rows;
}

}  // namespace

// The layout is HotSpot's, because scripts read it.
std::string class_histogram(bool live_only) {
  std::vector<HistogramRow> rows;
  with_stopped_heap(live_only, [&] { rows = count_instances(); });
  std::ranges::sort(rows, [](const HistogramRow& a, const HistogramRow& b) {
    return std::tie(b.bytes, a.name, a.instances) < std::tie(a.bytes, b.name, b.instances);
  });
  std::string text = " num     #instances         #bytes  class name (module)\n";
  text += std::string(text.size() - 1, '-') + '\n';
  HistogramRow total;
  size_t rank = 0;
  for (const HistogramRow& row : rows) {
    text += format("{:4}: {:13}  {:13}  {}\n", ++rank, row.instances, row.bytes, printable(row.name));
    total.instances += row.instances;
    total.bytes += row.bytes;
  }
  return text + format("Total {:13}  {:13}\n", total.instances, total.bytes);
}

}  // namespace vm
