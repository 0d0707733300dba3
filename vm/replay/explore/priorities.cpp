// The strategies that run the thread of the highest priority.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "replay/explore/draws.hpp"
#include "replay/explore/strategy.hpp"

namespace vm::explore {
namespace {

class ByPriority : public Strategy {
 public:
  explicit ByPriority(uint64_t seed) : draws_(seed) {}

  std::optional<size_t> choose(const Choice& choice) final {
    if (choice.overdue) {
      priority_of(choice.others[*choice.overdue]) = ++highest_;
    } else if (choice.moment == Moment::gives_way || (choice.moment == Moment::yields && draws_.one_in(2))) {
      drop_to_bottom(choice.current);
    } else {
      before_choice(choice);
    }
    const auto rank = [this](const Runner& runner) { return priority_of(runner); };
    const auto best = std::ranges::max_element(choice.others, {}, rank);
    const bool goes_on = choice.may_go_on() && rank(choice.current) >= rank(*best);
    after_choice(goes_on ? choice.current : *best, choice);
    return goes_on ? std::nullopt : std::optional<size_t>(best - choice.others.begin());
  }

 protected:
  // Random priorities lie from here to twice as high. Those of change points lie below, down to 0.
  static constexpr int64_t least_drawn = int64_t{1} << 40;

  virtual void before_choice(const Choice& choice) = 0;
  virtual void after_choice(const Runner& /*chosen*/, const Choice& /*choice*/) {}

  int64_t draw_priority() { return least_drawn + static_cast<int64_t>(draws_.below(least_drawn)); }
  void drop_to_bottom(const Runner& runner) { priority_of(runner) = --lowest_; }
  int64_t& priority_of(const Runner& runner) {
    const auto [entry, is_new] = priorities_.try_emplace(runner.id);
    if (is_new) entry->second = draw_priority();
    return entry->second;
  }

  Draws draws_;

 private:
  std::unordered_map<ThreadId, int64_t> priorities_;
  int64_t lowest_ = 0;
  int64_t highest_ = 2 * least_drawn;
};

class Pct final : public ByPriority {
 public:
  Pct(uint64_t seed, std::vector<PlaceVisit> change_points, Drop drop)
      : ByPriority(seed), change_points_(std::move(change_points)), drop_(drop) {}

 private:
  void before_choice(const Choice& choice) override {
    const auto found = std::ranges::find_if(change_points_, [&](PlaceVisit point) {
      return point.place == choice.visit.place &&
             (point.number == PlaceVisit::every || point.number == choice.visit.number);
    });
    if (choice.moment != Moment::switch_point || found == change_points_.end()) return;
    if (drop_ == Drop::to_bottom) return drop_to_bottom(choice.current);
    priority_of(choice.current) = found - change_points_.begin();
  }

  const std::vector<PlaceVisit> change_points_;
  const Drop drop_;
};

class Pos final : public ByPriority {
 public:
  using ByPriority::ByPriority;

 private:
  void before_choice(const Choice& choice) override { priority_of(choice.current) = draw_priority(); }

  void after_choice(const Runner& chosen, const Choice& choice) override {
    const auto draw_if_conflicting = [&](const Runner& other) {
      const bool conflicts =
          other.id != chosen.id && other.location == chosen.location && (other.writes || chosen.writes);
      if (conflicts && chosen.location != Location::none) priority_of(other) = draw_priority();
    };
    draw_if_conflicting(choice.current);
    std::ranges::for_each(choice.others, draw_if_conflicting);
  }
};

class RandomWalk final : public ByPriority {
 public:
  RandomWalk(uint64_t seed, uint32_t stride) : ByPriority(seed), stride_(stride) {}

 private:
  void before_choice(const Choice& choice) override {
    if (choice.moment != Moment::leaves && !draws_.one_in(stride_)) return;
    priority_of(choice.current) = draw_priority();
    for (const Runner& other : choice.others) priority_of(other) = draw_priority();
  }

  const uint32_t stride_;
};

}  // namespace

std::unique_ptr<Strategy> make_pct(uint64_t seed, std::vector<PlaceVisit> change_points, Drop drop) {
  return std::make_unique<Pct>(seed, std::move(change_points), drop);
}

std::unique_ptr<Strategy> make_pos(uint64_t seed) { return std::make_unique<Pos>(seed); }

std::unique_ptr<Strategy> make_random_walk(uint64_t seed, uint32_t stride) {
  return std::make_unique<RandomWalk>(seed, stride);
}

}  // namespace vm::explore
