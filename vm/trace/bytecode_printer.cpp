#include "trace/bytecode_printer.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>

#include "base/settings/options.hpp"
#include "base/text/printable.hpp"
#include "trace/names.hpp"

namespace vm {

BytecodePrinter::BytecodePrinter(const TraceOptions& wishes)
    : wishes_(wishes),
      next_wanted_(wishes.first_step),
      filters_("--trace-filter", wishes.filters, "all"),
      exclusions_("--trace-exclude", wishes.exclusions, "!all"),
      unseen_threads_(wishes.threads.begin(), wishes.threads.end()),
      file_(wishes.output, "trace", STDOUT_FILENO),
      layout_(wishes.format == TraceFormat::text ? make_text_layout(file_, wishes) : make_json_layout(file_, wishes)) {}

void BytecodePrinter::trace(const Step& step) {
  if (step.number >= wishes_.last_step) next_wanted_ = no_step;
  MethodTexts* texts = texts_for(step);
  if (texts == nullptr) return;
  std::string& instruction = texts->instructions[step.bci];
  if (instruction.empty()) instruction = layout_->instruction_text(step.method(), step.bci);
  print({step.number, step.thread, &texts->name, &instruction,
         wishes_.values ? layout_->values_text(values_of(step.frame)) : std::string()});
}

void BytecodePrinter::trace_exception(const ExceptionEvent& event) {
  const Step& step = event.place;
  if (step.number < wishes_.first_step || step.number > wishes_.last_step) return;
  if (const MethodTexts* texts = texts_for(step)) {
    print({step.number, step.thread, &texts->name, nullptr, layout_->event_text(event)});
  }
}

BytecodePrinter::MethodTexts BytecodePrinter::make_texts(const Method& method) {
  const bool is_excluded = exclusions_.selects(method);
  if (!filters_.selects(method) || is_excluded) return {false, {}, {}};
  return {true, layout_->method_text(method), std::vector<std::string>(method.code().bytes.size())};
}

inline BytecodePrinter::MethodTexts* BytecodePrinter::texts_for(const Step& step) {
  MethodTexts& texts = texts_.get(step.method(), [&] { return make_texts(step.method()); });
  return (wishes_.threads.empty() || is_thread_shown()) && texts.is_shown ? &texts : nullptr;
}

// Asked at each step, since a thread can change its name.
bool BytecodePrinter::is_thread_shown() {
  const std::string name = to_utf8(current_thread_name());
  bool is_shown = false;
  for (const std::string& wanted : wishes_.threads) {
    if (wanted != name && fnmatch(wanted.c_str(), name.c_str(), 0) != 0) continue;
    unseen_threads_.erase(wanted);
    is_shown = true;
  }
  return is_shown;
}

void BytecodePrinter::note_foreign_output(int descriptor, uint8_t last_byte) {
  file_.note_foreign_output(descriptor, last_byte);
}

void BytecodePrinter::finish(const Ending& ending) {
  file_.close();
  if (wishes_.first_step > std::max<uint64_t>(ending.steps, 1)) {
    std::fprintf(stderr, "vm: the run ended after %" PRIu64 " steps, before step %" PRIu64 " of --trace-at.\n",
                 ending.steps, wishes_.first_step);
    return;
  }
  if (ending.cause == std::string_view("output-failed")) return;
  filters_.report_unmatched("among the steps traced");
  exclusions_.report_unmatched("among the steps traced");
  for (const std::string& name : unseen_threads_) {
    std::fprintf(
        stderr,
        "vm: --trace-thread=%s matched no thread among the steps traced.\n    Give the thread's name, such as main.\n",
        printable(name).c_str());
  }
}

std::unique_ptr<BytecodeClosure> make_standard_printer() {
  const TraceOptions& wishes = options().trace;
  return wishes.kept_steps == 0 ? std::make_unique<BytecodePrinter>(wishes) : make_last_steps_printer(wishes);
}

BytecodePrinter& standard_printer() { return static_cast<BytecodePrinter&>(*BytecodeTracer::std_closure()); }

}  // namespace vm
