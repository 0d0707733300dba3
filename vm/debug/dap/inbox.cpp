#include "debug/dap/inbox.hpp"

namespace vm::debugger::dap {

void Inbox::fill_from(RequestReader& reader) {
  for (bool has_ended = false; !has_ended;) {
    std::optional<Request> request = reader.next();
    has_ended = !request;
    const std::lock_guard lock(mutex_);
    interrupt_for(request);
    waiting_.push_back(std::move(request));
    has_come_.notify_one();
  }
}

std::optional<Request> Inbox::take() {
  std::unique_lock lock(mutex_);
  has_come_.wait(lock, [&] { return !waiting_.empty(); });
  std::optional<Request> request = std::move(waiting_.front());
  waiting_.pop_front();
  return request;
}

bool Inbox::is_empty() {
  const std::lock_guard lock(mutex_);
  return waiting_.empty();
}

void Inbox::set_yielding(YieldsTo yields_to) {
  const std::lock_guard lock(mutex_);
  yields_to_ = yields_to;
  engine_.withdraw_interrupt();
  for (const std::optional<Request>& request : waiting_) interrupt_for(request);
}

void Inbox::interrupt_for(const std::optional<Request>& request) {
  const bool leaves = !request || request->is("disconnect") || request->is("terminate");
  const YieldsTo needed = leaves ? YieldsTo::leaving : request->is("pause") ? YieldsTo::pause : YieldsTo::any_request;
  if (yields_to_ >= needed) engine_.interrupt();
}

}  // namespace vm::debugger::dap
