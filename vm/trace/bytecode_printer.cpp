#include "trace/bytecode_printer.hpp"

#include <unistd.h>

#include <cinttypes>
#include <cstdio>

namespace vm {

BytecodePrinter::BytecodePrinter(const TraceOptions& wishes)
    : wishes_(wishes),
      file_(wishes.output, "trace", STDOUT_FILENO),
      layout_(wishes.format == TraceFormat::text ? make_text_layout(file_) : make_json_layout(file_)) {}

void BytecodePrinter::trace(const Step& step) {
  const Method& method = step.method();
  MethodTexts& texts = texts_.get(method, [&] {
    return MethodTexts{layout_->method_text(method), std::vector<std::string>(method.code().bytes.size())};
  });
  std::string& instruction = texts.instructions[step.bci];
  if (instruction.empty()) instruction = layout_->instruction_text(method, step.bci);
  layout_->write({step.number, step.thread, &texts.name, &instruction});
}

void BytecodePrinter::yield_output() { file_.flush(); }

void BytecodePrinter::note_foreign_output(int descriptor, uint8_t last_byte) {
  file_.note_foreign_output(descriptor, last_byte);
}

void BytecodePrinter::finish(const Ending& ending) {
  file_.close();
  if (wishes_.first_step > std::max<uint64_t>(ending.steps, 1)) {
    std::fprintf(stderr, "vm: the run ended after %" PRIu64 " steps, before step %" PRIu64 " of --trace-at.\n",
                 ending.steps, wishes_.first_step);
  }
}

BytecodePrinter& standard_printer() {
  static auto* const printer = new BytecodePrinter(options().trace);
  return *printer;
}

BytecodeClosure* BytecodeTracer::std_closure() { return &standard_printer(); }

}  // namespace vm
