#include "floor.hpp"

#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include "arch/icache.hpp"
#include "arch/macro_assembler.hpp"
#include "base/memory/low_memory.hpp"
#include "codegen/code_buffer.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm::bench {
namespace {

constexpr size_t chain_length = 32;
constexpr int64_t laps_in_a_burst = 10'000;
constexpr int bursts_in_a_sample = 30;
constexpr int most_samples = 9;

// The interpreter's own dispatch, along a stream of distinct codelets whose last leads back to the first.
class EmptyChain {
 public:
  EmptyChain() {
    CodeBuffer buffer(allocate_low_pages(64 * kilobyte));
    const std::unique_ptr<MacroAssembler> masm = make_macro_assembler(buffer);
    generate(buffer, *masm);
    buffer.make_executable("floor");
  }

  double time_a_dispatch() const {
    int64_t laps = laps_in_a_burst;
    const auto start = std::chrono::steady_clock::now();
    run_(&laps, nullptr, stream_.data(), nullptr);
    const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / static_cast<double>(laps_in_a_burst * stream_.size());
  }

 private:
  // enter_from_c puts `laps` in the thread register, and `stream` in the frame register.
  using Entry = void (*)(int64_t* laps, void* no_method, const LowAddress* stream, void* no_heap);

  void generate(CodeBuffer& buffer, MacroAssembler& masm) {
    const StubCodeMark mark(buffer, "stubs", "empty_chain");
    const auto start_lap = [&] {
      masm.move(BasicType::long_, Reg::ip, Reg::frame);
      masm.dispatch(0);
    };
    const auto start_codelet = [&] {
      masm.align_entry();
      stream_.push_back(low_address(buffer.here()));
    };
    run_ = reinterpret_cast<Entry>(buffer.here());
    masm.enter_from_c();
    start_lap();
    while (stream_.size() + 1 < chain_length) {
      start_codelet();
      masm.dispatch(sizeof(LowAddress));
    }
    const Label done = masm.new_label();
    start_codelet();
    masm.count_down(BasicType::long_, {Reg::thread}, done);
    start_lap();
    masm.bind(done);
    masm.return_to_c();
  }

  std::vector<LowAddress> stream_;
  Entry run_ = nullptr;
};

}  // namespace

// Noise only adds time, so each sample is the fastest of many short bursts.
Samples measure_floor(int repeats) {
  constexpr size_t no_compiled_code = 0;
  const CodeCache code_cache(std::make_unique<ICache>(), no_compiled_code);
  const EmptyChain chain;
  std::vector<double> bursts(bursts_in_a_sample);
  Samples samples;
  for (int i = 0; i < std::min(repeats, most_samples); i++) {
    for (double& time : bursts) time = chain.time_a_dispatch();
    samples.values.push_back(*std::min_element(bursts.begin(), bursts.end()));
  }
  return samples;
}

}  // namespace vm::bench
