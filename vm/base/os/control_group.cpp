#include "base/os/control_group.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/text/word_splitting.hpp"

namespace vm {
namespace {

struct GroupMount {
  std::string top_group;
  std::string folder;
  bool is_unified;
  std::string options;  // For version 1, they name the controllers.
};

// The kernel writes a space or a backslash in a path as a backslash and three octal digits.
std::string unescaped_mount_path(std::string path) {
  for (size_t at = 0; (at = path.find('\\', at)) != std::string::npos; at++) {
    path.replace(at, 4, 1, static_cast<char>(std::strtol(path.substr(at + 1, 3).c_str(), nullptr, 8)));
  }
  return path;
}

// A line is: id, parent, device, root, mount point, options, any tags, "-", type, source, more options.
std::vector<GroupMount> group_mounts(const std::string& root) {
  std::vector<GroupMount> mounts;
  std::ifstream file(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.find(" - cgroup") == std::string::npos) continue;
    const std::vector<std::string> fields = split_at(line, ' ');
    if (fields.size() < 10) continue;
    mounts.push_back({unescaped_mount_path(fields[3]), root + unescaped_mount_path(fields[4]),
                      line.find(" - cgroup2 ") != std::string::npos, fields.back()});
  }
  return mounts;
}

bool names_controller(const std::string& list, const std::string& controller) {
  return (',' + list + ',').find(',' + controller + ',') != std::string::npos;
}

// An empty `controller` stands for version 2. A container has its own group mounted as the top, but may be told a path
// that is not under that.
std::vector<std::string> folders_of_group(const std::vector<GroupMount>& mounts, const std::string& controller,
                                          const std::string& group) {
  std::vector<std::string> folders;
  for (const GroupMount& mount : mounts) {
    if (mount.is_unified ? !controller.empty() : !names_controller(mount.options, controller)) continue;
    if (folders.empty()) folders = {mount.folder};
    const std::string top = mount.top_group == "/" ? "" : mount.top_group;
    if (!(group + '/').starts_with(top + '/') || group.starts_with("/..")) continue;
    folders.clear();
    for (std::string rest = group.substr(top.size()); rest.size() > 1; rest.erase(rest.rfind('/'))) {
      folders.push_back(mount.folder + rest);
    }
    folders.push_back(mount.folder);
    break;
  }
  return folders;
}

// "max" and -1 mean that there is no limit.
template <typename Number>
void lower_limit(std::optional<Number>& limit, int64_t found) {
  if (found > 0) limit = std::min<Number>(limit.value_or(found), found);
}

int64_t number_in_file(const std::string& path) {
  int64_t number = 0;
  std::ifstream(path) >> number;
  return number;
}

int64_t whole_processors(int64_t quota, int64_t period) {
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

}  // namespace

ControlGroup::ControlGroup(const std::string& root) {
  const std::vector<GroupMount> mounts = group_mounts(root);
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (controllers.empty()) unified_ = folders_of_group(mounts, "", group);
    if (names_controller(controllers, "memory")) legacy_memory_ = folders_of_group(mounts, "memory", group);
    if (names_controller(controllers, "cpu")) legacy_processors_ = folders_of_group(mounts, "cpu", group);
  }
}

std::optional<size_t> ControlGroup::memory_limit() const {
  std::optional<size_t> limit;
  for (const std::string& folder : unified_) lower_limit(limit, number_in_file(folder + "/memory.max"));
  for (const std::string& folder : legacy_memory_)
    lower_limit(limit, number_in_file(folder + "/memory.limit_in_bytes"));
  if (legacy_memory_.size() == 1) {
    // The groups above are not mounted, but this file counts them.
    std::ifstream statistics(legacy_memory_.front() + "/memory.stat");
    std::string name;
    for (int64_t value = 0; statistics >> name >> value;) {
      if (name == "hierarchical_memory_limit") lower_limit(limit, value);
    }
  }
  return limit;
}

std::optional<int64_t> ControlGroup::processor_limit() const {
  std::optional<int64_t> limit;
  for (const std::string& folder : unified_) {
    int64_t quota = 0;
    int64_t period = 0;
    std::ifstream(folder + "/cpu.max") >> quota >> period;
    lower_limit(limit, whole_processors(quota, period));
  }
  for (const std::string& folder : legacy_processors_) {
    lower_limit(limit, whole_processors(number_in_file(folder + "/cpu.cfs_quota_us"),
                                        number_in_file(folder + "/cpu.cfs_period_us")));
  }
  return limit;
}

}  // namespace vm
