#include "opto/compiler.hpp"

#include <utility>

#include "base/settings/options.hpp"
#include "interp/interpreter.hpp"
#include "runtime/frame_kind.hpp"

namespace vm {
namespace {

// Those who count dispatches or turn folding off want to study the interpreter, so they get no compiled code.
bool options_want_compiler() {
  return options().compiler.is_enabled && options().fold && !Interpreter::get().dispatch_counts.is_on();
}

}  // namespace

Compiler::Compiler(std::unique_ptr<opto::BackEnd> back_end, Metadata& metadata, Heap& heap)
    : back_end_(std::move(back_end)),
      is_on_(back_end_ != nullptr && options_want_compiler()),
      shared_code(is_on_ ? back_end_->generate_shared_code() : opto::SharedCode()) {
  options().compiler.commands.announce();
  if (!is_on_) return;
  metadata.interpreted_entry = shared_code.call_interpreter;
  metadata.dependencies.add(code_lifetime);
  heap.roots.add(code_lifetime);
  heap.roots.add(handles);
  frame_kinds().compiled = &frames;
  frame_kinds().return_to_compiled = shared_code.return_to_compiled;
  frame_kinds().return_to_interpreter = shared_code.return_to_interpreter;
  Interpreter::get().hot_code_handler = &tier_policy;
}

}  // namespace vm
