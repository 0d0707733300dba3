#pragma once

#include <functional>
#include <optional>

#include "debug/protocol/channel.hpp"
#include "debug/protocol/quest.hpp"

namespace vm::debugger {

// Thrown when a process that runs the program has gone.
struct RunnerIsLost {};
// Thrown when the user has interrupted a search.
struct Interrupted {};

// The engine's end of a process that runs the program. A follower ends when this is destroyed.
class Runner {
 public:
  using Listener = std::function<void(const Progress&)>;

  explicit Runner(Channel channel) : channel_(std::move(channel)) {}

  void start(const Quest& quest);
  // Nothing if it was interrupted and takes no steps, which only the leader does. Then it is still under way.
  std::optional<Arrival> await(const std::function<bool()>& is_interrupted = {}, const Listener& listener = {});
  // For a run that is stopped. Throws BadCommand for a Refusal.
  Json exchange(const Message& question);
  template <typename Question>
  typename Question::Answer ask(const Question& question) {
    return exchange(Message::of(question)).template get<typename Question::Answer>();
  }

  const Position& position() const { return position_; }
  const Channel& channel() const { return channel_; }

 private:
  Message receive();

  Channel channel_;
  Position position_;
};

}  // namespace vm::debugger
