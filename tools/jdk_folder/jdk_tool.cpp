// The program that each tool in a JDK folder's bin/ is a copy of. It starts the JDK's tool of that name on this VM. It
// is no script, because a shell would change the environment, and no link, so that it can still speak when the VM or
// the JDK has gone.
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "base/jdk_files/jdk_folder_layout.hpp"
#include "base/text/printable.hpp"

namespace {

namespace layout = vm::jdk_folder;

std::string target_of_link(const std::string& link) {
  std::string target(PATH_MAX, '\0');
  const ssize_t size = readlink(link.c_str(), target.data(), target.size());
  target.resize(size > 0 ? size : 0);
  return target;
}

// The folder may have been made again since this process started.
std::string own_path() {
  constexpr std::string_view deleted = " (deleted)";
  std::string path = target_of_link("/proc/self/exe");
  if (path.ends_with(deleted)) path.resize(path.size() - deleted.size());
  return path;
}

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

bool is_there(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

int refuse(const std::string& folder, const std::string& cause, const char* options = "") {
  const std::string shown = vm::printable(folder);
  std::fprintf(stderr, "vm: %s %s, but %s.\n    Make it again: vm jdk %s%s\n", shown.c_str(), layout::maker_mark,
               vm::printable(cause).c_str(), options, shown.c_str());
  return 1;
}

}  // namespace

int main(int count, char** given) {
  const std::string self = own_path();
  const std::string folder = parent_of(parent_of(self));
  const std::string tool = self.substr(self.rfind('/') + 1);
  const std::string jdk = target_of_link(folder + '/' + layout::jdk_link);
  if (jdk.empty()) {
    std::fprintf(stderr,
                 "vm: %s runs only in the bin/ of a JDK folder, and needs /proc.\n    `vm jdk DIR` makes one.\n",
                 vm::printable(count > 0 ? given[0] : self).c_str());
    return 1;
  }
  if (!is_there(jdk + "/lib/modules")) return refuse(folder, "its JDK is no longer at " + jdk, "--jdk=DIR ");
  if (const std::string library = folder + '/' + layout::vm_link; !is_there(library)) {
    return refuse(folder, "its VM is no longer at " + target_of_link(library));
  }

  std::vector<char*> words(given, given + count);
  // The other tools take the VM's options from anywhere, and the last choice of a VM counts.
  std::string choice = "-J-XXaltjvm=" + folder + '/' + layout::vm_folder;
  if (tool != "java") words.push_back(choice.data());
  words.push_back(nullptr);
  const std::string program = tool == "java" ? folder + '/' + layout::stock_java : jdk + "/bin/" + tool;
  execv(program.c_str(), words.data());
  return refuse(folder, program + " cannot be started: " + std::strerror(errno));
}
