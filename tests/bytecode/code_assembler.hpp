#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "bytecode/bytecodes.hpp"
#include "bytecode/method_descriptor.hpp"

// Assembly for tests, with a semicolon or newline after each statement. A descriptor that ends in a semicolon takes a
// second.
//   instructions  iload 4    iinc 1 -1    ifeq done    ldc "text"    new a/B    getfield a/B.size:I
//                 invokevirtual a/B.run:()V    tableswitch DEFAULT LOW CASE...    lookupswitch DEFAULT KEY CASE...
//   done:                        a label
//   catch FROM TO HANDLER a/B    `any` catches everything
//   bytes 1 2 3                  raw bytes

namespace vm::test {

// Bytes, written big-endian.
struct Blob : std::vector<uint8_t> {
  Blob& u1(uint32_t value) {
    push_back(static_cast<uint8_t>(value));
    return *this;
  }
  Blob& u2(uint32_t value) { return u1(value >> 8).u1(value); }
  Blob& u4(uint32_t value) { return u2(value >> 16).u2(value); }
  Blob& append(const std::vector<uint8_t>& more) {
    insert(end(), more.begin(), more.end());
    return *this;
  }
};

using Statement = std::vector<std::string>;
using Labels = std::map<std::string, uint32_t>;

// A semicolon inside a descriptor is told apart by the L... that it closes.
inline std::vector<Statement> split_statements(const std::string& source) {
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
struct CodeAssembler {
  void add(const Statement& words) {
    const std::string& head = words[0];
    if (head.back() == ':') {
      labels[head.substr(0, head.size() - 1)] = code.size();
    } else if (head == "catch") {
      handlers.u2(labels[words[1]]).u2(labels[words[2]]).u2(labels[words[3]]);
      handlers.u2(words[4] == "any" ? 0 : pool_index(Bytecode:: instanceof, words[4]));
    } else if (head == "bytes") {
      for (size_t i = 1; i < words.size(); i++) code.u1(std::stoi(words[i], nullptr, 0));
    } else {
      add_instruction(words);
    }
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
      case OperandFormat::pool_byte: code.u1(pool_index(opcode, words[1])); break;
      case OperandFormat::pool: code.u2(pool_index(opcode, words[1])); break;
      case OperandFormat::multi_array: code.u2(pool_index(opcode, words[1])).u1(number(2)); break;
      case OperandFormat::dynamic_call: code.u2(pool_index(opcode, words[1])).u2(0); break;
      case OperandFormat::interface_call: {
        const std::string descriptor = words[1].substr(words[1].find('('));
        code.u2(pool_index(opcode, words[1])).u1(MethodDescriptor(descriptor).parameter_slots() + 1).u1(0);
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

  Labels& labels;
  std::function<uint16_t(Bytecode, const std::string& operand)> pool_index;
  Blob code = {};
  Blob handlers = {};
};

}  // namespace vm::test
