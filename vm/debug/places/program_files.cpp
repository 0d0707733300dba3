#include "debug/places/program_files.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <set>

#include "base/text/word_splitting.hpp"

namespace vm::debugger {
namespace {

std::string value_of_property(const Options& run, std::string_view wanted) {
  std::string found;
  for (const auto& [name, value] : run.properties) {
    if (name == wanted) found = value;
  }
  return found;
}

// An entry of the module path is a module, or a folder of modules.
void add_module_roots(const std::filesystem::path& entry, std::vector<std::filesystem::path>& roots) {
  std::error_code error;
  if (!is_directory(entry, error) || exists(entry / "module-info.class", error)) return roots.push_back(entry);
  for (std::filesystem::directory_iterator each(entry, error), end; each != end; each.increment(error)) {
    if (each->path().extension() == ".jar" || exists(each->path() / "module-info.class", error)) roots.push_back(*each);
  }
}

}  // namespace

std::vector<std::filesystem::path> class_roots(const Options& run) {
  std::vector<std::filesystem::path> roots;
  const auto add_path = [&](std::string_view path) {
    for (const std::string& entry : split_at(path, ':')) roots.emplace_back(entry.empty() ? "." : entry);
  };
  for (const std::string& path : run.boot_class_path) add_path(path);
  for (const auto& [name, value] : run.properties) {
    if (name.starts_with("jdk.module.patch.")) add_path(value.substr(value.find('=') + 1));
  }
  for (const char* name : {"jdk.module.upgrade.path", "jdk.module.path"}) {
    for (const std::string& entry : split_at(value_of_property(run, name), ':')) {
      if (!entry.empty()) add_module_roots(entry, roots);
    }
  }
  // An empty class path is the current folder, unless the program is a module.
  const std::string class_path = value_of_property(run, "java.class.path");
  if (!class_path.empty() || value_of_property(run, "jdk.module.main").empty()) add_path(class_path);
  return roots;
}

// The command is the launcher's class, the file and the arguments, with spaces between them and perhaps in them.
std::filesystem::path launched_source(const Options& run) {
  const std::string command = value_of_property(run, "sun.java.command") + ' ';
  if (!command.starts_with("jdk.compiler/")) return {};
  const size_t start = command.find(' ') + 1;
  for (size_t end = start; (end = command.find(' ', end + 1)) != std::string::npos;) {
    std::filesystem::path file = command.substr(start, end - start);
    if (std::error_code error; is_regular_file(file, error)) return file;
  }
  return {};
}

FolderListing list_folder(const std::filesystem::path& folder) {
  constexpr size_t most_entries = 100000;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  FolderListing listing;
  std::error_code error;
  // Links to folders are followed, as a class loader follows them, but each only once.
  std::set<std::filesystem::path> linked{canonical(folder, error)};
  size_t entries = 0;
  for (std::deque<std::string> waiting{""}; !waiting.empty(); waiting.pop_front()) {
    for (std::filesystem::directory_iterator each(folder / waiting.front(), error), end; each != end;
         each.increment(error)) {
      listing.is_whole = ++entries <= most_entries && std::chrono::steady_clock::now() < deadline;
      if (!listing.is_whole) return listing;
      const std::string name = each->path().filename();
      if (each->is_regular_file(error)) {
        listing.files.push_back(waiting.front() + name);
      } else if (each->is_directory(error) && !name.starts_with('.') &&
                 (!each->is_symlink(error) || linked.insert(canonical(each->path(), error)).second)) {
        waiting.push_back(waiting.front() + name + '/');
      }
    }
  }
  return listing;
}

}  // namespace vm::debugger
