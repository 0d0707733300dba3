#include "debug/engine/runner.hpp"

#include <poll.h>

#include "debug/bad_command.hpp"
#include "debug/protocol/orders_json.hpp"

namespace vm::debugger {

Message Runner::receive() {
  std::optional<Message> message = channel_.receive();
  if (!message) throw RunnerIsLost();
  return *std::move(message);
}

void Runner::start(const Quest& quest) { channel_.send(Message::of(quest)); }

std::optional<Arrival> Runner::await(const std::function<bool()>& is_interrupted, const Listener& listener) {
  constexpr int milliseconds_a_wait = 10;
  constexpr int waits_until_blocked = 20;
  for (int waits = 0;;) {
    if (waits != 0 || (is_interrupted && is_interrupted())) waits++;
    if (waits == 1) channel_.send(Message::of(Interrupt()));
    if (waits == waits_until_blocked && listener) channel_.send(Message::of(AskProgress()));
    pollfd wanted{channel_.descriptor(), POLLIN, 0};
    if (poll(&wanted, 1, milliseconds_a_wait) <= 0) continue;
    const Message message = receive();
    if (message.is<Arrival>()) {
      auto arrival = message.as<Arrival>();
      position_ = arrival.position;
      return arrival;
    }
    const auto progress = message.as<Progress>();
    listener(progress);
    if (progress.is_answer) return {};
  }
}

Json Runner::exchange(const Message& question) {
  channel_.send(question);
  Message answer = receive();
  if (answer.is<Refusal>()) throw BadCommand(answer.as<Refusal>().reason);
  return std::move(answer.body);
}

}  // namespace vm::debugger
