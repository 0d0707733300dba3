#pragma once

#include <atomic>
#include <functional>

#include "interp/frame_observer.hpp"
#include "runtime/vm_events.hpp"
#include "service/jvmti/debugging/stops.hpp"

namespace vm::jvmti {

struct Orders;

// A thread in which one of these is enabled is observed.
inline constexpr EventSet events_of_each_step =
    bit_of(JVMTI_EVENT_SINGLE_STEP) | bit_of(JVMTI_EVENT_METHOD_ENTRY) | bit_of(JVMTI_EVENT_METHOD_EXIT);

// Decides which instructions are wired and which threads are observed, and posts the events that concern frames.
class Observer final : public FrameObserver {
 public:
  static Observer& get() { return static_cast<Observer&>(FrameObserver::get()); }

  void listen_to(VmEvents& events);

  // These four are for a running thread, and stop the world.
  void follow_events();
  void follow_orders(Orders& orders);
  void change_stops(const std::function<MethodSet(Stops&)>& change);
  void drop_stops_without_capability() { change_stops(&Stops::remove_those_without_capability); }

  bool has_stops(const Method& method) const override { return stops_.has_any_in(method); }
  bool is_wired(const Method& method, Instruction instruction) const override;
  bool sees_throws() const override { return sees_throws_; }
  bool wants_unwinding(Thread& thread) override;

  // frame_events.cpp
  bool holds_top_frame(const Method& method) override;
  bool note_call() override;
  Slot call_native(Method& method, const std::function<Slot()>& call) override;
  Slot note_native_exit(Method& method, Slot slot) override;
  void step() override;
  void note_throw() override;
  void note_catch(Handle exception) override;
  void note_unwinding() override;

 private:
  // What is wired besides the stops. It rises at once. It falls only after many steps that nobody wanted, since a
  // debugger turns stepping off and on for each call that it steps over.
  enum class Wiring : uint8_t { stops, returns, all };

  Wiring update_thread(Thread& thread);
  void update_threads(bool may_lower_wiring);
  void note_idle_step();
  void report_access(const Field& field, Handle object, const Value* written);
  void report_access_at(Method& method, Instruction instruction);

  Stops stops_;
  Wiring wiring_ = Wiring::stops;
  bool sees_throws_ = false;  // For good, once an agent has wanted one.
  std::atomic<uint32_t> idle_steps_ = 0;
};

}  // namespace vm::jvmti
