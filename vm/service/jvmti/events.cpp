#include "service/jvmti/events.hpp"

#include <utility>

#include "jdk/binding/boundary.hpp"
#include "jdk/entry.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/heap/freed_tags.hpp"
#include "service/jvmti/requests.hpp"
#include "service/jvmti/table.hpp"
#include "service/jvmti/thread_settings.hpp"

namespace vm::jvmti {
namespace {

struct EventRow {
  int event;
  Capability needed = Capability::none;
  bool is_for_threads = true;  // It can be enabled for one.
  bool needs_live_phase = true;
};

// clang-format off
constexpr EventRow event_rows[] = {
    {JVMTI_EVENT_VM_INIT,                   Capability::none,                            false},
    {JVMTI_EVENT_VM_DEATH,                  Capability::none,                            false},
    {JVMTI_EVENT_THREAD_START,              Capability::none,                            false, false},
    {JVMTI_EVENT_THREAD_END,                Capability::none,                            true,  false},
    {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,      Capability::none,                            true,  false},
    {JVMTI_EVENT_CLASS_LOAD,                Capability::none,                            true,  false},
    {JVMTI_EVENT_CLASS_PREPARE,             Capability::none,                            true,  false},
    {JVMTI_EVENT_VM_START,                  Capability::none,                            false, false},
    {JVMTI_EVENT_EXCEPTION,                 Capability::exception_events},
    {JVMTI_EVENT_EXCEPTION_CATCH,           Capability::exception_events},
    {JVMTI_EVENT_SINGLE_STEP,               Capability::single_step_events},
    {JVMTI_EVENT_FRAME_POP,                 Capability::frame_pop_events},
    {JVMTI_EVENT_BREAKPOINT,                Capability::breakpoint_events},
    {JVMTI_EVENT_FIELD_ACCESS,              Capability::field_access_events},
    {JVMTI_EVENT_FIELD_MODIFICATION,        Capability::field_modification_events},
    {JVMTI_EVENT_METHOD_ENTRY,              Capability::method_entry_events},
    {JVMTI_EVENT_METHOD_EXIT,               Capability::method_exit_events},
    {JVMTI_EVENT_NATIVE_METHOD_BIND,        Capability::native_method_bind_events,       true,  false},
    {JVMTI_EVENT_COMPILED_METHOD_LOAD,      Capability::compiled_method_load_events,     false},
    {JVMTI_EVENT_COMPILED_METHOD_UNLOAD,    Capability::compiled_method_load_events,     false},
    {JVMTI_EVENT_DYNAMIC_CODE_GENERATED,    Capability::none,                            false},
    {JVMTI_EVENT_DATA_DUMP_REQUEST,         Capability::none,                            false},
    {JVMTI_EVENT_MONITOR_WAIT,              Capability::monitor_events},
    {JVMTI_EVENT_MONITOR_WAITED,            Capability::monitor_events},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTER,   Capability::monitor_events},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, Capability::monitor_events},
    {JVMTI_EVENT_RESOURCE_EXHAUSTED},
    {JVMTI_EVENT_GARBAGE_COLLECTION_START,  Capability::garbage_collection_events},
    {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, Capability::garbage_collection_events},
    {JVMTI_EVENT_OBJECT_FREE,               Capability::object_free_events},
    {JVMTI_EVENT_VM_OBJECT_ALLOC,           Capability::vm_object_alloc_events},
    {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC,      Capability::sampled_object_alloc_events},
    {virtual_thread_start_event,            Capability::support_virtual_threads,         false},
    {virtual_thread_end_event,              Capability::support_virtual_threads},
};
// clang-format on

const EventRow* row_of_event(int event) {
  const auto* row = std::ranges::find(event_rows, event, &EventRow::event);
  return row != std::end(event_rows) ? row : nullptr;
}

// Of those that are enabled, the ones that it has a callback and the capability for, in this phase.
EventSet deliverable(const Environment& environment, EventSet enabled) {
  const jvmtiPhase phase = Registry::get().phase;
  if (enabled == 0 || (phase != JVMTI_PHASE_START && phase != JVMTI_PHASE_LIVE)) return 0;
  EventSet events = 0;
  for (const EventRow& row : event_rows) {
    if ((enabled & bit_of(row.event)) != 0 && environment.callback<void*>(row.event) != nullptr &&
        environment.has(row.needed) && (phase == JVMTI_PHASE_LIVE || !row.needs_live_phase)) {
      events |= bit_of(row.event);
    }
  }
  const EventSet hook = bit_of(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
  const bool retransforms = (events & hook) != 0 && environment.has(Capability::retransform_classes);
  return retransforms ? (events & ~hook) | bit_of(retransforming_hook_event) : events;
}

EventSet events_in(const Environment& environment, const Thread& thread) {
  EventSet enabled = environment.events;
  if (const auto* settings = ThreadSettings::find(thread)) {
    const std::lock_guard lock(Registry::get().mutex);
    const auto own = settings->by_environment.find(&environment);
    if (own != settings->by_environment.end()) enabled |= own->second.events;
  }
  return deliverable(environment, enabled);
}

EventSet events_of_single_threads() {
  EventSet events = 0;
  const std::lock_guard lock(Registry::get().mutex);
  for (const ThreadSettings* settings : Registry::get().with_own_events) {
    for (const auto& [environment, own] : settings->by_environment)
      events |= environment->is_valid ? deliverable(*environment, own.events) : 0;
  }
  return events;
}

// What a recording names as the native method that was called.
Method& event_stand_in() {
  static const MethodInfo info{{AccessFlags::static_ | AccessFlags::native},
                               "<agent>"_symbol,
                               "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)[B"_symbol,
                               {},
                               {}};
  static auto* const method = new Method(known::Object, info);
  return *method;
}

void set_event_callbacks(Environment& environment, const jvmtiEventCallbacks* callbacks, jint size) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const size_t given = callbacks != nullptr ? size / sizeof(void*) : 0;
  for (size_t i = 0; i < environment.callbacks.size(); i++)
    environment.callbacks.at(i) = i < given ? reinterpret_cast<void* const*>(callbacks)[i] : nullptr;
  note_changed_events();
}

