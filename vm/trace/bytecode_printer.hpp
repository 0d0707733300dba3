#pragma once

#include <set>

#include "trace/analysis.hpp"
#include "trace/patterns.hpp"
#include "trace/per_method.hpp"
#include "trace/trace_layout.hpp"

namespace vm {

// Prints each step that the options select, before it runs.
class BytecodePrinter : public Analysis {
 public:
  // Throws OutputError.
  explicit BytecodePrinter(const TraceOptions& wishes);

  uint64_t next_wanted_step() const override { return next_wanted_; }
  void trace(const Step& step) override;
  bool wants_exceptions() const override { return wishes_.values; }
  void trace_exception(const ExceptionEvent& event) override;

  bool shares_output() const override { return file_.is_shared(); }
  void yield_output() override { file_.flush(); }
  void note_foreign_output(int descriptor, uint8_t last_byte) override;
  void finish(const Ending& ending) override;

 protected:
  virtual void print(TraceEntry&& entry) { layout_->write(entry); }

 private:
  struct MethodTexts {
    bool is_shown;
    std::string name;
    std::vector<std::string> instructions;  // By bci; empty until it has run.
  };

  MethodTexts make_texts(const Method& method);
  // Null if the step is filtered out.
  MethodTexts* texts_for(const Step& step);
  bool is_thread_shown();

  const TraceOptions& wishes_;
  uint64_t next_wanted_;
  MethodPatterns filters_;
  MethodPatterns exclusions_;
  std::set<std::string> unseen_threads_;
  OutputFile file_;
  std::unique_ptr<TraceLayout> layout_;
  PerMethod<MethodTexts> texts_;
};

// Keeps the last steps, and prints them only when the run ends or asks for them.
std::unique_ptr<BytecodePrinter> make_last_steps_printer(const TraceOptions& wishes);

// The printer for options().trace, as BytecodeTracer::set_std_closure() takes it.
std::unique_ptr<BytecodeClosure> make_standard_printer();
// BytecodeTracer::std_closure(), with its own type.
BytecodePrinter& standard_printer();

}  // namespace vm
