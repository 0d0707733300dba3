#include "opto/sample.hpp"

#include <catch2/catch.hpp>
#include <sstream>

#include "classfile/class_builder.hpp"
#include "opto/evaluator/evaluator.hpp"
#include "opto/evaluator/observation.hpp"
#include "opto/graph_text.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {
namespace {

// Each sample has a loader of its own.
Method& define(const InTestVm& vm, const std::string& descriptor, const std::string& code, const Sample::Traps& traps) {
  test::ClassBuilder sample;
  sample.fields = {{"count", "I"}, {"next", "LSample;"}};
  sample.methods = {{.descriptor = descriptor, .max_stack = 16, .max_locals = 16, .code = code},
                    {"count", "()I", AccessFlags::final_, 1, 1, "aload_0; getfield Sample.count:I; ireturn"},
                    {"<init>", "()V", 0, 1, 1, "aload_0; invokespecial java/lang/Object.<init>:()V; return"},
                    {"outside", "()V", AccessFlags::static_ | AccessFlags::native, 0, 0, ""}};
  const std::vector<uint8_t> bytes = sample.bytes();
  Klass* klass = vm.find_class([&](JNIEnv* env) {
    jclass loader_class = env->FindClass("java/security/SecureClassLoader");
    jobject loader = env->NewObject(loader_class, env->GetMethodID(loader_class, "<init>", "()V"));
    jclass defined = env->DefineClass("Sample", loader, reinterpret_cast<const jbyte*>(bytes.data()),
                                      static_cast<jsize>(bytes.size()));
    if (defined != nullptr) env->GetStaticMethodID(defined, "m", descriptor.c_str());  // Initialises it.
    return defined;
  });
  for (const auto& [bci, reason] : traps) note_trap(klass->methods()[0], bci, reason);
  return klass->methods()[0];
}

Handle object_from(const std::string& text, Klass* sample) {
  if (text == "null") return {};
  if (text == "error") return new_exception(known::InternalError);
  std::vector<int32_t> numbers;
  std::istringstream words(text.substr(1));
  for (int32_t number = 0; words >> number;) numbers.push_back(number);
  if (text[0] == '{') {
    const Handle object = new_instance(sample);
    object.set(sample->find_field("count"_symbol)->offset, numbers.at(0));
    return object;
  }
  const Handle array = new_array_of(BasicType::int_, static_cast<int32_t>(numbers.size()));
  std::ranges::copy(numbers, array->elements<int32_t>());
  return array;
}

std::vector<Value> arguments_from(const std::string& list, const Method& method) {
  std::vector<Value> arguments;
  std::istringstream items(list);
  for (const std::string_view parameter : method.signature().parameters()) {
    std::string text;
    std::getline(items >> std::ws, text, ',');
    switch (basic_type_of(parameter[0])) {
      case BasicType::reference:
        arguments.push_back(text.at(0) == '#' ? arguments.at(std::stoi(text.substr(1)))
                                              : object_from(text, method.holder()));
        break;
      case BasicType::long_: arguments.emplace_back(std::stoll(text)); break;
      case BasicType::float_: arguments.emplace_back(std::stof(text)); break;
      case BasicType::double_: arguments.emplace_back(std::stod(text)); break;
      default: arguments.emplace_back(std::stoi(text));
    }
  }
  return arguments;
}

}  // namespace

// The interpreter runs last, so that it resolves nothing that the parser could use.
Sample::Sample(const std::string& descriptor, const std::string& code, const std::vector<Run>& runs, const Traps& traps)
    : method_(define(vm_, descriptor, code, traps)), runs_(runs) {
  recompile();
  for (const Run& run : runs) {
    INFO("interpreting with " + run.arguments);
    const std::vector<Value> arguments = arguments_from(run.arguments, method_);
    CHECK(observe(method_, arguments, [&] { return call_java(&method_, arguments); }) == run.outcome);
  }
}

Graph& Sample::recompile() {
  texts_.clear();
  optimized_.emplace(ParseRequest{method_, nullptr, false}, [&](const Graph& graph, std::string_view pass) {
    texts_.emplace_back(pass, graph_text(graph));
    for (const Run& run : runs_) {
      INFO("evaluating with " + run.arguments);
      CHECK(evaluate(graph, run.arguments) == run.outcome);
    }
  });
  return graph();
}

std::string Sample::before_and_after(std::string_view pass) const {
  const auto found = std::ranges::find(texts_, pass, [](const auto& each) { return std::string_view(each.first); });
  REQUIRE(found != texts_.end());
  return '\n' + std::prev(found)->second + "becomes\n" + found->second;
}

Node* Sample::find(Op op, size_t skipped) const {
  const std::vector<Node*>& nodes = optimized_->graph.nodes();
  const auto found = std::ranges::find_if(
      nodes, [&](const Node* node) { return node->op == op && !node->is_removed && skipped-- == 0; });
  REQUIRE(found != nodes.end());
  return *found;
}

std::string Sample::evaluate(const Graph& graph, const std::string& arguments) const {
  const std::vector<Value> values = arguments_from(arguments, method_);
  return observe(method_, values, [&] { return Evaluator(graph).run(method_, values); });
}

}  // namespace vm::opto
