#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <optional>

#include "debug/protocol/quest.hpp"
#include "debug/target/link.hpp"
#include "debug/target/run_clock.hpp"
#include "debug/target/shared_ids.hpp"
#include "debug/target/wiring.hpp"
#include "runtime/vm_events.hpp"
#include "trace/analysis.hpp"

namespace vm::debugger {

class Keeper;
class Pursuit;
struct Sight;
struct StoppedRun;

// The debugger's part in a process that runs the program. It takes the run from one stop to the next.
class Agent final : public Tripwires, public Analysis {
 public:
  // After the recorder or the replayer, and before any allocation.
  Agent(Link link, VmEvents& events);
  ~Agent() override;

  bool visit(Thread& thread, const Stream& stream) override;
  void visit_throw(Thread& thread, const Stream& stream) override;

  // The tracer only has to make a single step of that one.
  uint64_t next_wanted_step() const override { return wanted_step_; }
  void trace(const Step& /*step*/) override {}
  bool shares_output() const override { return true; }
  void note_foreign_output(int descriptor, uint8_t last_byte) override { last_output_[descriptor] = last_byte; }
  void linger(const Ending& ending) override;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t farthest_step = no_step - 1;  // With none at all, compiled code would not test for steps.

  void listen_to(VmEvents& events);
  void begin_turn();
  void note_native_return();
  void note_birth();
  Position position_at(Thread& thread, Moment moment, bool is_in_scope) const;
  Sight sight_of(Thread& thread, const Stream& stream, Moment moment) const;
  StoppedRun view_run();
  void begin(Quest quest);
  void stop(const Sight& sight, Arrival::Cause otherwise);
  void arrive(Arrival& arrival);
  bool plan(const Sight& sight);
  void look_around(uint64_t tick);
  void note_mount(const ContinuationEntry& entry);
  void note_unmount(const ContinuationEntry& entry, bool has_ended);
  void look_if_pursuit_must();
  void set_look(Thread& thread) const;

  Births births_;
  RunClock clock_{births_};
  Wiring wiring_{*this};
  SharedIds ids_;
  const bool ignores_interrupts_;
  std::unique_ptr<Keeper> keeper_;
  std::unique_ptr<Pursuit> pursuit_;
  std::map<int, uint8_t> last_output_;

  uint64_t wanted_step_ = farthest_step;
  uint64_t planned_look_ = 1;
  uint64_t visited_ = 0;  // The latest tick.
  std::optional<RunEnd> end_;

  // Now and then the run looks for an interrupt, and at the time.
  uint64_t round_begin_ = 0;
  uint64_t round_end_ = 1;
  Clock::time_point round_began_;
  Clock::time_point progress_told_;
};

}  // namespace vm::debugger
