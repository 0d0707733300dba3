#include "base/jdk_home.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/option_error.hpp"
#include "base/printable.hpp"
#include "base/releases.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

// From a line such as JAVA_VERSION="17.0.9" of the file `release`; empty without one.
std::string fact_about(const fs::path& home, const std::string& name) {
  const std::string key = name + "=\"";
  std::ifstream file(home / "release");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(key.size(), line.find('"', key.size()) - key.size());
  }
  return "";
}

// 0 if it is not known.
int release_of(const fs::path& home) {
  const std::string version = fact_about(home, "JAVA_VERSION");
  int release = 0;
  std::from_chars(version.data() + (version.starts_with("1.") ? 2 : 0), version.data() + version.size(),
                  release);  // Java 8 is "1.8".
  return release;
}

// The JDK's name for it, where that is not this VM's machine.
std::optional<std::string> other_machine_of(const fs::path& home) {
#ifdef __x86_64__
  const auto own_names = {"x86_64", "amd64", ""};
#else
  const auto own_names = {"aarch64", ""};
#endif
  const std::string name = fact_about(home, "OS_ARCH");
  return std::ranges::count(own_names, name) == 0 ? std::optional(name) : std::nullopt;
}

std::optional<std::string> fault_of(const fs::path& home, int release) {
  std::error_code error;
  if (!fs::is_directory(home, error)) return "there is no such folder";
  if (release == 0) return "it has no `release` file that gives its version";
  if (std::ranges::count(supported_releases, release) == 0) return format("it is Java {}", release);
  if (const auto machine = other_machine_of(home))
    return format("it is for another processor, {}", printable(*machine));
  for (const char* part : {"lib/modules", "lib/libjava.so", "lib/libjimage.so"}) {
    if (!fs::exists(home / part, error)) return format("it has no {}", part);
  }
  return std::nullopt;
}

Jdk checked(const fs::path& home) {
  if (auto jdk = jdk_at(home)) return std::move(*jdk);
  throw OptionError(
      format("cannot use the JDK at {}: {}.\n    Pass --jdk with the home of a JDK {}, which holds bin/ and lib/. "
             "On Debian, install openjdk-{}-jdk-headless.",
             printable(home.native()), fault_of(home, release_of(home)).value_or("it has just changed"),
             supported_releases_text(), supported_releases.front()));
}

// The `java` launcher does not tell the VM its home, but its own library lies in HOME/lib.
std::optional<fs::path> launcher_home() {
  Dl_info library{};
  const void* launch = dlsym(RTLD_DEFAULT, "JLI_Launch");
  if (launch == nullptr || dladdr(launch, &library) == 0) return std::nullopt;
  return fs::weakly_canonical(library.dli_fname).parent_path().parent_path();
}

}  // namespace

std::optional<Jdk> jdk_at(const std::string& home) {
  const int release = release_of(home);
  if (fault_of(home, release)) return std::nullopt;
  return Jdk{fs::canonical(home), release};
}

Jdk find_jdk(const std::string& requested) {
  if (!requested.empty()) return checked(requested);
  if (const auto home = launcher_home()) return checked(*home);
  const char* variable = std::getenv("JAVA_HOME");
  if (auto jdk = variable != nullptr ? jdk_at(variable) : std::nullopt) return std::move(*jdk);
  return checked(default_jdk);
}

bool is_packaged_by_debian(const std::string& home) {
  const std::string maker = fact_about(home, "IMPLEMENTOR");
  return maker == "Debian" || maker == "Ubuntu" || maker == "Private Build";  // The last is Ubuntu's too.
}

std::string supported_releases_text() {
  std::string text;
  for (const int release : supported_releases) {
    text += format("{}{}", text.empty() ? "" : release == supported_releases.back() ? " or " : ", ", release);
  }
  return text;
}

}  // namespace vm
