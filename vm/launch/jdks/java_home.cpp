#include "launch/jdks/java_home.hpp"

#include <langinfo.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <clocale>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "base/cache/cache_folder.hpp"
#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/jdk_files/jdk_folder_layout.hpp"
#include "base/jdk_files/vm_library.hpp"
#include "base/os/build_id.hpp"
#include "base/text/modified_utf8.hpp"
#include "launch/jdks/jdk_folder.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

// Beside each folder that the VM keeps is a link whose text is the folder's stamp.
std::string stamp_link_of(const std::string& folder) { return folder + ".stamp"; }

// It changes with the VM's build, when the JDK or the folder gains or loses a file, and when a program is damaged.
std::string stamp_of(const fs::path& folder, const fs::path& jdk) {
  Digest stamp = Digest::of(build_id());
  const auto add = [&](const fs::path& path) {
    struct stat status {};
    stat(path.c_str(), &status);
    const auto number = [](auto value) { return static_cast<uint64_t>(value); };
    stamp = stamp.with({number(status.st_size), number(status.st_mtim.tv_sec), number(status.st_mtim.tv_nsec)});
  };
  for (const char* part : {"", "bin", "lib"}) add(jdk / part);
  for (const char* part :
       {"", "bin", "bin/java", "lib", jdk_folder::stock_folder, jdk_folder::stock_java, jdk_folder::vm_folder}) {
    add(folder / part);
  }
  return format("{:016x}", stamp.low);
}

// A file that is not as it was made is damage here, and not the user's.
void renew_kept_folder(const fs::path& folder, const Jdk& jdk) {
  const std::vector<std::string> damaged = make_jdk_folder(folder, jdk);
  for (const std::string& part : damaged) fs::remove_all(folder / part);
  if (!damaged.empty()) make_jdk_folder(folder, jdk);
  put_link(stamp_link_of(folder), stamp_of(folder, jdk.home));
}

// Those of VMs and JDKs that have gone. A newer one may belong to another machine with the same home folder.
void remove_abandoned_folders(const fs::path& parent) {
  constexpr std::chrono::days patience(30);
  std::error_code error;
  for (const fs::path& folder : fs::directory_iterator(parent)) {
    const std::optional<fs::path> jdk = jdk_behind(folder);
    if (!jdk || !fs::is_symlink(stamp_link_of(folder), error)) continue;
    if (fs::exists(*jdk, error) && fs::exists(folder / jdk_folder::vm_link, error)) continue;
    if (fs::last_write_time(folder, error) > fs::file_time_type::clock::now() - patience) continue;
    fs::remove_all(folder, error);
    fs::remove(stamp_link_of(folder), error);
  }
}

// Programs put java.home in commands, class paths and URLs without quoting it, which a JDK's usual path allows.
bool needs_no_quotes(std::string_view path) {
  const auto is_plain = [](char each) {
    const bool is_letter = (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z');
    return is_letter || (each >= '0' && each <= '9') || std::strchr("/._-@", each) != nullptr;
  };
  return std::ranges::all_of(path, is_plain);
}

// Not among the caches, which may be deleted while a program runs. Empty if there can be none.
std::string kept_folder_for(const Jdk& jdk) {
  const CacheFolder state = CacheFolder::of_users_state();
  if (!needs_no_quotes(state.path()) || !state.prepare()) return "";
  try {
    const Digest pair = Digest::of(bytes_of(vm_library().native())).with(bytes_of(jdk.home));
    const std::string folder = fs::canonical(state.path()) / format("jdk{}-{:016x}", jdk.release, pair.low);
    if (!needs_no_quotes(folder)) return "";
    std::error_code error;
    if (fs::read_symlink(stamp_link_of(folder), error) != stamp_of(folder, jdk.home)) {
      renew_kept_folder(folder, jdk);
      remove_abandoned_folders(state.path());
    }
    // The file system may allow no programs.
    return access((folder + "/bin/java").c_str(), X_OK) == 0 ? folder : "";
  } catch (const std::runtime_error&) {
    return "";
  }
}

// Where a JDK has no jmods/, these copy the files under java.home, and check that they are the JDK's own.
bool copies_the_jdk(const Options& chosen) {
  return std::ranges::any_of(chosen.properties, [](const auto& property) {
    return property.first == "jdk.module.main" && (property.second == "jdk.jlink" || property.second == "jdk.jpackage");
  });
}

std::string java_home_for(const Options& chosen) {
  const std::string& named = chosen.shown_jdk;
  if (named == chosen.jdk || copies_the_jdk(chosen)) return chosen.jdk;
  // The library takes steps for each character of java.home, and a kept folder's path differs from user to user.
  const bool counts_steps = chosen.schedule.has_clock;
  if (!named.empty() && leads_to_this_vm(named) && (is_ascii(named) || !users_locale_is_ascii())) {
    std::error_code error;
    return counts_steps && fs::is_symlink(stamp_link_of(named), error) ? chosen.jdk : named;
  }
  return counts_steps || !chosen.uses_cache ? chosen.jdk : kept_folder_for({chosen.jdk, chosen.release});
}

}  // namespace

void choose_java_home(Options& chosen) { chosen.shown_jdk = java_home_for(chosen); }

bool users_locale_is_ascii() {
  const locale_t users = newlocale(LC_ALL_MASK, "", nullptr);
  if (users == nullptr) return true;
  const bool ascii = std::strcmp(nl_langinfo_l(CODESET, users), "ANSI_X3.4-1968") == 0;
  freelocale(users);
  return ascii;
}

}  // namespace vm
