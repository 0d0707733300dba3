// The graphs of generated methods, after every pass, must do what the interpreter does.
#include <catch2/catch.hpp>
#include <random>

#include "generated/settings.hpp"
#include "opto/evaluator/evaluator.hpp"
#include "opto/evaluator/observation.hpp"
#include "opto/test_vm.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"
#include "support/scratch.hpp"

namespace vm::opto {
namespace {

using test::Command;
using test::operator+;

constexpr uint32_t trials_of_a_method = 6;
// It bounds the time of a long loop. Every pass's graph runs about as far, so a failure shows at the pass that caused
// it.
constexpr Patience usual_patience{.safepoints = 150};

Method* method_named(Klass* klass, std::initializer_list<std::string_view> names) {
  return &*std::ranges::find_if(
      klass->methods(), [&](const Method& method) { return std::ranges::count(names, method.name().view()) != 0; });
}

// One generated method. Trials.java loads it, gives it a profile, and makes its arguments.
class Subject {
 public:
  Subject(const std::string& folder, int seed)
      : trials_(vm_.find_class([](JNIEnv* env) { return env->FindClass("Trials"); })),
        class_(call_java(method_named(trials_, {"load"}), {new_string(folder), seed}).handle()),
        method_(*method_named(Klass::of_mirror(class_), {"test", "body"})),
        random_(seed) {
    for (uint32_t trial = 0; trial < trials_of_a_method; trial++)
      expected_.push_back(run(trial, [&](std::span<const Value> arguments) { return call_java(&method_, arguments); }));
  }

  // The second graph has real code where the first one trapped, as a recompiled method does.
  // Returns false if the compiler does not take the method.
  bool check_graphs() {
    try {
      for (const bool trusts_profile : {true, random_() % 2 == 0}) {
        CAPTURE(trusts_profile);
        const OptimizedGraph whole({method_, nullptr, trusts_profile},
                                   [&](const Graph& graph, std::string_view /*pass*/) {
                                     for (uint32_t trial = 0; trial < trials_of_a_method; trial++)
                                       check(graph, trial, usual_patience);
                                     // Leaving at a random place tests the frame states that no trap has used.
                                     for (int i = 0; i < 2; i++)
                                       check(graph, up_to(trials_of_a_method) - 1, {up_to(20), up_to(40)});
                                   });
        check_loop_entry(whole.graph, trusts_profile);
        for (const Trap& trap : traps_) note_trap(*trap.method, trap.bci, trap.reason);
      }
      return true;
    } catch (const Refusal&) {
      return false;
    }
  }

 private:
  struct Trap {
    Method* method;
    uint32_t bci;
    TrapReason reason;
  };

  uint32_t up_to(uint32_t most) { return 1 + random_() % most; }

  void check(const Graph& graph, uint32_t trial, Patience patience) {
    CAPTURE(patience.safepoints, patience.checks);
    Evaluator evaluator(graph, patience);
    require_expected(evaluator, trial);
    if (const auto trap = evaluator.trap) traps_.push_back({trap->state->method, trap->state->bci, trap->reason});
  }

  // The whole method's graph brings a frame to some loop, and a graph for on-stack replacement goes on from there.
  void check_loop_entry(const Graph& whole, bool trusts_profile) {
    const uint32_t trial = up_to(trials_of_a_method) - 1;
    const uint32_t polls = up_to(4);
    const auto run_to_loop = [&](const std::function<Value(const FrameValues&)>& rest) {
      Evaluator evaluator(whole, usual_patience);
      evaluator.replace_frame_after(polls, rest);
      require_expected(evaluator, trial);
    };
    std::optional<LoopEntry> entry;
    run_to_loop([&](FrameValues frame) {
      entry = LoopEntry{frame.state->bci, frame.state->lock_count, {}};
      for (const Value& slot : frame.slots) entry->classes.push_back(slot.handle() ? slot.handle().klass() : nullptr);
      return finish_in_interpreter({&frame, 1}, {}, {});
    });
    if (!entry) return;
    CAPTURE(entry->bci);
    const OptimizedGraph rest({method_, &*entry, trusts_profile}, [&](const Graph& graph, std::string_view /*pass*/) {
      run_to_loop([&](const FrameValues& frame) { return Evaluator(graph, usual_patience).run(frame.slots); });
    });
  }

  void require_expected(Evaluator& evaluator, uint32_t trial) {
    CAPTURE(trial);
    const std::string outcome =
        run(trial, [&](std::span<const Value> arguments) { return evaluator.run(method_, arguments); });
    REQUIRE(outcome == expected_[trial]);
  }

  std::string run(uint32_t trial, const std::function<Value(std::span<const Value>)>& call) {
    const HandleScope scope;
    const Handle objects = call_java(method_named(trials_, {"arguments"}), {class_, trial}).handle();
    std::vector<Value> roots;
    for (int32_t i = method_.flags().is_static() ? 1 : 0; i < objects.length(); i++)
      roots.emplace_back(objects.element(i));
    std::vector<Value> arguments(roots.begin(), roots.begin() + (method_.flags().is_static() ? 0 : 1));
    for (const std::string_view parameter : method_.signature().parameters()) {
      const Value root = roots[arguments.size()];
      const BasicType type = basic_type_of(parameter[0]);
      arguments.push_back(type == BasicType::reference ? root : unbox(root.handle(), type));
    }
    return observe(method_, roots, [&] { return call(arguments); });
  }

  InTestVm vm_;
  Klass* trials_;
  Handle class_;
  Method& method_;
  std::mt19937 random_;
  std::vector<std::string> expected_;  // By trial.
  std::vector<Trap> traps_;
};

void check_generated(const std::string& generator) {
  constexpr int largest_batch = 500;
  const int first = test::number_setting("VM_TEST_FIRST_SEED", 0);
  const int end = first + test::number_setting("VM_TEST_EVALUATED_SEEDS", 30);
  int compiled = 0;
  for (int batch = first; batch < end; batch += largest_batch) {
    const int count = std::min(largest_batch, end - batch);
    const test::Scratch folder;
    const test::Outcome generated = test::run(
        test::quick_hotspot() + Command{generator, folder.path(), std::to_string(batch), std::to_string(count)}, ".",
        "", 600);
    CAPTURE(generated.errors);
    REQUIRE(generated.status == 0);
    for (int seed = batch; seed < batch + count; seed++) {
      CAPTURE(seed);
      if (Subject(folder.path(), seed).check_graphs()) compiled++;
    }
  }
  // The compiler refuses only subroutines and huge frames.
  CHECK(compiled >= (end - first) / 3);
}

TEST_CASE("the graphs of random source do what the interpreter does") { check_generated("SourceGenerator"); }

TEST_CASE("the graphs of random bytecode do what the interpreter does") { check_generated("RandomGenerator"); }

}  // namespace
}  // namespace vm::opto
