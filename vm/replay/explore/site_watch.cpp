#include "replay/explore/site_watch.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "runtime/frames.hpp"
#include "runtime/turns/turn_keeper.hpp"

namespace vm::explore {
namespace {

constexpr int32_t endless_countdown = 1 << 30;
// Some seconds' worth.
constexpr uint64_t most_unsampled_visits = 20'000'000;
// Of a range. Its last element is one of them.
constexpr uint32_t most_watched_elements = 32;

size_t own_number() { return TurnKeeper::of(Thread::current()).number; }

// The newest call of the application, so that a busy method of the library is not one place for all its callers.
uint32_t current_place() {
  constexpr int deepest = 64;
  FrameIterator frame;
  for (int depth = 0; depth < deepest && !frame.done(); depth++, frame.next()) {
    if (!frame->method->holder()->is_from_jdk()) return name_of_site(*frame->method, frame->bci());
  }
  return 0;
}

}  // namespace

SiteWatch::SiteWatch(VmEvents& events) {
  use_counters(reinterpret_cast<SiteCounter*>(ignored_counters_.begin()));
  events.vm_work_begins.listen([this](bool& wants_end) { begin_work(wants_end, false); });
  events.application_initializer_begins.listen([this](bool& wants_end) { begin_work(wants_end, true); });
  events.vm_work_ends.listen([this] {
    own_thread().nested_work.pop_back();
    choose_counters();
  });
  events.turn_begins.listen([this] { choose_counters(); });
  events.turn_ends.listen([this](Leaving reason) { note_turn_ends(reason); });
}

void SiteWatch::start(const Plan& plan, Guide& guide) {
  plan_ = &plan;
  guide_ = &guide;
  visits_left_ = plan.watches_everything ? most_unsampled_visits : 0;
  choose_counters();
}

void SiteWatch::stop() {
  plan_ = nullptr;
  choose_counters();
}

void SiteWatch::note_start_of(const Thread& child) {
  detector_.start_thread(own_number(), TurnKeeper::of(child).number);
}

SiteWatch::WatchedThread& SiteWatch::own_thread() {
  if (threads_.size() <= own_number()) threads_.resize(own_number() + 1);
  return threads_[own_number()];
}

void SiteWatch::choose_counters() {
  WatchedThread& own = own_thread();
  const bool is_in_vm_work = !own.nested_work.empty() && !own.nested_work.back();
  is_ignoring_ = plan_ == nullptr || is_in_vm_work || TurnKeeper::of(Thread::current()).is_service;
  if (guide_ != nullptr) guide_->note_vm_work(is_in_vm_work);
  if (!is_ignoring_ && own.counters.size() == 0) own.counters = Mapping(ignored_counters_.size());
  use_counters(reinterpret_cast<SiteCounter*>((is_ignoring_ ? ignored_counters_ : own.counters).begin()));
}

void SiteWatch::begin_work(bool& wants_end, bool is_applications) {
  wants_end = true;
  own_thread().nested_work.push_back(is_applications);
  choose_counters();
}

void SiteWatch::note_turn_ends(Leaving reason) {
  if (plan_ == nullptr) return;
  follow_locks();
  WatchedThread& own = own_thread();
  if (reason == Leaving::stays && own.postponed) {
    const auto [method, site, frame, visit] = *std::exchange(own.postponed, std::nullopt);
    perform(access_at(*method, site, frame), visit);
  } else if (reason == Leaving::ends) {
    // For Thread.join, which takes that lock.
    detector_.release(own_number(), location_in(Thread::current().object, lock_index));
    own = {};
  }
}

// The counter's tally is the number of visits that there will have been before the one at which it ends.
void SiteWatch::reach(Method& method, const AccessSite& site, SiteCounter& counter, const Slot* frame) {
  counter.countdown = endless_countdown;
  if (is_ignoring_) return;
  const Access access = access_at(method, site, frame);
  const bool is_applications = !method.holder()->is_from_jdk();
  if (is_applications) own_thread().has_switch_point_in_call = false;
  if (access.kind == Access::Kind::never && !is_applications) return;
  const SiteVisit visit{name_of_site(method, site.bci), counter.tally + 1};
  const RaceSites::LateVisits* late = plan_->races->find(visit.site);
  const uint32_t next = next_visit(visit.number, late);
  counter = {static_cast<int32_t>(next - visit.number), std::min<uint32_t>(next - 1, endless_countdown)};
  if (access.kind == Access::Kind::never || access.kind == Access::Kind::none) return;

  const bool has_raced_late = late != nullptr && std::ranges::count(*late, visit.number) != 0;
  const bool may_race = late != nullptr || access.kind == Access::Kind::unmatched || plan_->grain == Grain::finest;
  const bool is_switch_point =
      (has_raced_late || (may_race && plan_->sampling.takes(visit.number))) && suits_grain(method, access);
  if (is_switch_point && guide_->offer_switch(current_place() + has_raced_late, access.range.first, access.writes)) {
    own_thread().postponed = {&method, site, frame, visit};
  } else {
    perform(access, visit);
  }
}

bool SiteWatch::suits_grain(const Method& method, const Access& access) {
  if (plan_->grain != Grain::coarse || !method.holder()->is_from_jdk()) return true;
  const std::string_view holder = method.holder()->name().view();
  const bool is_of_threads = holder.starts_with("java/lang/Thread") || holder.starts_with("jdk/internal/vm/");
  if (is_of_threads && !method.name().view().ends_with("nterrupt") && !method.name().view().ends_with("nterrupted"))
    return false;
  const bool is_thread_safe = access.kind != Access::Kind::plain || holder.starts_with("java/util/concurrent/");
  return !std::exchange(own_thread().has_switch_point_in_call, true) || !is_thread_safe;
}

uint32_t SiteWatch::next_visit(uint32_t visit, const RaceSites::LateVisits* late) {
  if (visits_left_ != 0) {
    visits_left_--;
    return visit + 1;
  }
  uint32_t next = plan_->sampling.next_after(visit);
  if (late == nullptr) return next;
  for (const uint32_t number : *late) next = number > visit ? std::min(next, number) : next;
  return next;
}

void SiteWatch::perform(const Access& access, SiteVisit visit) {
  if (access.range.first == Location::none) return;
  follow_locks();
  const auto use = [&](Access::Range range, bool writes) {
    for (uint32_t i = 0; i < range.count; i++) {
      if (i + 1 == most_watched_elements) i = range.count - 1;
      detector_.use(own_number(), location_in(object_of(range.first), index_of(range.first) + i),
                    {visit, writes, access.kind != Access::Kind::plain});
    }
  };
  use(access.source, false);
  use(access.range, access.writes);
}

// Generated code unlocks without a word. It is soon enough to find that out before the next access or switch.
void SiteWatch::follow_locks() {
  const Thread& thread = Thread::current();
  std::vector<Ref>& known = own_thread().locks;
  size_t held = 0;
  const auto release_the_rest = [&] {
    for (; known.size() > held; known.pop_back())
      detector_.release(own_number(), location_in(known.back(), lock_index));
  };
  for (const LockEntry& entry : thread.locks()) {
    if (entry.object == thread.blocked_on) continue;
    if (held == known.size() || known[held] != entry.object) {
      release_the_rest();
      known.push_back(entry.object);
      detector_.acquire(own_number(), location_in(entry.object, lock_index));
    }
    held++;
  }
  release_the_rest();
}

void SiteWatch::update_weak_roots(bool /*young_only*/, const WeakUpdate& update) {
  detector_.follow_objects(update);
  for (WatchedThread& thread : threads_) {
    for (Ref& lock : thread.locks) {
      if (lock != Ref::null) update(lock);
    }
  }
}

}  // namespace vm::explore
