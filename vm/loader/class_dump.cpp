#include "loader/class_dump.hpp"

#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/outputs/output_checks.hpp"
#include "base/outputs/output_path.hpp"
#include "base/settings/options.hpp"
#include "base/settings/releases.hpp"
#include "base/text/printable.hpp"
#include "loader/jdk_loaders.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

std::string complaint(const fs::path& path, const std::string& cause) {
  return format("cannot dump classes to {}: {}.\n    Give --dump-classes a folder with room, that you may write to.",
                printable(path.native()), cause);
}

// Leaves out what the library generates for the boot loader, which is mostly lambda forms.
bool is_made_at_run_time(LoaderData& loader, const ClassSource& source) {
  if (loader.is_boot()) return !source.is_from_jdk && source.origin.find('/') == std::string_view::npos;
  const bool has_url = source.origin.starts_with("jrt:") || source.origin.starts_with("file:");
  return kind_of(loader) == LoaderKind::user || !has_url;
}

std::string name_of(const ClassSource& source) {
  if (!source.name.empty()) return std::string(source.name);
  try {
    return std::string(
        parse_class_file(source.bytes, {.newest_version = static_cast<uint16_t>(class_version_of(options().release)),
                                        .enable_preview = true})
            ->name.view());
  } catch (const ClassFileError&) {
    return "unnamed";
  }
}

// Any name gives a path inside the folder, since no dot and no leading slash is left.
std::string relative_path(std::string_view name) {
  constexpr size_t longest = 240;
  std::string path;
  for (size_t i = 0; i < name.size() && path.size() < longest; i++) {
    const auto byte = static_cast<unsigned char>(name[i]);
    const bool is_separator = byte == '/' && !path.empty() && path.back() != '/';
    const bool is_plain = byte >= 0x80 || (byte >= '0' && byte <= '9') || byte == '$' || byte == '_' || byte == '-' ||
                          ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    path += is_separator || is_plain ? std::string(1, name[i]) : format("%{:02X}", byte);
  }
  return path;
}

// A dumped file carries a hash of its contents as an extended attribute. That tells it from the user's own classes,
// even one that javac has written in its place.
constexpr const char* dump_attribute = "user.codelet.dump";

std::string hash_of(std::string_view bytes) { return std::to_string(std::hash<std::string_view>()(bytes)); }

bool is_earlier_dump(const fs::path& path, const std::string& contents) {
  std::array<char, 32> value{};
  return lgetxattr(path.c_str(), dump_attribute, value.data(), value.size() - 1) > 0 &&
         value.data() == hash_of(contents);
}

enum class Saving { done, name_taken, failed };

Saving write_class_file(const fs::path& path, std::string_view bytes, bool may_replace) {
  std::error_code ignored;  // Opening the file tells.
  fs::create_directories(path.parent_path(), ignored);
  if (fs::is_regular_file(path, ignored)) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    if (contents.view() == bytes) return Saving::done;
    if (may_replace && is_earlier_dump(path, contents.str())) unlink(path.c_str());
  }
  FILE* file = std::fopen(path.c_str(), "wbxe");
  if (file == nullptr) return errno == EEXIST ? Saving::name_taken : Saving::failed;
  const std::string hash = hash_of(bytes);
  fsetxattr(fileno(file), dump_attribute, hash.data(), hash.size(), 0);
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && is_written ? Saving::done : Saving::failed;
}

[[noreturn]] void fail_to_dump(const fs::path& path, const std::string& cause) {
  std::fprintf(stderr, "vm: %s\n", complaint(path, cause).c_str());
  vm_events().output_failed.post();
  vm_events().run_ends.post();
  leave_process(1);
}

}  // namespace

ClassDump::ClassDump() {
  if (options().class_dump.empty()) return;
  folder_ = with_process_id(options().class_dump);
  std::error_code error;
  fs::path existing = fs::absolute(folder_, error);
  while (existing.has_relative_path() && !fs::exists(existing, error)) existing = existing.parent_path();
  const int obstacle = !fs::is_directory(existing, error) ? ENOTDIR : access(existing.c_str(), W_OK) != 0 ? errno : 0;
  if (obstacle != 0) throw std::runtime_error(complaint(folder_, std::strerror(obstacle)));
  is_input_ = std::ranges::any_of(inputs_of_run(options()), [&](const RunInput& input) {
    return !input.is_guess && is_same_file(folder_, input.path);
  });
}

void ClassDump::create_folder() {
  if (options().class_dump.empty()) return;
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) fail_to_dump(folder_, error.message());
}

void ClassDump::save(LoaderData& loader, const ClassSource& source) {
  if (options().class_dump.empty() || !is_made_at_run_time(loader, source)) return;
  const std::string name = relative_path(name_of(source));
  for (;;) {
    std::unique_lock lock(mutex_);
    const int use = ++uses_of_name_[name];
    lock.unlock();
    const fs::path path = folder_ / (use == 1 ? name + ".class" : format("{}.{}.class", name, use));
    switch (
        write_class_file(path, {reinterpret_cast<const char*>(source.bytes.data()), source.bytes.size()}, !is_input_)) {
      case Saving::done: return;
      case Saving::name_taken: break;
      case Saving::failed: fail_to_dump(path, std::strerror(errno));
    }
  }
}

}  // namespace vm
