// --histogram=bytecodes
#include "trace/opcode_index.hpp"
#include "trace/run_histogram.hpp"

namespace vm {
namespace {

class BytecodeHistogram final : public RunHistogram {
  void name_steps(const StepRun& run, const AddSteps& add) override {
    for (const Instruction instruction : run.instructions()) add(opcode_name(opcode_index(instruction)), 1);
  }
};

}  // namespace

std::unique_ptr<Histogram> make_bytecode_histogram() { return std::make_unique<BytecodeHistogram>(); }

}  // namespace vm
