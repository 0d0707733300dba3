#pragma once

#include <array>
#include <functional>
#include <span>
#include <tuple>

#include "object/handle.hpp"
#include "service/jvmti/environment.hpp"

// How the VM calls an agent.
namespace vm::jvmti {

// The agents that can retransform want ClassFileLoadHook under this number, which no event has.
inline constexpr int retransforming_hook_event = first_event + event_count;

inline bool is_wanted(int event) { return (Registry::get().wanted_events & bit_of(event)) != 0; }
bool is_enabled(const Environment& environment, const Thread& thread, int event);
// In any environment.
EventSet events_of(const Thread& thread);
// After an environment has changed its events, its callbacks or its capabilities. The thread is safe, or there is no
// VM.
void note_changed_events();

inline constexpr size_t most_event_objects = 4;
using EventObjects = std::array<jobject, most_event_objects>;

// Runs `call` as native code, with references to the objects, and gives its result. A recording logs it like a native
// method, and a replay repeats what it did. An exception that was pending stays so. Throws one that `call` leaves.
Handle call_agents(std::span<const Handle> objects, const std::function<jobject(JNIEnv*, const EventObjects&)>& call);

namespace detail {

// `tell` is for each environment that wants the event.
void post_event(int event, std::span<const Handle> objects,
                const std::function<void(Environment&, JNIEnv*, const EventObjects&)>& tell);

}  // namespace detail

// An argument of an event that is an object.
template <typename Reference = jobject>
struct EventObject {
  Handle object;
};
EventObject(Handle)->EventObject<jobject>;
using EventClass = EventObject<jclass>;

// Calls the environments for which `wants` is true, with the current thread's JNIEnv and then the arguments.
template <typename Callback, typename Wants, typename... Arguments>
void post_if(int event, Wants wants, Arguments... arguments) {
  if (!is_wanted(event)) return;
  std::array<Handle, most_event_objects> objects;
  size_t count = 0;
  const auto collect = [&](const auto& argument) {
    if constexpr (requires { argument.object; }) objects.at(count++) = argument.object;
  };
  (collect(arguments), ...);
  static_cast<void>(collect);
  detail::post_event(event, objects, [&](Environment& environment, JNIEnv* jni, const EventObjects& references) {
    size_t next = 0;
    [[maybe_unused]] const auto lower = [&]<typename Argument>(Argument argument) {
      if constexpr (std::is_same_v<Argument, EventClass>) {
        return static_cast<jclass>(references.at(next++));
      } else if constexpr (requires { argument.object; }) {
        return references.at(next++);
      } else {
        return argument;
      }
    };
    const auto callback = environment.callback<Callback>(event);
    // The braces fix the order.
    if (callback != nullptr && wants(environment))
      std::apply(callback, std::tuple{&environment, jni, lower(arguments)...});
  });
}

// The same for all that have enabled the event. Nearly every event begins with the thread, which this adds.
template <typename Callback, typename... Arguments>
void post_in_thread(int event, Arguments... arguments) {
  if (!is_wanted(event)) return;
  const HandleScope scope;
  const auto always = [](const Environment& /*environment*/) { return true; };
  post_if<Callback>(event, always, EventObject{acting_thread()}, arguments...);
}

// For an event whose callback may not use JNI. The thread stays as it is.
template <typename Callback, typename... Arguments>
void post_without_jni(Environment& environment, int event, Arguments... arguments) {
  const auto callback = environment.callback<Callback>(event);
  if (callback != nullptr && (environment.events & bit_of(event)) != 0 && Registry::get().phase == JVMTI_PHASE_LIVE)
    callback(&environment, arguments...);
}

}  // namespace vm::jvmti
