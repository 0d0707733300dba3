#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bytecode/code_assembler.hpp"
#include "bytecode/method_body.hpp"

namespace vm::test {

// A method with no class around it. It is its own constant pool, of descriptors: `getfield size:J`, `ldc one:F`.
class Assembled : public MethodBody {
 public:
  explicit Assembled(const std::string& source) {
    const auto add_descriptor = [&](Bytecode /*opcode*/, const std::string& operand) {
      descriptors_.push_back(operand.substr(operand.find(':') + 1));
      return static_cast<uint16_t>(descriptors_.size() - 1);
    };
    CodeAssembler draft{labels, add_descriptor};
    CodeAssembler out{labels, add_descriptor};
    const std::vector<Statement> statements = split_statements(source);
    for (const Statement& statement : statements) draft.add(statement);
    descriptors_.clear();
    for (const Statement& statement : statements) out.add(statement);
    handler_count = static_cast<uint16_t>(out.handlers.size() / 8);
    storage_.append(out.code).u2(handler_count).append(out.handlers);
    bytes = Bytes(storage_).first(out.code.size());
  }
  Assembled(const Assembled&) = delete;
  Assembled& operator=(const Assembled&) = delete;

  std::string_view descriptor(uint16_t index) const { return descriptors_.at(index); }

  Labels labels;

 private:
  Blob storage_;
  std::vector<std::string> descriptors_;
};

}  // namespace vm::test
