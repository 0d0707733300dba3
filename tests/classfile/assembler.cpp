#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "class_builder.hpp"
#include "classfile/descriptor.hpp"

namespace vm::test {
namespace {

using Statement = std::vector<std::string>;
using Labels = std::map<std::string, uint32_t>;

// A semicolon inside a descriptor is told apart by the L... that it closes.
std::vector<Statement> split(const std::string& source) {
  std::vector<Statement> statements;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    statements.emplace_back();
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      const size_t type = word.find_first_of(":[");
      const size_t open =
          type == std::string::npos ? type : word.find('L', std::max(type, word.rfind(';', word.size() - 2) + 1));
      const bool is_last = word.back() == ';' && open == std::string::npos;
      statements.back().push_back(is_last ? word.substr(0, word.size() - 1) : word);
      if (is_last || word.back() == ':') statements.emplace_back();
    }
  }
  std::erase(statements, Statement());
  return statements;
}

// One pass over the source. The first finds the labels for the second.
struct Assembler {
  void add(const Statement& words) {
    const std::string& head = words[0];
    if (head.back() == ':') {
      labels[head.substr(0, head.size() - 1)] = code.size();
    } else if (head == "frame") {
      add_frame(words);
    } else if (head == "catch") {
      handlers.u2(labels[words[1]]).u2(labels[words[2]]).u2(labels[words[3]]);
      handlers.u2(words[4] == "any" ? 0 : builder.class_constant(words[4]));
    } else if (head == "line") {
      lines.u2(code.size()).u2(std::stoi(words[1]));
    } else if (head == "bytes") {
      for (size_t i = 1; i < words.size(); i++) code.u1(std::stoi(words[i], nullptr, 0));
    } else {
      add_instruction(words);
    }
  }

  void add_frame(const Statement& words) {
    static const Statement simple = {"top", "I", "F", "D", "J", "null", "this"};
    const auto add_types = [&](Statement::const_iterator word, Statement::const_iterator end) {
      for (frames.u2(end - word); word != end; ++word) {
        if (const auto known = std::find(simple.begin(), simple.end(), *word); known != simple.end()) {
          frames.u1(known - simple.begin());
        } else if (word->starts_with('@')) {
          frames.u1(8).u2(labels[word->substr(1)]);
        } else {
          frames.u1(7).u2(builder.class_constant(*word));
        }
      }
    };
    frames.u1(255).u2(code.size() - after_last_frame);
    after_last_frame = code.size() + 1;
    frame_count++;
    const auto bar = std::find(words.begin(), words.end(), "|");
    add_types(words.begin() + 1, bar);
    add_types(bar == words.end() ? bar : bar + 1, words.end());
  }

  uint16_t constant(Bytecode opcode, const std::string& word) {
    if (word[0] == '#') return std::stoi(word.substr(1));
    if (word[0] == '"') return builder.constant(Blob().u1(8).u2(builder.text(word.substr(1, word.size() - 2))));
    if (word.find(':') == std::string::npos) return builder.class_constant(word);
    if (word.find('(') == std::string::npos) return builder.member(Tag::field_ref, word);
    return builder.member(opcode == Bytecode::invokeinterface ? Tag::interface_method_ref : Tag::method_ref, word);
  }

  void add_instruction(const Statement& words) {
    const auto* row = std::find_if(bytecode_table.begin(), bytecode_table.end(),
                                   [&](const BytecodeInfo& each) { return each.name == words[0]; });
    if (row == bytecode_table.end()) throw std::invalid_argument("no such instruction: " + words[0]);
    const auto opcode = static_cast<Bytecode>(row - bytecode_table.begin());
    const uint32_t bci = code.size();
    const auto number = [&](size_t i) { return std::stoi(words.at(i)); };
    const auto offset = [&](size_t i) { return labels[words.at(i)] - bci; };
    code.u1(row - bytecode_table.begin());
    while (row->is_switch() && code.size() % 4 != 0) code.u1(0);
    switch (row->format) {
      case OperandFormat::local:
      case OperandFormat::byte:
      case OperandFormat::array_type: code.u1(number(1)); break;
      case OperandFormat::increment: code.u1(number(1)).u1(number(2)); break;
      case OperandFormat::short_: code.u2(number(1)); break;
      case OperandFormat::pool_byte: code.u1(constant(opcode, words[1])); break;
      case OperandFormat::pool: code.u2(constant(opcode, words[1])); break;
      case OperandFormat::multi_array: code.u2(constant(opcode, words[1])).u1(number(2)); break;
      case OperandFormat::dynamic_call: code.u2(constant(opcode, words[1])).u2(0); break;
      case OperandFormat::interface_call: {
        const std::string descriptor = words[1].substr(words[1].find('('));
        code.u2(constant(opcode, words[1])).u1(MethodDescriptor(descriptor).parameter_slots() + 1).u1(0);
        break;
      }
      case OperandFormat::branch: code.u2(offset(1)); break;
      case OperandFormat::far_branch: code.u4(offset(1)); break;
      case OperandFormat::table_switch:
        code.u4(offset(1)).u4(number(2)).u4(number(2) + words.size() - 4);
        for (size_t i = 3; i < words.size(); i++) code.u4(offset(i));
        break;
      case OperandFormat::lookup_switch:
        code.u4(offset(1)).u4(words.size() / 2 - 1);
        for (size_t i = 2; i < words.size(); i += 2) code.u4(number(i)).u4(offset(i + 1));
        break;
      default: break;
    }
  }

  ClassBuilder& builder;
  Labels& labels;
  Blob code = {};
  Blob handlers = {};
  Blob lines = {};
  Blob frames = {};
  uint32_t frame_count = 0;
  uint32_t after_last_frame = 0;
};

}  // namespace

Blob assemble(ClassBuilder& builder, const MethodSpec& method) {
  Labels labels;
  Assembler draft{builder, labels};
  Assembler out{builder, labels};
  const std::vector<Statement> statements = split(method.code);
  for (const Statement& statement : statements) draft.add(statement);
  for (const Statement& statement : statements) out.add(statement);

  std::vector<RawAttribute> attributes = method.code_attributes;
  if (out.frame_count > 0) attributes.push_back({"StackMapTable", Blob().u2(out.frame_count).append(out.frames)});
  if (!out.lines.empty()) attributes.push_back({"LineNumberTable", Blob().u2(out.lines.size() / 4).append(out.lines)});
  Blob body;
  body.u2(method.max_stack).u2(method.max_locals).u4(out.code.size()).append(out.code);
  return body.u2(out.handlers.size() / 8).append(out.handlers).append(builder.attribute_table(attributes));
}

}  // namespace vm::test
