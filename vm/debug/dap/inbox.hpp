#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "debug/dap/request_reader.hpp"
#include "debug/engine/engine.hpp"

namespace vm::debugger::dap {

// The requests that have come and are not yet answered. One that comes while the engine is busy may interrupt it.
class Inbox {
 public:
  // Each yields to what those before it do.
  enum class YieldsTo : uint8_t { nothing, leaving, pause, any_request };

  // While one lives, the engine is interrupted if such a request is waiting.
  class Busy {
   public:
    Busy(Inbox& inbox, YieldsTo yields_to) : inbox_(inbox) { inbox_.set_yielding(yields_to); }
    Busy(const Busy&) = delete;
    ~Busy() { inbox_.set_yielding(YieldsTo::nothing); }

   private:
    Inbox& inbox_;
  };

  explicit Inbox(Engine& engine) : engine_(engine) {}

  // For a thread of its own. It returns at the end of the input.
  void fill_from(RequestReader& reader);
  // Waits for one. Nothing at the end of the input.
  std::optional<Request> take();
  bool is_empty();

 private:
  void set_yielding(YieldsTo yields_to);
  void interrupt_for(const std::optional<Request>& request);

  Engine& engine_;
  std::mutex mutex_;
  std::condition_variable has_come_;
  std::deque<std::optional<Request>> waiting_;
  YieldsTo yields_to_ = YieldsTo::nothing;
};

}  // namespace vm::debugger::dap
