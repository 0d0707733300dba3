#include <algorithm>

#include "class_builder.hpp"

namespace vm::test {
namespace {

// Adds stack maps, line numbers and a class's constant pool to CodeAssembler.
struct Assembler : CodeAssembler {
  Assembler(ClassBuilder& class_builder, Labels& known)
      : CodeAssembler{known, [this](Bytecode opcode, const std::string& word) { return constant(opcode, word); }},
        builder(class_builder) {}

  void add(const Statement& words) {
    if (words[0] == "frame") {
      add_frame(words);
    } else if (words[0] == "line") {
      lines.u2(code.size()).u2(std::stoi(words[1]));
    } else {
      CodeAssembler::add(words);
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

  ClassBuilder& builder;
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
  const std::vector<Statement> statements = split_statements(method.code);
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