void enable_in_thread(Environment& environment, bool is_enabled, jint event, ThreadObject thread) {
  const bool is_alive = ThreadSettings::with(thread.object, [&](ThreadSettings& settings) {
    const std::lock_guard lock(Registry::get().mutex);
    const EventSet events = settings.by_environment[&environment].events;
    settings.set_events(environment, is_enabled ? events | bit_of(event) : events & ~bit_of(event));
  });
  require(is_alive, JVMTI_ERROR_THREAD_NOT_ALIVE);
}

void enable_event(Environment& environment, jvmtiEventMode mode, jint event, jthread thread) {
  const EventRow* row = row_of_event(event);
  require(row != nullptr, JVMTI_ERROR_INVALID_EVENT_TYPE);
  require(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(thread == nullptr || row->is_for_threads, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(mode == JVMTI_DISABLE || environment.has(row->needed), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  if (event == JVMTI_EVENT_OBJECT_FREE && mode == JVMTI_DISABLE) send_freed_tags();
  if (thread != nullptr) {
    const jvmtiError error = entry<enable_in_thread, when_live>(&environment, mode == JVMTI_ENABLE, event, thread);
    require(error == JVMTI_ERROR_NONE, error);
  } else if (mode == JVMTI_ENABLE) {
    environment.events |= bit_of(event);
  } else {
    environment.events &= ~bit_of(event);
  }
  note_changed_events();
}

// NOLINTNEXTLINE(cert-dcl50-cpp)
jvmtiError JNICALL set_event_mode(jvmtiEnv* environment, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...) {
  return entry<enable_event, on_load_or_live>(environment, mode, static_cast<jint>(event), thread);
}

// The generated code has no events, so there are none to send again.
void generate_events(Environment& environment, jvmtiEvent event) {
  require(event == JVMTI_EVENT_COMPILED_METHOD_LOAD || event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(environment.has(row_of_event(event)->needed), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
}

}  // namespace

bool is_enabled(const Environment& environment, const Thread& thread, int event) {
  return (events_in(environment, thread) & bit_of(event)) != 0;
}

EventSet events_of(const Thread& thread) {
  EventSet events = 0;
  Registry::get().for_each([&](const Environment& environment) { events |= events_in(environment, thread); });
  return events;
}

void note_changed_events() {
  if (Registry::get().early_options != nullptr) return;
  static std::atomic<uint64_t> changes = 0;
  // Of two threads that race, the one that is last to publish may have been first to look.
  for (uint64_t seen = ++changes, published = 0; published != seen; published = std::exchange(seen, changes.load())) {
    EventSet wanted = 0;
    Registry::get().for_each([&](const Environment& each) { wanted |= deliverable(each, each.events); });
    publish_wanted_events(wanted | events_of_single_threads());
  }
  if (Observer::exists() && Thread::current_or_null() != nullptr) in_vm([] { Observer::get().follow_events(); });
}

Handle call_agents(std::span<const Handle> objects, const std::function<jobject(JNIEnv*, const EventObjects&)>& call) {
  Thread& thread = Thread::current();
  const Handle earlier(std::exchange(thread.pending_exception, Ref::null));
  // They are laid out as a native's arguments are, which is how a recording names them.
  auto* slots = reinterpret_cast<Slot*>(thread.handles.top());
  EventObjects references{};
  for (size_t i = 0; i < most_event_objects; i++) {
    const Ref* cell = thread.handles.push(i < objects.size() ? objects[i].ref() : Ref::null);
    thread.handles.push(Ref::null);
    if (*cell != Ref::null) references.at(i) = jobject_at(cell);
  }
  const auto run = [&] {
    const NativeCall native(thread);
    return to_slot(call(native.env(), references));
  };
  const bool is_logged = Boundary::exists() && !Boundary::get().is_outside();
  const Slot result = is_logged ? Boundary::get().call(slots, event_stand_in(), run) : run();
  if (thread.pending_exception != Ref::null) throw JavaException();
  thread.pending_exception = earlier.ref();
  return handle_of(from_slot<jobject>(result));
}

void detail::post_event(int event, std::span<const Handle> objects,
                        const std::function<void(Environment&, JNIEnv*, const EventObjects&)>& tell) {
  const Thread& thread = Thread::current();
  if (thread.object == Ref::null) return;
  const HandleScope scope;
  call_agents(objects, [&](JNIEnv* jni, const EventObjects& references) -> jobject {
    Registry::get().for_each([&](Environment& environment) {
      if (!is_enabled(environment, thread, event)) return;
      tell(environment, jni, references);
      jni->ExceptionClear();
    });
    return nullptr;
  });
}

void add_event_functions(FunctionTable& table) {
  table.SetEventCallbacks = entry<set_event_callbacks, on_load_or_live>;
  table.SetEventNotificationMode = set_event_mode;
  table.GenerateEvents = entry<generate_events, when_live>;
}

}  // namespace vm::jvmti
