#include "trace/tracing.hpp"

#include "base/build_kind.hpp"
#include "base/options.hpp"
#include "trace/bytecode_printer.hpp"
#include "trace/session.hpp"

namespace vm {
namespace {

Session* session = nullptr;
bool shares_output = false;

void tell_analyses(const std::function<void(Analysis&)>& tell) {
  BytecodeTracer::between_steps([&](uint64_t steps) { session->tell_each(steps, tell); });
}

}  // namespace

void start_tracing() {
  if (is_product || !options().trace.print) return;
  shares_output = standard_printer().shares_output();
  session = new Session();
  session->add(&standard_printer());
  BytecodeTracer::set_closure(session);
}

void finish_tracing() {
  if (is_product || session == nullptr) return;
  BytecodeTracer::finish([](uint64_t steps) { session->finish({"normal", 0, steps}); });
}

void before_program_output() {
  if (!is_product && shares_output) tell_analyses([](Analysis& analysis) { analysis.yield_output(); });
}

void note_program_output(int descriptor, uint8_t last_byte) {
  if (is_product || !shares_output) return;
  tell_analyses([&](Analysis& analysis) { analysis.note_foreign_output(descriptor, last_byte); });
}

}  // namespace vm
