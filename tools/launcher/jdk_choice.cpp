#include "jdk_choice.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <filesystem>
#include <set>
#include <sstream>

#include "base/format.hpp"
#include "base/settings/releases.hpp"
#include "base/text/printable.hpp"
#include "classfile/jar/class_container.hpp"
#include "classfile/jar/manifest.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

using Need = std::optional<NeededRelease>;

std::string last_property(const Options& chosen, std::string_view wanted) {
  std::string found;
  for (const auto& [name, value] : chosen.properties) found = name == wanted ? value : found;
  return found;
}

std::deque<std::string> entries_of_path(const std::string& path) {
  std::istringstream list(path + ':');
  std::deque<std::string> entries;
  for (std::string entry; std::getline(list, entry, ':');) entries.push_back(entry.empty() ? "." : entry);
  return entries;
}

// What cannot be read is for the boot to report, or to pass over.
std::optional<ClassContainer> try_to_open(const std::string& jdk, const std::string& path) {
  try {
    return ClassContainer(jdk, path);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::string main_class_of(const ClassContainer& jar) {
  const auto manifest = jar.read("META-INF/MANIFEST.MF");
  return manifest ? manifest_main_class(std::string(manifest->begin(), manifest->end())) : "";
}

Need need_of_class(const ClassContainer& container, std::string name) {
  std::replace(name.begin(), name.end(), '.', '/');
  const auto bytes = container.read(name + ".class");
  return bytes ? NeededRelease::of_class(*bytes) : std::nullopt;
}

// An empty name is that in the first jar's manifest.
Need need_on_class_path(const std::string& jdk, std::deque<std::string> entries, std::string name) {
  for (std::set<std::string> seen; !entries.empty();) {
    const std::string entry = std::move(entries.front());
    entries.pop_front();
    const std::optional<ClassContainer> container = seen.insert(entry).second ? try_to_open(jdk, entry) : std::nullopt;
    if (!container) continue;
    if (name.empty()) name = main_class_of(*container);
    if (const Need need = need_of_class(*container, name)) return need;
    const std::vector<fs::path> named = container->manifest_dependencies();
    entries.insert(entries.begin(), named.begin(), named.end());
  }
  return std::nullopt;
}

// The boot reads the descriptor of every module on the path. An automatic module has none, but may be the program.
Need need_on_module_path(const std::string& jdk, const std::string& path, const std::string& main_class) {
  Need newest;
  const auto examine = [&](const fs::path& module) {
    const std::optional<ClassContainer> container = try_to_open(jdk, module);
    if (!container) return;
    const std::string name = main_class.empty() ? main_class_of(*container) : main_class;
    newest = std::max({newest, need_of_class(*container, "module-info"), need_of_class(*container, name)});
  };
  for (const std::string& entry : entries_of_path(path)) {
    examine(entry);
    std::error_code error;
    for (fs::directory_iterator each(entry, error); !error && each != fs::end(each); each.increment(error)) {
      if (each->path().extension() == ".jar" || each->is_directory(error)) examine(each->path());
    }
  }
  return newest;
}

Need need_of_source(const Options& chosen) {
  const std::string text = last_property(chosen, "jdk.internal.javac.source");
  int release = 0;
  std::from_chars(text.data(), text.data() + text.size(), release);
  // The compiler has the better message for a number that is no release.
  if (release < supported_releases.front()) return std::nullopt;
  return NeededRelease{release, chosen.enable_preview};
}

}  // namespace

Need release_needed_by(const LaunchPlan& plan, const Options& chosen) {
  const std::string module_path = last_property(chosen, "jdk.module.path");
  const size_t slash = plan.what.find('/');
  switch (plan.mode) {
    case LaunchMode::main_class: return need_on_class_path(chosen.jdk, entries_of_path(plan.class_path), plan.what);
    case LaunchMode::jar: return need_on_class_path(chosen.jdk, {plan.what}, "");
    case LaunchMode::module:
      if (module_path.empty()) return std::nullopt;
      return need_on_module_path(chosen.jdk, module_path,
                                 slash != std::string::npos ? plan.what.substr(slash + 1) : "");
    case LaunchMode::source: return need_of_source(chosen);
  }
  return std::nullopt;
}

Jdk choose_jdk(const Options& chosen, Need needed, const std::string& subject) {
  Jdk usual{chosen.jdk, chosen.release};
  if (!needed || needed->is_met_by(usual.release)) return usual;
  if (auto fitting = chosen.is_jdk_named ? std::nullopt : jdk_for(*needed, usual)) return std::move(*fitting);
  throw CommandError(format("{} needs {}Java {} (class file version {}), but the JDK in use is {}.{}",
                            printable(subject), needed->is_preview ? "the preview features of " : "", needed->release,
                            class_version_of(needed->release), usual.release, way_to_meet(*needed, usual.release)));
}

}  // namespace vm
