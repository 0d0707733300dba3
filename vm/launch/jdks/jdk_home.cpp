#include "launch/jdks/jdk_home.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/settings/releases.hpp"
#include "base/text/printable.hpp"
#include "launch/jdks/jdk_folder.hpp"
#include "launch/jdks/jdk_release.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

// The JDK's name for it, where that is not this VM's machine.
std::optional<std::string> other_machine_of(const fs::path& home) {
#ifdef __x86_64__
  const auto own_names = {"x86_64", "amd64", ""};
#else
  const auto own_names = {"aarch64", ""};
#endif
  const std::string name = release_file_fact(home, "OS_ARCH");
  return std::ranges::count(own_names, name) == 0 ? std::optional(name) : std::nullopt;
}

std::optional<std::string> fault_of(const fs::path& home, int release) {
  std::error_code error;
  if (!fs::is_directory(home, error)) return "there is no such folder";
  if (release == 0) return "it has no `release` file, and neither lib/modules nor its own VM gives its version";
  if (std::ranges::count(supported_releases, release) == 0) return format("it is Java {}", release);
  if (const auto machine = other_machine_of(home))
    return format("it is for another processor, {}", printable(*machine));
  for (const char* part : {"lib/modules", "lib/libjava.so", "lib/libjimage.so"}) {
    if (!fs::exists(home / part, error)) return format("it has no {}", part);
  }
  return std::nullopt;
}

std::optional<Jdk> real_jdk_at(const fs::path& home) {
  const int release = feature_release_of(home);
  if (fault_of(home, release)) return std::nullopt;
  return Jdk{fs::canonical(home), release};
}

[[noreturn]] void refuse_stale_folder(const fs::path& folder, const fs::path& home) {
  const std::string shown = printable(fs::canonical(folder).native());
  const int release = feature_release_of(home);
  if (const auto fault = fault_of(home, release)) {
    throw OptionError(
        format("{0} stands for the JDK at {1}, which cannot be used: {2}.\n    Make it again: vm jdk --jdk=DIR {0}",
               shown, printable(home.native()), *fault));
  }
  throw OptionError(format("{0} was not made for JDK {1}, which is now at {2}.\n    Make it again: vm jdk {0}", shown,
                           release, printable(home.native())));
}

Jdk checked(const fs::path& home) {
  if (auto jdk = jdk_at(home)) return std::move(*jdk);
  if (const auto real = jdk_behind(home)) refuse_stale_folder(home, *real);
  throw OptionError(
      format("cannot use the JDK at {}: {}.\n    Pass --jdk with the home of a JDK {}, which holds bin/ and lib/. "
             "On Debian, install openjdk-{}-jdk-headless.",
             printable(home.native()), fault_of(home, feature_release_of(home)).value_or("it has just changed"),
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
  const std::optional<fs::path> real = jdk_behind(home);
  if (!real) return real_jdk_at(home);
  std::optional<Jdk> jdk = real_jdk_at(*real);
  if (!jdk || jdk->release != release_of_jdk_folder(home)) return std::nullopt;
  jdk->folder = fs::canonical(home);
  return jdk;
}

Jdk find_jdk(const std::string& requested) {
  if (!requested.empty()) return checked(requested);
  const std::optional<fs::path> launcher = launcher_home();
  if (const std::optional<fs::path> folder = jdk_folder_of_this_vm()) {
    if (Jdk jdk = checked(*folder); !launcher || jdk.home == *launcher) return jdk;
  }
  if (launcher) return checked(*launcher);
  const char* variable = std::getenv("JAVA_HOME");
  if (variable != nullptr && jdk_behind(variable)) return checked(variable);
  if (auto jdk = variable != nullptr ? jdk_at(variable) : std::nullopt) return std::move(*jdk);
  return checked(default_jdk);
}

bool is_packaged_by_debian(const std::string& home) {
  const std::string maker = release_file_fact(home, "IMPLEMENTOR");
  if (maker.empty()) return home.starts_with("/usr/lib/jvm/java-") && fs::exists("/etc/debian_version");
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
