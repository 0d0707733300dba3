#include "service/jvmti/agents.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "base/format.hpp"
#include "base/jdk_files/late_imports.hpp"
#include "base/text/printable.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/invocation.hpp"
#include "object/known_releases.hpp"
#include "runtime/recording.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/events.hpp"
#include "service/jvmti/heap/freed_tags.hpp"
#include "service/jvmti/heap/functions.hpp"
#include "service/jvmti/listeners.hpp"
#include "service/jvmti/requests.hpp"

namespace vm {
namespace {

using AgentEntry = jint (*)(JavaVM*, char*, void*);

std::string path_in_jdk(const AgentOption& agent) {
  return format("{}/lib/lib{}.so", jvmti::Registry::get().run_options().jdk, agent.library);
}

bool is_jdks_own(const AgentOption& agent) {
  std::error_code error;
  return !agent.is_path && std::filesystem::exists(path_in_jdk(agent), error);
}

// The JDK's own agents print from C too, which a recording must hold.
void note_native_code_of(const AgentOption& agent) {
  if (!is_jdks_own(agent)) return ClassLibrary::get().note_foreign_code();
  if (Boundary::exists()) Boundary::get().note_foreign_code();
}

// An agent may write to its options, and keep them.
jint call_agent_entry(void* function, const AgentOption& agent) {
  char* arguments = agent.arguments.empty() ? nullptr : strdup(agent.arguments.c_str());
  return reinterpret_cast<AgentEntry>(function)(java_vm(), arguments, nullptr);
}

// Build tools and IDEs look for the first line on standard output.
[[noreturn]] void fail_to_start(std::string_view what, std::string_view way_out) {
  std::fputs(format("Error occurred during initialization of VM\n{}\n", printable(what)).c_str(), stdout);
  std::fflush(stdout);
  std::fputs(format("vm: an agent could not be started.\n    {}\n", way_out).c_str(), stderr);
  throw Agents::Failure{};
}

// A replay has no environments, and takes the events that they wanted from the recording.
void enter_phase(jvmtiPhase phase) {
  jvmti::Registry::get().phase = phase;
  if (!options().service.has_agents) return;
  jvmti::note_changed_events();
  jvmti::Registry::get().wanted_events = recorded(jvmti::Registry::get().wanted_events.load());
}

constexpr auto every_environment = [](const jvmti::Environment& /*environment*/) { return true; };

}  // namespace

Agents::Agents(Options& chosen, std::function<PropertyFacts()> facts) : property_facts(std::move(facts)) {
  constexpr const char* see_variables = "Correct the option, or remove it, from JAVA_TOOL_OPTIONS too if it is there.";
  registry_.early_options = &chosen;
  for (const AgentOption& agent : std::vector(chosen.service.agents)) {
    void* on_load = nullptr;
    try {
      on_load = dlsym(open(agent), "Agent_OnLoad");
    } catch (const std::runtime_error& error) {
      fail_to_start(error.what(), see_variables);
    }
    if (on_load == nullptr)
      fail_to_start("Could not find Agent_OnLoad function in the agent library: " + agent.library, see_variables);
    if (call_agent_entry(on_load, agent) == JNI_OK) continue;
    fail_to_start(
        format("agent library failed {}: {}", chosen.release >= 21 ? "Agent_OnLoad" : "to init", agent.library),
        chosen.schedule.has_clock && agent.library != "instrument"
            ? "If it debugs, leave out the options that count or record steps, or use `vm debug`."
            : see_variables);
  }
  jvmti::Capabilities taken = 0;
  registry_.for_each([&](const jvmti::Environment& environment) { taken |= environment.capabilities; });
  if ((taken & jvmti::debugging_capabilities) != 0) new jvmti::Observer();
  registry_.phase = JVMTI_PHASE_PRIMORDIAL;
  registry_.early_options = nullptr;
}

void* Agents::open(const AgentOption& agent) {
  const std::string path = agent.is_path        ? agent.library
                           : is_jdks_own(agent) ? path_in_jdk(agent)
                                                : "lib" + agent.library + ".so";
  const char* reason = nullptr;
  void* library = open_native_library(path.c_str(), RTLD_LAZY, reason);
  if (library == nullptr) {
    throw std::runtime_error(format("Could not find agent library {} {}, with error: {}", agent.library,
                                    agent.is_path ? "in absolute path" : "on the library path", reason));
  }
  const std::lock_guard lock(registry_.mutex);
  if (std::ranges::count(libraries_, library) == 0) libraries_.push_back(library);
  return library;
}

std::vector<void*> Agents::libraries() {
  const std::lock_guard lock(registry_.mutex);
  return libraries_;
}

void Agents::connect(VmEvents& events) {
  std::ranges::for_each(options().service.agents, note_native_code_of);
  jvmti::prepare_tags();
  jvmti::listen_for_agents(events);
  if (jvmti::Observer::exists()) jvmti::Observer::get().listen_to(events);
  events.vm_shuts_down.listen([] { get().end(); });
}

void Agents::begin_start_phase() {
  enter_phase(JVMTI_PHASE_START);
  jvmti::post_if<jvmtiEventVMStart>(JVMTI_EVENT_VM_START, every_environment);
}

void Agents::begin_live_phase() {
  enter_phase(JVMTI_PHASE_LIVE);
  jvmti::post_in_thread<jvmtiEventVMInit>(JVMTI_EVENT_VM_INIT);
  vm_events().java_thread_runs.post();
}

void Agents::end() {
  static std::atomic<bool> has_ended = false;
  if (has_ended.exchange(true)) return;
  {
    const SafeRegion safe;
    jvmti::send_freed_tags();
  }
  jvmti::post_if<jvmtiEventVMDeath>(JVMTI_EVENT_VM_DEATH, every_environment);
  registry_.phase = JVMTI_PHASE_DEAD;
  registry_.wanted_events = 0;
  for (void* library : libraries()) {
    void* on_unload = dlsym(library, "Agent_OnUnload");
    if (on_unload == nullptr) continue;
    const SafeRegion safe;
    reinterpret_cast<void (*)(JavaVM*)>(on_unload)(java_vm());
  }
}

void* Agents::find_late_entry(const AgentOption& agent) {
  if (!options().service.allows_late_agents)
    throw std::runtime_error(
        "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.");
  note_native_code_of(agent);
  void* on_attach = dlsym(open(agent), "Agent_OnAttach");
  if (on_attach == nullptr) throw std::runtime_error("Agent_OnAttach is not available in " + agent.library);
  return on_attach;
}

// A replay loads no library.
int Agents::load_late(const AgentOption& agent, std::string& message) {
  void* on_attach = nullptr;
  const std::string failure = recorded_text([&]() -> std::string {
    try {
      on_attach = find_late_entry(agent);
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  });
  if (!failure.empty()) throw std::runtime_error(failure);
  has_late_agents_ = true;
  jint status = JNI_ERR;
  in_vm([&] {
    jvmti::call_agents({}, [&](JNIEnv* jni, const jvmti::EventObjects& /*none*/) -> jobject {
      status = call_agent_entry(on_attach, agent);
      if (jthrowable thrown = jni->ExceptionOccurred()) {
        jni->ExceptionClear();
        message = in_vm([&] { return describe_exception(handle_of(thrown)); });
      }
      return nullptr;
    });
  });
  message = recorded_text([&] { return message; });
  return recorded(status);
}

jint Agents::new_environment(void** environment, jint version) {
  const jint major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
  const jint minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
  const bool is_known = major == 1 ? minor <= 2 : major >= 9 && major <= registry_.run_options().release;
  if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) != JVMTI_VERSION_INTERFACE_JVMTI || !is_known) return JNI_EVERSION;
  if (registry_.phase != JVMTI_PHASE_ONLOAD &&
      (registry_.phase != JVMTI_PHASE_LIVE || Thread::current_or_null() == nullptr))
    return JNI_EDETACHED;
  *environment = static_cast<jvmtiEnv*>(&registry_.add_environment());
  return JNI_OK;
}

void* Agents::find_native(const char* symbol) {
  if (!options().service.has_agents && !has_late_agents_) return nullptr;
  // A replay has no libraries, and calls no function that this gives.
  return recorded_result([&]() -> void* {
    for (void* library : libraries()) {
      if (void* function = dlsym(library, symbol)) return function;
    }
    return nullptr;
  });
}

void Agents::set_native_prefixes(std::vector<std::string> prefixes) {
  const std::lock_guard lock(registry_.mutex);
  native_prefixes_ = std::move(prefixes);
}

std::vector<std::string> Agents::native_prefixes() {
  const std::lock_guard lock(registry_.mutex);
  return native_prefixes_;
}

jobject Agents::serve(JNIEnv* /*env*/, jint request, jobject first, jobject second) {
  return serve_request(static_cast<jvmti::Request>(request), first, second);
}

}  // namespace vm
