// Holds charges for whole runs against single steps, on random methods. It boots the VM in this process, with the flags
// of VM_TEST_MODES, so each mode is a test of its own.
#include <jni.h>

#include <catch2/catch.hpp>
#include <cmath>

#include "base/format.hpp"
#include "interp/bytecode_tracer.hpp"
#include "object/klass.hpp"
#include "settings.hpp"
#include "support/scratch.hpp"
#include "trace/frame_values.hpp"

namespace vm::test {
namespace {

struct Position {
  bool operator==(const Position&) const = default;

  const Method* method;
  uint32_t bci;
  LowAddress frame;
};

struct Seen {
  Position position;
  std::vector<Slot> numbers;  // Of this frame and its callers. Objects differ between runs, so only null is told.
};

std::vector<Slot> numbers_on_stack() {
  std::vector<Slot> numbers;
  for (FrameIterator frame; !frame.done(); frame.next()) {
    if (!has_values(*frame)) continue;
    const FrameValues values = values_of(*frame);
    for (const auto* list : {&values.locals, &values.stack}) {
      for (const TypedValue& value : *list) {
        const Slot bits = size_of(value.type) == 8 ? value.bits : static_cast<uint32_t>(value.bits);
        const bool is_nan = (value.type == BasicType::float_ && std::isnan(from_slot<float>(bits))) ||
                            (value.type == BasicType::double_ && std::isnan(from_slot<double>(bits)));
        numbers.push_back(is_nan ? 1 : value.type == BasicType::reference ? Slot{bits != 0} : bits);
      }
    }
  }
  return numbers;
}

class Spy : public BytecodeClosure {
 public:
  explicit Spy(bool follows_trail) : follows_trail_(follows_trail) {}

  uint64_t next_wanted_step() const override { return wanted_; }
  void trace(const Step& step) override {
    seen.push_back({{&step.method(), step.bci, low_address(step.frame.slots)}, numbers_on_stack()});
    wanted_ = wanted_ < last_ ? wanted_ + 1 : far_away;
  }

  TrailDetail wanted_runs() const override { return follows_trail_ ? TrailDetail::callers : TrailDetail::none; }
  void trace_runs(const Runs& runs) override {
    if (!keeps_trail) return;
    for (const TrailEntry& entry : runs.entries) {
      for (const Instruction instruction : entry.run().instructions())
        trail.push_back({entry.run().method, instruction.bci(), entry.frame_or_length});
    }
  }

  // Shows the steps from the first to the last of the next call of `run`, and returns how many it takes.
  uint64_t watch(uint64_t first, uint64_t last, const std::function<void()>& run) {
    const uint64_t before = steps_so_far();
    seen.clear();
    trail.clear();
    wanted_ = before + first;
    last_ = before + last;
    BytecodeTracer::set_closure(this);
    run();
    return steps_so_far() - before;
  }

  static constexpr uint64_t far_away = uint64_t{1} << 60;
  bool keeps_trail = false;
  std::vector<Seen> seen;
  std::vector<Position> trail;

 private:
  static uint64_t steps_so_far() {
    uint64_t count = 0;
    BytecodeTracer::between_steps([&](uint64_t steps) { count = steps; });
    return count;
  }

  bool follows_trail_;
  uint64_t wanted_ = far_away;
  uint64_t last_ = 0;
};

JNIEnv* boot(Command flags) {
  flags.push_back("-Djava.class.path=" + in_build("tests/generated"));
  // The library would give a handle new code at its 128th call, and then the runs would differ.
  flags.emplace_back("-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1");
  // So that compiled code keeps values. The test's closure then takes the printer's place.
  flags = flags + Command{"--trace-values", "--trace-until=1", "--trace-output=/dev/null"};
  std::vector<JavaVMOption> vm_options;
  for (std::string& flag : flags) vm_options.push_back({flag.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(vm_options.size()), vm_options.data(), JNI_FALSE};
  JavaVM* java = nullptr;
  JNIEnv* env = nullptr;
  REQUIRE(JNI_CreateJavaVM(&java, reinterpret_cast<void**>(&env), &arguments) == JNI_OK);
  return env;
}

TEST_CASE("a budget that ends at any step of a random method finds what single steps find there") {
  const int first_seed = number_setting("VM_TEST_FIRST_SEED", 0);
  const int seeds = number_setting("VM_TEST_BUDGET_SEEDS", 8);
  const Scratch classes;
  REQUIRE(run(quick_hotspot() +
              Command{"RandomGenerator", classes.path(), std::to_string(first_seed), std::to_string(seeds)})
              .errors == "");
  const Command mode = compared_modes().front();
  // Threads get a trail only if the closure that the VM boots with wants one.
  const bool follows_trail = std::ranges::count(mode, "--profile=/dev/null") != 0;
  JNIEnv* env = boot(mode);
  auto* spy = new Spy(follows_trail);  // The VM outlives the test.
  BytecodeTracer::set_closure(spy);
  jclass repeater = env->FindClass("Repeater");
  REQUIRE(repeater != nullptr);
  jmethodID load = env->GetStaticMethodID(repeater, "load", "(Ljava/lang/String;Ljava/lang/String;)V");
  jmethodID run = env->GetStaticMethodID(repeater, "run", "()V");
  const auto run_once = [&] {
    env->CallStaticVoidMethod(repeater, run);
    REQUIRE(!env->ExceptionCheck());
  };

  for (int seed = first_seed; seed < first_seed + seeds; seed++) {
    CAPTURE(mode, seed);
    env->CallStaticVoidMethod(repeater, load, env->NewStringUTF(classes.path().c_str()),
                              env->NewStringUTF(format("Seed{}", seed).c_str()));
    spy->keeps_trail = false;
    for (int i = 0; i < 8; i++) spy->watch(Spy::far_away, 0, run_once);
    const uint64_t total = spy->watch(1, Spy::far_away, run_once);
    const std::vector<Seen> expected = spy->seen;
    REQUIRE(expected.size() == total);
    std::vector<Position> positions;
    for (const Seen& step : follows_trail ? expected : std::vector<Seen>()) positions.push_back(step.position);

    for (uint64_t step = 1; step <= total; step++) {
      const Position& place = expected[step - 1].position;
      const std::string_view holder = place.method->holder()->name().view();
      // The library and the harness have the same code for every seed, so a few of their steps are enough.
      if (!holder.starts_with("Seed") && step % 97 != 0) continue;
      CAPTURE(step, holder, place.method->name().view(), place.bci);
      spy->keeps_trail = step % 61 == 0;  // It is slow to compare.
      REQUIRE(spy->watch(step, step, run_once) == total);
      REQUIRE(spy->seen.size() == 1);
      REQUIRE((spy->seen.front().position == place));
      REQUIRE(spy->seen.front().numbers == expected[step - 1].numbers);
      if (spy->keeps_trail) REQUIRE((spy->trail == positions));
    }
  }

  jmethodID interrupted = env->GetStaticMethodID(repeater, "runAroundCollection", "()V");
  const auto run_interrupted = [&] { env->CallStaticVoidMethod(repeater, interrupted); };
  spy->keeps_trail = false;
  spy->watch(Spy::far_away, 0, run_interrupted);
  const uint64_t last = spy->watch(Spy::far_away, 0, run_interrupted);
  REQUIRE(spy->watch(last, last, run_interrupted) == last);
  REQUIRE(spy->seen.size() == 1);
  CHECK(spy->seen.front().position.method->name() == "runAroundCollection");
}

}  // namespace
}  // namespace vm::test
