// Each link of an origin is a search backward for the last write of one location, and a look at the bytecode that made
// it.
#include "debug/engine/origin_search.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/engine/backward_search.hpp"
#include "debug/protocol/orders_json.hpp"

namespace vm::debugger {
namespace {

constexpr size_t most_links = 300;
constexpr const char* null_pointer = "java/lang/NullPointerException";

class OriginSearch {
 public:
  explicit OriginSearch(Timeline& timeline)
      : timeline_(timeline), past_(timeline.past), before_(timeline.position().moment) {}

  void begin_at_value(FrameId frame, const std::string& expression);
  void begin_at_fault();
  void follow();

  Origin origin;

 private:
  Runner& visit(Moment moment) {
    past_.reach({moment}, follower_);
    return *follower_;
  }
  bool is_object() const { return value_.type == BasicType::reference && value_.bits != 0; }
  bool take(const Lead& lead);
  bool take_culprit(const std::string& exception, const FrameGoal& goal, uint64_t floor);
  std::optional<Finding> find_writer(const Location& location);
  bool add_link(const Location& location);
  void add_allocation();

  Timeline& timeline_;
  Past& past_;
  std::unique_ptr<Runner> follower_;
  // The value is here just before that moment.
  std::optional<Location> location_;
  Moment before_;
  PortableValue value_;
};

bool OriginSearch::take(const Lead& lead) {
  location_ = lead.location;
  value_ = lead.value;
  origin.subject = lead.text;
  return location_.has_value();
}

void OriginSearch::begin_at_value(FrameId frame, const std::string& expression) {
  if (!take(timeline_.runner().ask(AskLead{frame, expression})) && !is_object()) {
    throw BadCommand(
        format("{} is not kept anywhere, so it has no origin. Give a local, an operand, a field or an element.",
               printable(expression)));
  }
  origin.subject = format("{} = {}", printable(expression), origin.subject);
}

bool OriginSearch::take_culprit(const std::string& exception, const FrameGoal& goal, uint64_t floor) {
  const std::optional<Finding> found = last_before(past_, {.goal = goal}, before_, floor);
  if (!found || !take(visit(found->moment).ask(AskCulprit{exception}))) return false;
  before_ = found->moment;
  return true;
}

// The exception may have been thrown again since. One that the code throws itself follows a test for null closely.
void OriginSearch::begin_at_fault() {
  constexpr uint64_t reach_of_test = 1000000;
  const FaultView current = timeline_.runner().ask(AskFault());
  if (current.exception.empty()) {
    if (take(timeline_.runner().ask(AskCulprit{null_pointer}))) return;
    throw BadCommand("no exception is being thrown here. Name a value, as in `origin this.next` or `origin stack[0]`.");
  }
  before_ = past_.first_throw_of(current.birth);
  const FaultView first = visit(before_).ask(AskFault());
  if (take_culprit(first.exception, {first.frame}, 1)) return;
  const FrameGoal test{.frame = first.frame, .filter = FrameGoal::Filter::null_test};
  if (first.is_explicit &&
      take_culprit(first.exception, test, before_.tick - std::min(before_.tick - 1, reach_of_test)))
    return;
  throw BadCommand("no one operand is the cause of this exception. Name a value, as in `origin this.next`.");
}

std::optional<Finding> OriginSearch::find_writer(const Location& location) {
  if (location.kind != Location::Kind::operand)
    return last_before(past_, {.traps = {Trap{.watched = location}}}, before_);
  const FrameGoal goal{.frame = location.frame, .filter = FrameGoal::Filter::slot_write, .slot = location.index};
  return last_before(past_, {.goal = goal}, before_);
}

// False if the trail is lost.
bool OriginSearch::add_link(const Location& location) {
  const std::optional<Finding> found = find_writer(location);
  if (!found) return false;
  const Write write = found->write.value_or(Write());
  StopView writer = visit(found->moment).ask(AskStop());
  const bool is_argument = write.kind == WriteKind::frame_begins;
  Runner& follower = visit(is_argument ? write.writer.position.moment : found->moment);
  Source source = follower.ask(AskSource{location, write.kind});
  if (const std::optional<UnresolvedLoad> load = source.unresolved) {
    past_.finish(follower, {.goal = FrameGoal{load->frame}});
    source = follower.ask(AskSource{location, write.kind, load});
  }
  before_ = follower.position().moment;
  // The VM puts some values in place itself, such as the exception that a handler gets.
  const bool is_another = value_.type == BasicType::reference && source.value.bits != value_.bits;
  if (source.location && !source.changes_value && is_another) return false;
  // The bytecode before a method's first is its call, unless a class was initialised in between.
  if (is_argument && (!source.location || source.location->frame != writer.frame))
    writer = visit(source.location ? last_bytecode_of(past_, source.location->frame, before_) : before_).ask(AskStop());
  origin.links.push_back({writer.where, source.action, source.is_minor});
  location_ = source.location;
  if (source.is_lost) return false;
  value_ = source.value;
  return true;
}

void OriginSearch::add_allocation() {
  const std::optional<Moment> moment = allocation_of(past_, value_.bits - 1);
  if (!moment) {
    origin.remark = "The VM or native code allocated it, outside any method.";
  } else if (origin.links.empty() || origin.links.back().where.position.moment != *moment) {
    origin.links.push_back({visit(*moment).ask(AskStop()).where, "allocated"});
  }
}

void OriginSearch::follow() {
  bool has_trail = location_.has_value();
  while (has_trail && location_ && origin.links.size() < most_links) has_trail = add_link(Location(*location_));
  if (has_trail && !location_) return;
  if (has_trail) origin.remark = format("The chain is cut after {} links.", most_links);
  if (is_object()) return add_allocation();
  if (!has_trail && location_) origin.remark = "The VM or native code put it there.";
}

}  // namespace

Origin find_origin(Timeline& timeline, FrameId frame, const std::string& expression) {
  OriginSearch search(timeline);
  try {
    expression.empty() ? search.begin_at_fault() : search.begin_at_value(frame, expression);
    search.follow();
  } catch (const Interrupted&) {
    search.origin.remark = "Interrupted.";
  }
  return std::move(search.origin);
}

}  // namespace vm::debugger
