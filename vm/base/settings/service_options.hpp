#pragma once

#include <string>
#include <vector>

namespace vm {

// One -agentlib, -agentpath, -javaagent or -Xrun.
struct AgentOption {
  std::string library;  // A path, or a name to look for in the JDK and then on the library path.
  bool is_path = false;
  std::string arguments;
};

struct HeapDumpOptions {
  bool dumps_on_out_of_memory = false;
  std::string path;  // A file or a folder. Empty: the working folder.
  int gzip_level = 0;
};

// For agents and the JDK's tools.
struct ServiceOptions {
  std::vector<AgentOption> agents;
  bool has_agents = false;  // In a replay too, which does not load them.
  bool allows_attaching = true;
  bool starts_attach_listener = false;
  bool allows_late_agents = true;
  bool shares_counters = true;  // In the file by which jps finds the process.
  HeapDumpOptions heap_dump;
};

}  // namespace vm
