#include "launch/jdks/installed_jdks.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/settings/releases.hpp"
#include "base/text/printable.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

// Those of a variable that is a list of folders, as PATH is.
std::vector<fs::path> folders_in(const char* variable) {
  const char* text = std::getenv(variable);
  std::istringstream list(text != nullptr ? text : "");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

// Each is a JDK's home, or holds homes.
std::vector<fs::path> places_to_search() {
  if (std::getenv("CODELET_JDK_PATH") != nullptr) return folders_in("CODELET_JDK_PATH");
  std::vector<fs::path> places = folders_in("JAVA_HOME");
  places.emplace_back(default_jdk);
  for (const fs::path& folder : folders_in("PATH")) {
    std::error_code error;
    const fs::path java = fs::canonical(folder / "java", error);
    if (!error) places.push_back(java.parent_path().parent_path());
  }
  places.insert(places.end(), {"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt", "/opt/java"});
  for (const fs::path& home : folders_in("HOME")) {
    places.insert(places.end(), {home / ".sdkman/candidates/java", home / ".jdks", home / ".gradle/jdks"});
  }
  return places;
}

// By name, so that every run makes the same choice.
std::vector<fs::path> contents_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry); entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::optional<NeededRelease> NeededRelease::of_class(std::span<const uint8_t> bytes) {
  constexpr std::array<uint8_t, 4> magic{0xca, 0xfe, 0xba, 0xbe};
  constexpr int first_with_previews = 12;
  if (bytes.size() < 8 || !std::ranges::equal(bytes.first(magic.size()), magic)) return std::nullopt;
  const int release = release_of_class_version(bytes[6] << 8 | bytes[7]);
  return NeededRelease{release, release >= first_with_previews && bytes[4] == 0xff && bytes[5] == 0xff};
}

std::vector<Jdk> installed_jdks() {
  std::vector<Jdk> found;
  const auto add = [&](const fs::path& home) {
    const std::optional<Jdk> jdk = jdk_at(home);
    if (jdk && std::ranges::count(found, jdk->home, &Jdk::home) == 0) found.push_back(*jdk);
    return jdk.has_value();
  };
  for (const fs::path& place : places_to_search()) {
    if (!add(place)) std::ranges::for_each(contents_of(place), add);
  }
  std::ranges::stable_sort(found, {}, &Jdk::release);
  return found;
}

std::optional<Jdk> jdk_for(NeededRelease needed, const Jdk& usual) {
  if (needed.is_met_by(usual.release)) return usual;
  for (Jdk& jdk : installed_jdks()) {
    if (needed.is_met_by(jdk.release)) return std::move(jdk);
  }
  return std::nullopt;
}

std::string way_to_meet(NeededRelease needed, int release_in_use) {
  std::string found;
  for (const Jdk& jdk : installed_jdks()) {
    found += format("{}{} at {}", found.empty() ? "" : ", ", jdk.release, printable(jdk.home));
  }
  const auto* fitting = std::find_if(supported_releases.begin(), supported_releases.end(),
                                     [&](int release) { return needed.is_met_by(release); });
  const std::string advice = fitting != supported_releases.end()
                                 ? format("Pass --jdk with a JDK {}, or compile", *fitting)
                                 : format("This VM runs on a JDK {}, so compile", supported_releases_text());
  return format("\n    JDKs found: {}.\n    {} with javac --release {}.", found.empty() ? "no others" : found, advice,
                release_in_use);
}

}  // namespace vm
