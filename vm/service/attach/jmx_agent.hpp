#pragma once

#include <string>

// The JDK's own JMX agent. All but the first throw JavaException.
namespace vm {

// As the command line asks. If the agent fails, it says why, and the process ends with status 1.
void start_jmx_agent_if_wanted();

// `settings` is a list of properties, NAME=VALUE, with commas between them.
void start_remote_jmx_agent(const std::string& settings);
void start_local_jmx_agent();
void stop_remote_jmx_agent();
std::string jmx_agent_status();

}  // namespace vm
