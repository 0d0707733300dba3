// The strategy that follows a given schedule.
#include <algorithm>
#include <deque>

#include "replay/explore/strategy.hpp"

namespace vm::explore {
namespace {

bool has_passed(const Runner& runner, const Stint& stint) {
  return stint.end != Stint::End::leaves && runner.progress >= stint.progress;
}

class Script final : public Strategy {
 public:
  explicit Script(const Schedule& schedule) : stints_(schedule.begin(), schedule.end()) {}

  std::optional<size_t> choose(const Choice& choice) override {
    // The first thread is running before there is any choice.
    if (!has_begun_ && !stints_.empty() && stints_.front().thread == choice.current.id) begin(stints_.begin());
    has_begun_ = true;
    if (choice.may_go_on()) {
      const bool has_more = current_ ? !has_passed(choice.current, *current_) : choice.moment != Moment::yields;
      if (has_more) return std::nullopt;
    }
    return begin_next(choice);
  }

 private:
  // Keeps a choice cheap in a long schedule, which an edit may have left with many stints that cannot run.
  static constexpr ptrdiff_t look_ahead = 64;

  void begin(const std::deque<Stint>::iterator& stint) {
    current_ = *stint;
    stints_.erase(stint);
  }

  std::optional<size_t> begin_next(const Choice& choice) {
    for (auto stint = stints_.begin(); stint != stints_.end() && stint - stints_.begin() < look_ahead;) {
      const auto other = std::ranges::find(choice.others, stint->thread, &Runner::id);
      const bool is_current = choice.may_go_on() && stint->thread == choice.current.id;
      if (!is_current && other == choice.others.end()) {
        ++stint;
      } else if (has_passed(is_current ? choice.current : *other, *stint)) {
        stint = stints_.erase(stint);
      } else {
        begin(stint);
        return is_current ? std::nullopt : std::optional<size_t>(other - choice.others.begin());
      }
    }
    current_.reset();
    return choice.may_go_on() && choice.others.front().is_asleep ? std::nullopt
                                                                 : std::optional(choice.overdue.value_or(0));
  }

  std::deque<Stint> stints_;
  std::optional<Stint> current_;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<Strategy> make_script(const Schedule& schedule) { return std::make_unique<Script>(schedule); }

}  // namespace vm::explore
