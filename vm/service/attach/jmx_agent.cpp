#include "service/attach/jmx_agent.hpp"

#include "base/settings/jmx_options.hpp"
#include "jdk/system/halt.hpp"
#include "object/known.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

// clang-format off
constinit KnownClass modules_class{"jdk/internal/module/Modules"};
constinit KnownMethod modules_load{modules_class, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;"};
constinit KnownClass jmx_agent_class{"jdk/internal/agent/Agent"};
constinit KnownMethod jmx_start{jmx_agent_class, "startAgent", "()V"};
constinit KnownMethod jmx_start_remote{jmx_agent_class, "startRemoteManagementAgent", "(Ljava/lang/String;)V"};
constinit KnownMethod jmx_start_local{jmx_agent_class, "startLocalManagementAgent", "()V"};
constinit KnownMethod jmx_stop_remote{jmx_agent_class, "stopRemoteManagementAgent", "()V"};
constinit KnownMethod jmx_status{jmx_agent_class, "getManagementAgentStatus", "()Ljava/lang/String;"};
// clang-format on

// The boot may have left the agent's module out.
Value call_jmx_agent(const KnownMethod& method, std::initializer_list<Value> arguments = {}) {
  call_java(modules_load, {new_string(jmx_agent_module)});
  return call_java(method, arguments);
}

}  // namespace

void start_jmx_agent_if_wanted() {
  if (!has_property({jmx_property_prefix}) || !adds_jmx_agent_module(options())) return;
  try {
    call_java(jmx_start);
  } catch (const JavaException&) {
    take_pending_exception();
    halt_vm(1);
  }
}

void start_remote_jmx_agent(const std::string& settings) { call_jmx_agent(jmx_start_remote, {new_string(settings)}); }

void start_local_jmx_agent() { call_jmx_agent(jmx_start_local); }

void stop_remote_jmx_agent() { call_jmx_agent(jmx_stop_remote); }

std::string jmx_agent_status() { return string_text(require_non_null(call_jmx_agent(jmx_status).handle())) + '\n'; }

}  // namespace vm
