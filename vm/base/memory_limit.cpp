#include "base/memory_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/memory.hpp"

namespace vm {
namespace {

// A container may see its own group as the top one, whatever its path, so a level that is missing is passed over.
size_t lowest_limit(size_t memory, const std::string& mount, std::string group, const char* file) {
  for (;; group.erase(group.rfind('/'))) {
    if (size_t limit = 0; std::ifstream(mount + group + '/' + file) >> limit) memory = std::min(memory, limit);
    if (!group.starts_with('/')) return memory;
  }
}

}  // namespace

size_t available_memory(const std::string& root) {
  size_t memory = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  std::string unified;
  std::string legacy;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (controllers.empty()) unified = group;
    if ((',' + controllers + ',').find(",memory,") != std::string::npos) legacy = group;
  }
  memory = lowest_limit(memory, root + "/sys/fs/cgroup", unified, "memory.max");
  return lowest_limit(memory, root + "/sys/fs/cgroup/memory", legacy, "memory.limit_in_bytes");
}

}  // namespace vm
