#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/settings/options.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "jdk/system/vm_properties.hpp"
#include "runtime/vm_events.hpp"
#include "service/jvmti/environment.hpp"

namespace vm {

// The agents' libraries, and the phases through which the VM takes them. It is made before the VM's other parts, since
// an agent may change the options.
class Agents final : public ToolInterface {
 public:
  // An agent could not be started, and the user has been told.
  struct Failure {};

  // Runs each Agent_OnLoad. Throws Failure.
  Agents(Options& chosen, std::function<PropertyFacts()> facts);
  static Agents& get() { return static_cast<Agents&>(ToolInterface::get()); }

  // Once the other parts are there.
  static void connect(VmEvents& events);
  // On the main thread: once the modules are there, and once the library has booted.
  static void begin_start_phase();
  static void begin_live_phase();
  // On the thread that ends the VM, running.
  void end();

  int load_late(const AgentOption& agent, std::string& message);
  void set_native_prefixes(std::vector<std::string> prefixes);

  jint new_environment(void** environment, jint version) override;
  void* find_native(const char* symbol) override;
  std::vector<std::string> native_prefixes() override;
  jobject serve(JNIEnv* env, jint request, jobject first, jobject second) override;

  const std::function<PropertyFacts()> property_facts;

 private:
  void* open(const AgentOption& agent);
  void* find_late_entry(const AgentOption& agent);
  std::vector<void*> libraries();

  jvmti::Registry registry_;
  std::atomic<bool> has_late_agents_ = false;
  // The registry's mutex guards these two.
  std::vector<void*> libraries_;
  std::vector<std::string> native_prefixes_;
};

// On an attached thread. Returns what Agent_OnAttach has, and describes any exception that it has left in `message`.
// Throws std::runtime_error if the library cannot be loaded, or if the options forbid that.
inline int load_agent_late(const AgentOption& agent, std::string& message) {
  return Agents::get().load_late(agent, message);
}

}  // namespace vm
