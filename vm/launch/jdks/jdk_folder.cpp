#include "launch/jdks/jdk_folder.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <set>
#include <stdexcept>

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/jdk_files/jdk_folder_layout.hpp"
#include "base/jdk_files/vm_library.hpp"
#include "base/memory/memory.hpp"
#include "base/os/open_file.hpp"
#include "base/text/printable.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".codelet-draft-";

// Empty unless it is a file that could be a launcher or a note.
std::string bytes_of_small_file(const fs::path& path) {
  constexpr size_t largest = 16 * megabyte;
  std::error_code error;
  const size_t size = fs::file_size(path, error);
  if (error || size > largest) return "";
  std::string bytes(size, '\0');
  return std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)) ? bytes : "";
}

// `make` creates the file under another name, so nobody sees it half made, and a running program can be replaced.
void put_in_one_step(const fs::path& path, const auto& make) {
  const fs::path draft = path.parent_path() / format("{}{:x}", draft_prefix, std::random_device()());
  std::error_code ignored;
  try {
    make(draft);
    fs::rename(draft, path);
  } catch (const fs::filesystem_error& error) {
    fs::remove(draft, ignored);
    throw fs::filesystem_error("", path, error.code());
  }
  fs::remove(draft, ignored);  // A rename leaves both names if they were links to one file.
}

void put_file(const fs::path& path, const std::string& bytes, mode_t mode) {
  const bool is_usable = (mode & S_IXUSR) == 0 || access(path.c_str(), X_OK) == 0;
  if (is_usable && bytes_of_small_file(path) == bytes) return;
  // Beyond `ulimit -f`, a signal would end the process.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur) {
    throw fs::filesystem_error("", path, std::make_error_code(std::errc::file_too_large));
  }
  put_in_one_step(path, [&](const fs::path& draft) {
    errno = ENOSPC;  // For a short write.
    const OpenFile file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!file || !file.write_at(0, bytes_of(bytes))) {
      throw fs::filesystem_error("", std::error_code(errno, std::generic_category()));
    }
  });
}

class JdkFolderMaker {
 public:
  JdkFolderMaker(fs::path folder, const Jdk& jdk, std::string tool)
      : folder_(std::move(folder)), jdk_(jdk.home), release_(jdk.release), tool_(std::move(tool)) {}

  std::vector<std::string> make() {
    put_link(folder_ / jdk_folder::jdk_link, jdk_);
    for (const char* part : {"bin", jdk_folder::stock_folder, "lib", jdk_folder::vm_folder}) make_subfolder(part);

    put_file(folder_ / jdk_folder::release_note, format("{}\n", release_), 0666);
    put_file(folder_ / jdk_folder::stock_java, bytes_of_small_file(jdk_ / "bin/java"), 0777);
    put_link(folder_ / jdk_folder::stock_folder / "libjli.so", "../../lib/libjli.so");
    if (claim(jdk_folder::vm_link)) put_link(folder_ / jdk_folder::vm_link, vm_library());
    if (const char* kinds = "lib/jvm.cfg"; claim(kinds)) {
      put_file(folder_ / kinds, format("# This {}.\n-server KNOWN\n-client IGNORE\n", jdk_folder::maker_mark), 0666);
    }
    if (const char* signals = "lib/server/libjsig.so"; fs::exists(jdk_ / signals)) link(signals);

    for (const char* part : {"", "lib", "bin"}) mirror(part);
    for (const char* part : {"", "lib", "bin", jdk_folder::vm_folder}) remove_leftovers(part);
    return std::move(kept_);
  }

 private:
  static fs::path target_for(const fs::path& part) {
    return (fs::path(jdk_folder::jdk_link) / part).lexically_relative(part.parent_path());
  }

  // Through a link, the JDK itself might be written to.
  void make_subfolder(const fs::path& part) {
    wanted_.insert(part);
    if (fs::is_symlink(folder_ / part)) {
      throw std::runtime_error(format("{} must be a folder, but is a link.\n    Move it away, and try again.",
                                      printable((folder_ / part).native())));
    }
    fs::create_directory(folder_ / part);
  }

  // Whether nothing is lost if that is replaced or removed.
  bool is_own(const fs::path& part) const {
    const fs::path path = folder_ / part;
    std::error_code error;
    if (fs::is_symlink(path)) return part == jdk_folder::vm_link || fs::read_symlink(path, error) == target_for(part);
    if (part.parent_path() != "bin" && part != "lib/jvm.cfg") return !fs::exists(path);
    const std::string bytes = bytes_of_small_file(path);
    const bool has_own_form = part.parent_path() != "bin" || bytes.starts_with("\177ELF");
    return (has_own_form && bytes.find(jdk_folder::maker_mark) != std::string::npos) || !fs::exists(path);
  }

  // False if the user's own file is there.
  bool claim(const fs::path& part) {
    wanted_.insert(part);
    if (is_own(part)) return true;
    kept_.push_back(part);
    return false;
  }

