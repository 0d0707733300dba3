#include "replay/explore/trial.hpp"

#include <unistd.h>

#include <cstdio>
#include <utility>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "classfile/instruction_text.hpp"
#include "jdk/threads/thread_dump.hpp"
#include "object/klass.hpp"
#include "replay/branching.hpp"
#include "replay/explore/switch_text.hpp"
#include "replay/explore/warm_up.hpp"
#include "runtime/frames.hpp"
#include "runtime/strings.hpp"

namespace vm::explore {
namespace {

constexpr int budget_status = 124;  // As for `vm run`.
constexpr size_t longest_message = 300;

// The library's launchers call System.exit if there is no main method, or if a source file does not compile.
bool runs_only_launcher() {
  const Klass* oldest = nullptr;
  for (FrameIterator frame; !frame.done(); frame.next()) {
    oldest = frame->method->holder();
    if (!oldest->is_from_jdk()) return false;
  }
  return oldest != nullptr && oldest->package().view().ends_with("/launcher");
}

}  // namespace

Trial::Trial(const Plan& plan, const TrialFiles& files, Turns& turns, SiteWatch& watch)
    : plan_(plan),
      files_(files),
      watch_(watch),
      guide_(plan, std::chrono::milliseconds(options().exploration.longest_stall), turns, outcome_) {
  if (!is_scout()) watch.start(plan, guide_);
}

void Trial::note_start_of(const Thread& child) {
  guide_.note_start_of(child);
  watch_.note_start_of(child);
}

void Trial::note_turn_ends(Leaving reason) {
  guide_.note_turn_ends(reason);
  if (reason == Leaving::ends && failed_thread_ == &Thread::current()) finish();
  if (reason == Leaving::is_preempted && outcome_.ticks >= plan_.budget) end_for_budget();
}

// The thread goes on until its handler has printed the exception.
void Trial::note_uncaught_exception() {
  const HandleScope scope;
  const Handle exception(Thread::current().pending_exception);
  if (outcome_.has_failed() || exception.klass()->name() == "java/lang/ThreadDeath") return;
  outcome_.exception = exception.klass()->external_name();
  std::string text = format("thread {} throws {}", quoted_thread_name(), escaped(outcome_.exception));
  if (const Handle message = exception.get_ref(known::throwable_message)) {
    const std::string whole = string_text(message);
    text += format(": {}{}", escaped(whole.substr(0, longest_message)), whole.size() > longest_message ? "..." : "");
  }
  note_failure(Ending::uncaught_exception, 1, std::move(text));
  failed_thread_ = &Thread::current();
  watch_.stop();
}

void Trial::note_exit(int status) {
  if (status == 0) return;
  note_failure(is_scout() && runs_only_launcher() ? Ending::not_started : Ending::exit_status, status,
               exit_summary(status));
}

void Trial::note_failure(Ending ending, int status, std::string summary) {
  if (outcome_.ending != Ending::passed) return;
  outcome_.ending = ending;
  outcome_.status = status;
  outcome_.summary = std::move(summary);
  guide_.close();
}

void Trial::end_for_budget() {
  if (plan_.is_shown && !outcome_.has_failed()) {
    const HandleScope scope;
    const std::string report = format("vm: the budget of {} bytecodes ran out.\n\n{}", plan_.budget, thread_dump());
    std::fputs(report.c_str(), stderr);
    end_recording(budget_status, report);
  }
  note_failure(Ending::budget, budget_status,
               format("it has not ended after {} bytecodes. If it needs more, raise --max-bytecodes", plan_.budget));
  finish();
}

void Trial::finish() {
  guide_.close();
  outcome_.races = watch_.races().visits();
  if (outcome_.ending != Ending::stuck) outcome_.work = repeatable_work();
  if (!outcome_.has_failed()) outcome_.schedule.clear();
  vm_events().process_is_left.post(outcome_.status);
  std::fflush(nullptr);
  _exit(outcome_.write_to(files_.outcome) ? 0 : 1);
}

}  // namespace vm::explore
