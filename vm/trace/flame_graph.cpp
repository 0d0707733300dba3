// One SVG file that needs nothing else. Widths are shares of the window, and each box clips its own label.
#include <algorithm>
#include <vector>

#include "base/format.hpp"
#include "trace/call_tree.hpp"

namespace vm {
namespace {

constexpr int graph_version = 1;
constexpr int row_height = 18;
constexpr int heading_height = 72;
constexpr uint64_t narrowest_share = 20000;  // A box under 1/20000 of the width is left out.

constexpr std::string_view style_and_script = R"(<style>
  text { font: 12px system-ui, sans-serif; fill: #1a1a1a; }
  .heading { font-size: 17px; font-weight: 600; }
  .note { fill: #555; }
  .frame { cursor: pointer; }
  .frame rect { stroke: #fff; }
  .frame:hover rect { stroke: #1a1a1a; stroke-width: 2; }
</style>
<script><![CDATA[
addEventListener('click', event => {
  const frames = [...document.querySelectorAll('.frame')];
  const span = frame => [Number(frame.dataset.start), Number(frame.dataset.start) + Number(frame.dataset.steps)];
  const [left, right] = span(event.target.closest('.frame') ?? frames[0]);
  for (const frame of frames) {
    const [start, end] = span(frame).map(edge => Math.min(Math.max(edge, left), right));
    frame.setAttribute('x', `${100 * (start - left) / (right - left)}%`);
    frame.setAttribute('width', `${100 * (end - start) / (right - left)}%`);
  }
});
addEventListener('mouseover', event => {
  const title = event.target.closest('.frame')?.querySelector('title');
  if (title) document.getElementById('hint').textContent = title.textContent;
});
]]></script>
)";

struct Box {
  std::string_view name;
  int depth;
  uint64_t start;
  uint64_t steps;
};

// Callers come before their callees. Returns the steps of the whole subtree.
uint64_t lay_out(std::string_view name, const CallTree& node, int depth, uint64_t start, std::vector<Box>& boxes) {
  const size_t index = boxes.size();
  boxes.push_back({name, depth, start, 0});
  uint64_t steps = 0;
  for (const auto& [callee_name, callee] : node.callees)
    steps += lay_out(callee_name, callee, depth + 1, start + steps, boxes);
  return boxes[index].steps = steps + node.own_steps;
}

std::string xml_text(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); i++) {
    // XML forbids U+FFFE and U+FFFF even as references.
    if (const std::string_view next = text.substr(i, 3); next == "\xEF\xBF\xBE" || next == "\xEF\xBF\xBF") {
      result += next == "\xEF\xBF\xBE" ? "\\ufffe" : "\\uffff";
      i += 2;
    } else if (std::string_view("<>&\"'").find(text[i]) != std::string_view::npos) {
      result += format("&#{};", static_cast<int>(text[i]));
    } else {
      result += text[i];
    }
  }
  return result;
}

// Warm for the application and cool for the JDK. A class has one shade.
std::string colour_of(std::string_view name) {
  const bool is_jdk = name.starts_with("java.") || name.starts_with("jdk.") || name.starts_with("sun.");
  uint32_t hash = 0;
  for (const char letter : name.substr(0, name.rfind('.'))) hash = hash * 31 + static_cast<uint8_t>(letter);
  return format("hsl({},{}%,{}%)", (is_jdk ? 190 : 14) + hash % 32, is_jdk ? 50 : 88, 70 + hash / 32 % 10);
}

// "Tour.factorial": in a narrow box the package would be all that showed.
std::string_view label_of(std::string_view name) {
  const size_t last_dot = name.rfind('.');
  return last_dot == 0 || last_dot == std::string_view::npos ? name : name.substr(name.rfind('.', last_dot - 1) + 1);
}

std::string box_text(const Box& box, uint64_t total, int height) {
  const auto share = [&](uint64_t steps) { return 100.0 * static_cast<double>(steps) / static_cast<double>(total); };
  return format(R"(<svg class="frame" x="{:.4f}%" y="{}" width="{:.4f}%" height="{}" data-start="{}" data-steps="{}">)"
                R"(<title>{}: {} bytecodes, {:.2f}%</title><rect width="100%" height="100%" fill="{}"/>)"
                R"(<text x="4" y="13">{}</text></svg>)",
                share(box.start), height - (box.depth + 1) * row_height, share(box.steps), row_height, box.start,
                box.steps, xml_text(box.name), box.steps, share(box.steps),
                box.depth == 0 ? "#ddd" : colour_of(box.name), xml_text(label_of(box.name)));
}

}  // namespace

void write_flame_graph(const CallTree& root, const std::string& subtitle, OutputFile& file) {
  std::vector<Box> boxes;
  const uint64_t total = lay_out("all", root, 0, 0, boxes);
  std::erase_if(boxes, [&](const Box& box) { return box.steps <= total / narrowest_share; });
  int rows = 0;
  for (const Box& box : boxes) rows = std::max(rows, box.depth + 1);
  const int height = heading_height + rows * row_height;

  file.write(format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="{}" style="background: #fff" data-format="codelet-flame-graph" data-version="{}">
<title>Bytecodes by call stack</title>
{}<text class="heading" x="8" y="24">{} bytecodes by call stack</text>
<text class="note" x="8" y="43">{}</text>
<text class="note" id="hint" x="8" y="61">Point at a method for its count. Click it to zoom in, or the bottom row to zoom out.</text>
)",
                    height, graph_version, style_and_script, total, xml_text(subtitle)));
  for (const Box& box : boxes) {
    file.write(box_text(box, total, height));
    file.end_line();
  }
  file.write("</svg>\n");
}

}  // namespace vm
