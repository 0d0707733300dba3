#include "loader/class_dump.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>

#include "base/format.hpp"
#include "base/immortal.hpp"
#include "base/options.hpp"
#include "base/output_path.hpp"
#include "base/printable.hpp"
#include "base/releases.hpp"
#include "loader/jdk_loaders.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

struct Dump {
  std::mutex mutex;
  fs::path folder;
  std::map<std::string, int> uses_of_name;
};

std::string complaint(const fs::path& path, const std::string& cause) {
  return format("cannot dump classes to {}: {}.\n    Give --dump-classes a folder with room, that you may write to.",
                printable(path.native()), cause);
}

// The boot loader's are the library's own business: lambda forms, above all.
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

bool write_file(const fs::path& path, const std::vector<uint8_t>& bytes) {
  std::error_code ignored;  // Opening the file tells.
  fs::create_directories(path.parent_path(), ignored);
  FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) return false;
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && is_written;
}

}  // namespace

void prepare_class_dump() {
  if (options().class_dump.empty()) return;
  const fs::path& folder = immortal<Dump>().folder = with_process_id(options().class_dump);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::runtime_error(complaint(folder, error.message()));
  if (access(folder.c_str(), W_OK) != 0) throw std::runtime_error(complaint(folder, std::strerror(errno)));
}

void dump_class(LoaderData& loader, const ClassSource& source) {
  if (options().class_dump.empty() || !is_made_at_run_time(loader, source)) return;
  auto& dump = immortal<Dump>();
  const std::string name = relative_path(name_of(source));
  std::unique_lock lock(dump.mutex);
  const int use = ++dump.uses_of_name[name];
  lock.unlock();
  const fs::path path = dump.folder / (use == 1 ? name + ".class" : format("{}.{}.class", name, use));
  if (write_file(path, source.bytes)) return;
  std::fprintf(stderr, "vm: %s\n", complaint(path, std::strerror(errno)).c_str());
  end_for_failed_output();
}

}  // namespace vm
