// --histogram=bytecodes
#include <array>

#include "trace/histograms.hpp"
#include "trace/opcode_index.hpp"

namespace vm {
namespace {

class BytecodeHistogram final : public Histogram {
 public:
  void trace(const Step& step) override { counts_[opcode_index(step.instruction())]++; }

  Counts counts() const override {
    Counts named;
    for (size_t index = 0; index < counts_.size(); index++) {
      if (counts_[index] != 0) named[opcode_name(index)] = counts_[index];
    }
    return named;
  }

 private:
  std::array<uint64_t, opcode_index_count> counts_{};
};

}  // namespace

std::unique_ptr<Histogram> make_bytecode_histogram() { return std::make_unique<BytecodeHistogram>(); }

}  // namespace vm
