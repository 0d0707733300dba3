// codelet.Cost, of codelet-cost.jar.
#include "interp/bytecode_tracer.hpp"
#include "interp/costs/gates.hpp"
#include "jdk/builtins/builtins.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/java_calls.hpp"

namespace vm {
namespace {

int64_t measure(Handle task) {
  Method* run = load_known_class("java/lang/Runnable"_symbol)->find_method("run"_symbol, "()V"_symbol);
  return static_cast<int64_t>(gates::cost_of([&] { call_virtual(run, {task}); }));
}

}  // namespace

NativeInvoker find_cost_native(const Method& method) {
  if (method.holder()->name() != "codelet/Cost"_symbol || !method.flags().is_static()) return nullptr;
  if (method.name() == "isCounting" && method.descriptor() == "()Z") return builtin<BytecodeTracer::has_gate>;
  const bool is_measure = method.name() == "measure" && method.descriptor() == "(Ljava/lang/Runnable;)J";
  return is_measure && BytecodeTracer::has_gate() ? builtin<measure> : nullptr;
}

}  // namespace vm
