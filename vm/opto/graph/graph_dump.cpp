// Draws a graph for people. To stay readable, the picture leaves out frame states, the trap and the halt of each check,
// and the memory and I/O inputs of effects. A constant is written in the nodes that use it.
#include "opto/graph/graph_dump.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "base/format.hpp"
#include "base/outputs/output_checks.hpp"
#include "base/settings/options.hpp"
#include "base/text/dot_text.hpp"
#include "base/text/printable.hpp"
#include "classfile/instruction_text.hpp"
#include "object/klass.hpp"
#include "object/method_globs.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/graph/vector_program.hpp"

namespace vm::opto {
namespace {

std::string name_of_alias(Alias alias) {
  if (alias == Alias::any || alias == Alias::io) return alias == Alias::any ? "memory" : "I/O";
  if (const Field* field = field_of(alias)) return format("{}.{}", field->holder->external_name(), field->name.view());
  return format("{}[]", java_name(element_type_of(alias)));
}

std::string dot_string(std::string_view text) { return '"' + dot_escaped(text) + '"'; }

bool is_trap_of_check(const Node* node) {
  return node->op == Op::trap && node->control()->op == Op::check && node->control()->as<TestNode>().trap == node;
}

bool is_drawn(const Node* node) {
  if (node == nullptr || node->is_removed || node->describes_frame()) return false;
  if (node->op == Op::constant || node->op == Op::virtual_object) return false;
  if (node->op == Op::frame_pointer || node->op == Op::return_address) return false;
  if (node->op == Op::parameter) return node->is_used();
  return !is_trap_of_check(node->op == Op::halt ? node->control() : node);
}

std::string caption_of(const Node& node) {
  std::string text = format("{}  {}", node.id, escaped(describe_node(node)));
  for (size_t i = 0; i < node.operand_count(); i++) {
    const Node* operand = node.operand(i);
    if (operand != nullptr && operand->op == Op::constant)
      text += format("\n#{} = {}", i, escaped(operand->type.to_string()));
  }
  if (node.kind() != BasicType::void_) text += "\n: " + escaped(node.type.to_string());
  return text;
}

std::string node_line(const Node& node) {
  const bool is_memory = node.op == Op::load || node.is_memory_phi();
  const char* fill = node.op == Op::check      ? "#ffe0b3"
                     : node.has(OpInfo::fixed) ? "#ffd6d6"
                     : is_memory               ? "#d6e6ff"
                                               : "#ffffff";
  return format("  n{} [label={}, style=\"{}\", fillcolor=\"{}\"];\n", node.id, dot_string(caption_of(node)),
                node.has(OpInfo::fixed) ? "filled" : "filled,rounded", fill);
}

// Empty for an edge that is left out.
std::string edge_style(const Node& user, size_t index) {
  const Node& input = *user.input(index);
  const bool is_operand = index >= user.info().first_operand;
  const Node* merge = user.op == Op::phi ? user.control() : &user;
  const bool is_back = merge->op == Op::loop && index == user.info().first_operand + LoopNode::back_edge_index;
  const std::string direction = is_back || input.op == Op::root ? ", constraint=false" : "";
  if (user.is_merge() || user.op == Op::root || (user.has(OpInfo::fixed) && index == Node::control_index))
    return "color=\"#cc0000\", penwidth=2, weight=4" + direction;
  if (user.op == Op::phi && is_operand && input.kind() == BasicType::void_)
    return "color=\"#2266cc\", style=dashed" + direction;
  if (is_operand)
    return (user.operand_count() > 1 ? format("label=\"{}\"", index - user.info().first_operand) : "color=black") +
           direction;
  if (user.op == Op::load && index == Node::memory_index) return "color=\"#2266cc\", style=dashed";
  return user.has(OpInfo::fixed) || (user.op == Op::load && index == Node::control_index)
             ? ""
             : "color=\"#888888\", style=dotted";
}

}  // namespace

std::string describe_node(const Node& node) {
  const std::string name = node.info().name;
  switch (node.op) {
    case Op::if_: return format("if {}", node.as<TestNode>().test.to_string());
    case Op::check: {
      const auto& check = node.as<TestNode>();
      return format("check {}, or trap: {} @ {}", check.test.to_string(), name_of(check.trap->reason),
                    check.trap->state()->bci);
    }
    case Op::trap: return format("trap: {} @ {}", name_of(node.as<TrapNode>().reason), node.state()->bci);
    case Op::projection: {
      const uint32_t index = node.as<ProjectionNode>().index;
      if (node.control()->op != Op::if_) return format("way {}", index);
      return index == ProjectionNode::if_true ? "true" : "false";
    }
    case Op::poll: {
      const auto& poll = node.as<PollNode>();
      return poll.tests_countdown ? format("poll, and charge {}", poll.charge) : name;
    }
    case Op::parameter: return format("parameter {}", node.as<ParameterNode>().slot);
    case Op::phi: return node.is_memory_phi() ? "phi of " + name_of_alias(node.as<PhiNode>().alias) : name;
    case Op::load:
    case Op::ordered_load:
    case Op::store: {
      const auto& access = node.as<AccessNode>();
      const bool is_past_index =
          element_type_of(access.alias) != BasicType::void_ && access.offset > Object::elements_offset;
      return format("{} {}", name, name_of_alias(access.alias)) +
             (is_past_index ? format(" +{}", (access.offset - Object::elements_offset) >> access.shift) : "");
    }
    case Op::vector_loop: return format("vector loop of {}", describe_vector_loop(node.as<VectorLoopNode>()));
    case Op::call: {
      const auto& call = node.as<CallNode>();
      return "call " + (call.function != nullptr ? call.function->name : dotted_name(*call.method));
    }
    default: return name;
  }
}

std::string to_dot(const Graph& graph, const ControlFlow* schedule, const std::string& title) {
  std::string text =
      format("digraph {{\n  label={};\n  labelloc=t;\n  fontname=Helvetica;\n  ranksep=0.3;\n", dot_string(title));
  text += "  node [shape=box, fontname=Helvetica, fontsize=11];\n  edge [fontname=Helvetica, fontsize=9];\n";
  std::vector<std::string> blocks(schedule != nullptr ? schedule->blocks.size() : 0);
  std::string edges;
  for (const Node* node : graph.nodes()) {
    if (!is_drawn(node)) continue;
    const BasicBlock* block = schedule != nullptr ? schedule->block_of(node) : nullptr;
    (block != nullptr ? blocks[block->index] : text) += node_line(*node);
    for (size_t i = 0; i < node->input_count(); i++) {
      const std::string style = is_drawn(node->input(i)) ? edge_style(*node, i) : "";
      if (!style.empty()) edges += format("  n{} -> n{} [{}];\n", node->input(i)->id, node->id, style);
    }
  }
  for (size_t i = 0; i < blocks.size(); i++) {
    text += format("  subgraph cluster{0} {{\n  label=\"block {0}, runs {1:.3g}\";\n{2}  }}\n", i,
                   schedule->blocks[i]->frequency(), blocks[i]);
  }
  return text + edges + "}\n";
}

GraphDump::GraphDump(const Method& method, uint32_t compilation, std::string code_name)
    : code_name_(std::move(code_name)), inputs_(inputs_of_run(options())) {
  constexpr size_t longest_name = 120;
  std::string name = dotted_name(method).substr(0, longest_name);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter > 127 || (std::isalnum(letter) == 0 && letter != '.'); }, '_');
  stem_ = format("{}-{}", name, compilation);
}

void GraphDump::write(const Graph& graph, const ControlFlow* schedule, const char* pass) {
  const std::filesystem::path folder = options().compiler.graph_folder;
  const std::filesystem::path path = folder / format("{}-{:02}-{}.dot", stem_, ++passes_, pass);
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  if (const auto reason = reason_to_keep(path, inputs_)) {
    std::fprintf(stderr, "vm: cannot write %s: %s.\n", printable(path.string()).c_str(), reason->c_str());
    return;
  }
  std::ofstream file(path);
  file << to_dot(graph, schedule, format("{} after {}", code_name_, pass)) << std::flush;
  if (file) return;
  std::fprintf(stderr, "vm: cannot write %s: %s.\n    Name another folder with --dump-graph-to.\n",
               printable(path.string()).c_str(), std::strerror(errno));
}

}  // namespace vm::opto
