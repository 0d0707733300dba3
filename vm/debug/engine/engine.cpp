#include "debug/engine/engine.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/text_lines.hpp"
#include "debug/bad_command.hpp"
#include "debug/engine/mover.hpp"
#include "debug/engine/origin_search.hpp"
#include "debug/protocol/orders_json.hpp"

namespace vm::debugger {

Engine::Engine(const Options& run, Timeline& timeline)
    : run_options(run),
      catalog(run, {[this] { return ask(AskClasses()); },
                    [this](const std::vector<std::string>& names) { return ask(AskClassFiles{names}); }}),
      sources(run),
      timeline_(timeline),
      mover_(std::make_unique<Mover>(*this, timeline)) {}

Engine::~Engine() = default;

template <typename Work>
auto Engine::with_followers(Work work) {
  std::string cause;
  try {
    return work();
  } catch (const RunnerIsLost&) {
    for (const std::string& line : split_lines(timeline_.recover())) cause += "\n    " + printable(line);
  } catch (const BadCommand&) {
    throw;
  } catch (const std::runtime_error& error) {
    cause = format("\n    {}", error.what());
  }
  stop_ = mover_->stop_here(Stop::Cause::arrived);
  throw BadCommand("the replay that goes back has ended." +
                   (cause.empty() ? " It may have been killed for its memory." : cause));
}

template <typename Work>
const Stop& Engine::arrive(Work work) {
  return stop_ = with_followers([&] {
           try {
             return work();
           } catch (const Interrupted&) {
             return mover_->stop_here(Stop::Cause::interrupted);
           }
         });
}

const Stop& Engine::start() {
  try {
    return arrive([&] { return mover_->start(); });
  } catch (const BadCommand& error) {
    stop_.complaint = error.what();
    return stop_;
  }
}

const Stop& Engine::move(const Move& move) {
  return arrive([&] { return mover_->move(move); });
}

const Stop& Engine::go_to_step(uint64_t step) {
  return arrive([&] { return mover_->go_to(Destination::of_step(step)); });
}

const Stop& Engine::go_to_tick(uint64_t tick) {
  return arrive([&] { return mover_->go_to({{std::max<uint64_t>(tick, 1)}}); });
}

void Engine::interrupt() { timeline_.past.is_interrupted = true; }

void Engine::withdraw_interrupt() { timeline_.past.is_interrupted = false; }

Json Engine::exchange(const Message& question) {
  return with_followers([&] { return timeline_.runner().exchange(question); });
}

Breakpoint& Engine::add_breakpoint(const std::string& place, const std::string& condition) {
  return breakpoints.add({.text = place, .condition = condition, .checked = catalog.check(place), .watched = {}});
}

Breakpoint& Engine::add_breakpoint(const MethodName& method, uint32_t bci, const std::string& condition) {
  CheckedPlace checked;
  checked.place = Catalog::place_at(method, bci);
  return breakpoints.add({.text = format("{}.{}@{}", method.holder, method.name, bci),
                          .condition = condition,
                          .checked = checked,
                          .watched = {}});
}

Breakpoint& Engine::add_watch(const Location& location, const std::string& text, const std::string& condition) {
  return breakpoints.add({.text = text, .condition = condition, .checked = {}, .watched = location});
}

Location Engine::locate(FrameId frame, const std::string& expression) {
  const std::optional<Location> location = ask(AskLead{frame, expression}).location;
  if (location && location->kind != Location::Kind::operand) return *location;
  throw BadCommand(
      format("{} is not a field, a static, an element or a local, so it cannot be watched.", printable(expression)));
}

Origin Engine::origin(FrameId frame, const std::string& expression) {
  return with_followers([&] { return find_origin(timeline_, frame, expression); });
}

int Engine::natural_status() const {
  if (const std::optional<RunEnd>& end = timeline_.end()) return end->status;
  return mover_->has_first_thread_died() ? 1 : 0;
}

void Engine::quit(int status) { timeline_.quit(status); }

}  // namespace vm::debugger
