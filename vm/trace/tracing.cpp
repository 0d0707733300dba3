#include "trace/tracing.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/build_kind.hpp"
#include "base/outputs/output_checks.hpp"
#include "base/settings/options.hpp"
#include "runtime/thread.hpp"
#include "runtime/vm_events.hpp"
#include "trace/analyses.hpp"
#include "trace/bytecode_printer.hpp"
#include "trace/patient_writer.hpp"
#include "trace/program_output.hpp"
#include "trace/session.hpp"

namespace vm {
namespace {

constexpr int signal_status_base = 128;
constexpr int unmatched_status = 2;  // As for any wrong command line.

// Null unless steps are numbered.
Session* session = nullptr;
// These two change only between steps.
Ending ending{"returned", 0, 0};
int last_signal = 0;
pthread_t main_thread;
pid_t traced_process = 0;
std::atomic<bool> is_finishing = false;

// Settles what becomes of the held files, if the run ends before its program has been found.
class HeldFiles final : public Analysis {
 public:
  uint64_t next_wanted_step() const override { return no_step; }
  void trace(const Step& /*step*/) override {}

  void amend(Ending& end) override {
    // That is how the stock launcher fails.
    if (!vm_events().has_found_program() && end.cause == std::string_view("exit") && end.status != 0)
      end.cause = "not-started";
  }

  void finish(const Ending& end) override {
    if (end.cause == std::string_view("not-started")) return OutputFile::drop_held_files();
    OutputFile::create_held_files();
  }
};

// Tells the tracer what to number, and reports the patterns that never matched.
class Numbering final : public Analysis {
 public:
  explicit Numbering(const TraceOptions& wishes)
      : scope_("--trace-scope", wishes.scope, wishes.is_gated() ? "all" : "app"),
        within_("--trace-within", wishes.within, "!all"),
        is_cost_(wishes.reports || wishes.budget != 0 || !wishes.profile.empty()) {
    BytecodeTracer::set_scope([this](const Method& method) { return scope_.selects(method); });
    if (wishes.is_gated()) BytecodeTracer::set_gate([this](const Method& method) { return within_.selects(method); });
  }

  uint64_t next_wanted_step() const override { return no_step; }
  void trace(const Step& /*step*/) override {}

  // A cost that leaves out what it was meant to measure must not pass for a low one.
  void amend(Ending& end) override {
    if (!has_run(end)) return;
    // A pattern can match a method that takes no step, or that another pattern leaves out.
    for (const MethodPatterns* patterns : {&scope_, &within_}) {
      for (std::string& option : patterns->unmatched(end.steps == 0)) end.unmatched.push_back(std::move(option));
    }
    const bool would_pass = static_cast<uint8_t>(end.status) == 0 && end.cause != std::string_view("quit");
    if (!is_cost_ || end.unmatched.empty() || !would_pass) return;
    end.cause = "unmatched";
    end.status = unmatched_status;
  }

  void finish(const Ending& end) override {
    if (!has_run(end)) return;
    scope_.report_unmatched("that ran", end.steps == 0);
    within_.report_unmatched("that ran", end.steps == 0);
  }

 private:
  static bool has_run(const Ending& end) {
    return end.cause != std::string_view("output-failed") && end.cause != std::string_view("not-started");
  }