  void link(const fs::path& part) {
    if (claim(part)) put_link(folder_ / part, target_for(part));
  }

  // All but the first are hard links to that.
  void put_tool(const fs::path& part) {
    const fs::path path = folder_ / part;
    std::error_code error;
    if (!first_tool_.empty() && fs::equivalent(first_tool_, path, error)) {
      wanted_.insert(part);
    } else if (!claim(part)) {
      return;
    } else if (first_tool_.empty()) {
      put_file(path, tool_, 0777);
      first_tool_ = path;
    } else {
      put_in_one_step(path, [&](const fs::path& draft) { fs::create_hard_link(first_tool_, draft); });
    }
  }

  void mirror(const fs::path& subfolder) {
    for (const fs::path& real : fs::directory_iterator(jdk_ / subfolder)) {
      const fs::path part = subfolder / real.filename();
      std::error_code error;
      const bool is_other_vm = subfolder == "lib" && fs::exists(real / "libjvm.so", error);
      if (wanted_.contains(part) || is_other_vm) continue;
      if (subfolder == "bin" && bytes_of_small_file(real).find("JLI_Launch") != std::string::npos) {
        put_tool(part);
      } else {
        link(part);
      }
    }
  }

  // What an earlier JDK had.
  void remove_leftovers(const fs::path& subfolder) const {
    for (const fs::path& path : fs::directory_iterator(folder_ / subfolder)) {
      const fs::path part = subfolder / path.filename();
      const bool is_draft = path.filename().native().starts_with(draft_prefix);
      if (!wanted_.contains(part) && !is_draft && is_own(part)) fs::remove(path);
    }
  }

  const fs::path folder_;
  const fs::path jdk_;
  const int release_;
  const std::string tool_;
  fs::path first_tool_;
  std::set<fs::path> wanted_;
  std::vector<std::string> kept_;
};

// A draft is of another process that is making the same folder, or of one that was killed.
bool holds_users_files(const fs::path& folder) {
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (!path.filename().native().starts_with(draft_prefix)) return !jdk_behind(folder);
  }
  return false;
}

void require_room_for(const fs::path& folder, const Jdk& jdk) {
  const auto refuse = [&](const char* cause) {
    throw std::runtime_error(format("cannot make a JDK folder at {}: {}.\n    Name a new or empty folder elsewhere.",
                                    printable(folder.native()), cause));
  };
  if ((fs::weakly_canonical(fs::absolute(folder)).native() + '/').starts_with(jdk.home + '/')) {
    refuse("that is a part of the JDK itself");
  }
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (!fs::is_directory(folder)) refuse("something that is no folder has that name");
  if (holds_users_files(folder)) refuse("it is not empty, and `vm jdk` did not make it");
}

}  // namespace

std::optional<fs::path> jdk_behind(const fs::path& folder) {
  std::error_code error;
  const fs::path target = fs::read_symlink(folder / jdk_folder::jdk_link, error);
  return error || folder.empty() ? std::nullopt : std::optional(folder / target);
}

int release_of_jdk_folder(const fs::path& folder) {
  int release = 0;
  std::ifstream(folder / jdk_folder::release_note) >> release;
  return release;
}

bool leads_to_this_vm(const fs::path& folder) {
  std::error_code error;
  return fs::equivalent(folder / jdk_folder::vm_link, vm_library_as_loaded(), error);
}

std::optional<fs::path> jdk_folder_of_this_vm() {
  const fs::path folder = vm_library_as_loaded().parent_path() / "../..";
  return jdk_behind(folder) && leads_to_this_vm(folder) ? std::optional(folder) : std::nullopt;
}

std::vector<std::string> make_jdk_folder(const fs::path& folder, const Jdk& jdk) {
  const fs::path tool_path = vm_library().parent_path() / "jdk-tool";
  std::string tool = bytes_of_small_file(tool_path);
  if (tool.empty()) {
    throw std::runtime_error(
        format("cannot read {}.\n    Build or install this VM again.", printable(tool_path.native())));
  }
  if (bytes_of_small_file(jdk.home + "/bin/java").empty()) {
    throw std::runtime_error(
        format("the JDK at {} has no bin/java.\n    Pass --jdk with one that has its tools.", printable(jdk.home)));
  }
  try {
    require_room_for(folder, jdk);
    fs::create_directories(folder);
    return JdkFolderMaker(folder, jdk, std::move(tool)).make();
  } catch (const fs::filesystem_error& error) {
    throw std::runtime_error(format(
        "cannot make {}: {}.\n    Name a folder that you may write to, on a file system that has links and some room.",
        printable((error.path1().empty() ? folder : error.path1()).native()), error.code().message()));
  }
}

void put_link(const fs::path& link, const fs::path& target) {
  std::error_code error;
  if (fs::read_symlink(link, error) == target) return;
  fs::create_symlink(target, link, error);
  if (error) put_in_one_step(link, [&](const fs::path& draft) { fs::create_symlink(target, draft); });
}

}  // namespace vm
