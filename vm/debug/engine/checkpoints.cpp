#include "debug/engine/checkpoints.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>

#include "base/format.hpp"
#include "base/memory/memory.hpp"
#include "debug/bad_command.hpp"
#include "debug/protocol/orders_json.hpp"

namespace vm::debugger {
namespace {

// A page that several processes map is divided among them.
size_t proportional_memory_of(pid_t process) {
  std::ifstream file(format("/proc/{}/smaps_rollup", process));
  size_t kilobytes = 0;
  for (std::string word; file >> word && word != "Pss:";) {
  }
  file >> kilobytes;
  return kilobytes * kilobyte;
}

std::unique_ptr<Runner> order_branch(const Channel& parent) {
  auto [own, other] = Channel::make_pair();
  parent.send(Message::of(Branch()), other.descriptor());
  return std::make_unique<Runner>(std::move(own));
}

std::unique_ptr<Runner> once_ready(std::unique_ptr<Runner> follower) {
  const std::optional<Arrival> arrival = follower->await();
  if (!arrival || arrival->cause == Arrival::Cause::ended) throw RunnerIsLost();
  return follower;
}

}  // namespace

void Checkpoints::give_recording(const OpenFile& file) const { zygote_.send(Message::of(Hello()), file.descriptor()); }

Checkpoints::Table::const_iterator Checkpoints::first_failing(const Test& is_early_enough) const {
  return std::ranges::find_if_not(all_,
                                  [&](const auto& each) { return is_early_enough(each.second.frozen->position()); });
}

std::optional<Position> Checkpoints::latest(const Test& is_early_enough) const {
  const std::lock_guard lock(mutex_);
  const auto later = first_failing(is_early_enough);
  if (later == all_.begin()) return {};
  return std::prev(later)->second.frozen->position();
}

std::optional<Position> Checkpoints::next(const Test& is_early_enough) const {
  const std::lock_guard lock(mutex_);
  const auto later = first_failing(is_early_enough);
  if (later == all_.end()) return {};
  return later->second.frozen->position();
}

// The system may have killed a checkpoint for its memory. Then an earlier one serves.
std::unique_ptr<Runner> Checkpoints::branch(const Test& is_early_enough) {
  for (;;) {
    std::unique_lock lock(mutex_);
    const auto later = first_failing(is_early_enough);
    const auto chosen = later == all_.begin() ? all_.end() : std::prev(later);
    const uint64_t tick = chosen == all_.end() ? 0 : chosen->first;
    std::unique_ptr<Runner> follower = order_branch(tick == 0 ? zygote_ : chosen->second.frozen->channel());
    lock.unlock();
    try {
      return once_ready(std::move(follower));
    } catch (const RunnerIsLost&) {
      if (tick == 0) throw;
      lock.lock();
      all_.erase(tick);
    }
  }
}

void Checkpoints::lay(std::unique_ptr<Runner>& follower) {
  const Moment moment = follower->position().moment;
  if (!are_possible_ || moment.phase != Moment::Phase::bytecode) return;
  const auto began = std::chrono::steady_clock::now();
  pid_t process = 0;
  try {
    process = follower->ask(Freeze());
  } catch (const BadCommand&) {
    are_possible_ = false;
    return;
  }
  std::unique_ptr<Runner> copy = order_branch(follower->channel());
  {
    const std::lock_guard lock(mutex_);
    all_.insert_or_assign(moment.tick, Checkpoint{std::move(follower), process, ++last_serial_});
  }
  thin();
  follower = once_ready(std::move(copy));
  time_to_lay_ = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began);
}

// With thousands of threads or a huge heap, copying would otherwise take most of the time.
std::chrono::milliseconds Checkpoints::spacing() const {
  return std::max(std::chrono::milliseconds(250), 2 * time_to_lay_.load());
}

// A share grows most while its checkpoint is young, since the copy that goes on then writes to their common pages.
size_t Checkpoints::measure(bool all) {
  constexpr uint64_t youth = 3;
  std::unique_lock lock(mutex_);
  std::map<uint64_t, pid_t> chosen;
  for (size_t index = 0; const auto& [tick, each] : all_) {
    if (index++ == last_serial_ % all_.size() || all || each.serial + youth > last_serial_) chosen[tick] = each.process;
  }
  for (const auto& [tick, process] : chosen) {
    lock.unlock();
    const size_t memory = proportional_memory_of(process);
    lock.lock();
    if (const auto found = all_.find(tick); found != all_.end()) found->second.memory = memory;
  }
  size_t total = 0;
  for (const auto& [tick, each] : all_) total += each.memory;
  return total;
}

// The others' shares grow when one goes, so they are measured again.
void Checkpoints::thin() {
  for (size_t total = measure(false); total > memory_; total = measure(true)) {
    const std::lock_guard lock(mutex_);
    while (total > memory_ - memory_ / 8 && !all_.empty()) total -= std::min(total, drop_least_useful());
  }
  const std::lock_guard lock(mutex_);
  if (all_.size() > most) drop_least_useful();
}

// The one that leaves the smallest gap goes, where a gap may grow with the root of its distance from the focus.
size_t Checkpoints::drop_least_useful() {
  auto chosen = std::ranges::max_element(all_, {}, [](const auto& each) { return each.second.serial; });
  double least_loss = std::numeric_limits<double>::max();
  const auto focus = static_cast<double>(focus_.load());
  double before = 0;
  for (auto each = all_.begin(); each != all_.end(); before = static_cast<double>(each++->first)) {
    const auto tick = static_cast<double>(each->first);
    const double after =
        std::next(each) != all_.end() ? static_cast<double>(std::next(each)->first) : std::max(focus, tick);
    const double loss = (after - before) / std::sqrt(std::abs(focus - tick) + 1);
    if (loss >= least_loss || each->second.serial == last_serial_) continue;
    least_loss = loss;
    chosen = each;
  }
  return all_.extract(chosen).mapped().memory;
}

}  // namespace vm::debugger
