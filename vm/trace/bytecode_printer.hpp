#pragma once

#include "base/options.hpp"
#include "trace/analysis.hpp"
#include "trace/per_method.hpp"
#include "trace/trace_layout.hpp"

namespace vm {

// Prints each step before it runs.
class BytecodePrinter : public Analysis {
 public:
  // Throws OutputError.
  explicit BytecodePrinter(const TraceOptions& wishes);

  uint64_t next_wanted_step() const override { return wishes_.first_step; }
  void trace(const Step& step) override;
  void yield_output() override;
  void note_foreign_output(int descriptor, uint8_t last_byte) override;
  void finish(const Ending& ending) override;

  bool shares_output() const { return file_.is_shared(); }

 private:
  struct MethodTexts {
    std::string name;
    std::vector<std::string> instructions;  // By bci; empty until it has run.
  };

  const TraceOptions& wishes_;
  OutputFile file_;
  std::unique_ptr<TraceLayout> layout_;
  PerMethod<MethodTexts> texts_;
};

// The one for options().trace.
BytecodePrinter& standard_printer();

}  // namespace vm