  MethodPatterns scope_;
  MethodPatterns within_;
  bool is_cost_;
};

// Those that can end the run before a step come first, so that the others never count it.
Session* make_session(const TraceOptions& wishes) {
  auto* made = new Session();
  made->add(new HeldFiles());
  Analysis* printer = wishes.print ? &standard_printer() : nullptr;
  if (wishes.budget != 0) made->add(make_budget(wishes.budget).release());
  if (wishes.stop_at != 0) made->add(make_debugger(wishes, printer).release());
  if (printer != nullptr) made->add(printer);
  for (const std::string& closure : wishes.closures) made->add(make_user_closure(closure).release());
  if (!wishes.profile.empty()) made->add(make_profile(wishes).release());
  if (wishes.reports) add_report(*made, wishes);
  if (wishes.counts_only_dispatches()) {
    BytecodeTracer::set_scope([](const Method& /*method*/) { return false; });
  } else {
    made->add(new Numbering(wishes));
  }
  return made;
}

template <typename Action>
void between_steps(Action action) {
  if (!is_product && session != nullptr) BytecodeTracer::between_steps(action);
}

void tell_analyses(const std::function<void(Analysis&)>& tell) {
  between_steps([&](uint64_t steps) { session->tell_each(steps, tell); });
}

void note_ending(const char* cause, int status) {
  between_steps([&](uint64_t /*steps*/) { ending = {cause, status, 0}; });
}

bool shares_output() { return !is_product && session != nullptr && session->shares_output(); }

void flush_trace_after_crash() {
  if (is_product || session == nullptr || !BytecodeTracer::seize() || !options().trace.print) return;
  OutputFile::create_held_files();
  standard_printer().show_recent_steps();
  standard_printer().yield_output();
}

void note_uncaught_exception() {
  if (pthread_equal(pthread_self(), main_thread) != 0) note_ending("uncaught-exception", 1);
  tell_analyses([](Analysis& analysis) { analysis.show_recent_steps(); });
}

void note_signal_delivery(int number) {
  if (number == SIGQUIT) return tell_analyses([](Analysis& analysis) { analysis.show_recent_steps(); });
  between_steps([&](uint64_t /*steps*/) { last_signal = number; });
}

// The library answers a signal by exiting with the status that a shell would show for it.
void note_exit(int status) {
  between_steps([&](uint64_t /*steps*/) {
    ending = {last_signal != 0 && status == signal_status_base + last_signal ? "signal" : "exit", status, 0};
  });
}

void before_program_output() {
  if (shares_output() && options().trace.print) tell_analyses([](Analysis& analysis) { analysis.yield_output(); });
}

// Native code, or an embedder, has called exit(). A running thread that calls it is inside a closure or the VM's own
// exit, and a forked child has only a copy of the trace.
void finish_at_native_exit(int status, void* /*unused*/) {
  const Thread* thread = Thread::current_or_null();
  if (is_finishing || getpid() != traced_process || (thread != nullptr && thread->is_running())) return;
  note_exit(status);
  finish_tracing();
}

void listen_to(VmEvents& events) {
  events.program_found.listen([] { tell_analyses([](Analysis& /*analysis*/) { OutputFile::create_held_files(); }); });
  events.native_bound.listen(watch_program_output);
  events.before_program_output.listen(before_program_output);
  events.uncaught_exception.listen(note_uncaught_exception);
  events.shutdown_signal_arrived.listen(PatientWriter::lose_patience);
  events.signal_delivered.listen(note_signal_delivery);
  events.exit_called.listen(note_exit);
  events.start_failed.listen([] { note_ending("not-started", 1); });
  events.output_failed.listen([] { note_ending("output-failed", 1); });
  events.run_ends.listen(finish_tracing);
  events.crashed.listen(flush_trace_after_crash);
}

}  // namespace

std::string describe_scope(const TraceOptions& wishes) {
  if (wishes.counts_only_dispatches()) return "none";
  std::string text = wishes.is_gated() ? " within" : "";
  for (const std::string& pattern : wishes.is_gated() ? wishes.within : wishes.scope) text += ' ' + pattern;
  if (wishes.measures_costs) text += " codelet.Cost.of";
  return text.empty() ? "app" : text.substr(1);
}

void start_tracing() {
  check_trace_outputs(options());
  if (!is_product && options().trace.is_on) {
    main_thread = pthread_self();
    OutputFile::hold_new_files();
    session = make_session(options().trace);
    BytecodeTracer::set_closure(session);
    traced_process = getpid();
    on_exit(finish_at_native_exit, nullptr);
    listen_to(vm_events());
  }
}

void finish_tracing() {
  if (is_product || session == nullptr) return;
  is_finishing = true;
  BytecodeTracer::finish([](uint64_t steps) { session->finish({ending.cause, ending.status, steps}); });
}

void note_program_output(int descriptor, uint8_t last_byte) {
  if (shares_output()) tell_analyses([&](Analysis& analysis) { analysis.note_foreign_output(descriptor, last_byte); });
}

}  // namespace vm
