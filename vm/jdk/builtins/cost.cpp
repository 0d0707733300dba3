// codelet.Cost, of codelet-cost.jar.
#include "interp/bytecode_tracer.hpp"
#include "interp/costs/gates.hpp"
#include "jdk/builtins/builtins.hpp"
#include "object/klass.hpp"
#include "object/known.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/recording.hpp"

namespace vm {
namespace {

// A replay gives the recorded answers, whether or not it has a gate of its own.
bool is_counting() { return recorded(BytecodeTracer::has_gate()); }

int64_t measure(Handle task) {
  Method* run = load_known_class("java/lang/Runnable"_symbol)->find_method("run"_symbol, "()V"_symbol);
  const auto run_task = [&] { call_virtual(run, {task}); };
  if (BytecodeTracer::has_gate()) return recorded(static_cast<int64_t>(gates::cost_of(run_task)));
  run_task();
  return recorded(int64_t{0});
}

}  // namespace

NativeInvoker find_cost_native(const Method& method) {
  if (method.holder()->name() != "codelet/Cost"_symbol || !method.flags().is_static()) return nullptr;
  if (method.name() == "isCounting" && method.descriptor() == "()Z") return builtin<is_counting>;
  const bool is_measure = method.name() == "measure" && method.descriptor() == "(Ljava/lang/Runnable;)J";
  return is_measure && (BytecodeTracer::has_gate() || Recording::exists()) ? builtin<measure> : nullptr;
}

}  // namespace vm
