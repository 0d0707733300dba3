#include "launch/jdks/jdk_release.hpp"

#include <array>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/memory/memory.hpp"
#include "base/text/text_lines.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/jdks/installed_jdks.hpp"

namespace vm {
namespace {

// Fewer bytes where the file ends, and none if it cannot be read.
std::string part_of_file(const std::filesystem::path& path, size_t offset, size_t size) {
  std::error_code error;
  const size_t file_size = std::filesystem::file_size(path, error);
  if (error || offset >= file_size) return "";
  std::string bytes(std::min(size, file_size - offset), '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(file.gcount());
  return bytes;
}

int release_in_version(std::string_view version) {
  if (version.starts_with("1.")) version.remove_prefix(2);  // Java 8 is "1.8".
  int release = 0;
  std::from_chars(version.data(), version.data() + version.size(), release);
  return release;
}

// lib/modules starts with this, two tables with a word for each resource, the resources' locations, and their names.
struct ImageHeader {
  uint32_t magic, version, flags, resources, table_length, locations_size, strings_size;
};

struct ImageLocation {
  enum Attribute { end, module, package, name, extension, offset, compressed_size, size, count };

  // Each attribute is a byte with its kind and length, then a big-endian number.
  explicit ImageLocation(std::string_view bytes) {
    for (size_t at = 0; at < bytes.size();) {
      const auto head = static_cast<uint8_t>(bytes[at++]);
      const size_t kind = head >> 3;
      if (kind == end || kind >= count) return;
      for (int i = 0; i <= (head & 7) && at < bytes.size(); i++) {
        values[kind] = values[kind] << 8 | static_cast<uint8_t>(bytes[at++]);
      }
    }
  }

  std::array<uint64_t, count> values{};
};

// By the version of Object.class, unless the image is compressed.
int release_of_image(const std::filesystem::path& image) {
  constexpr uint32_t image_magic = 0xcafedada;
  ImageHeader header{};
  part_of_file(image, 0, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
  if (header.magic != image_magic) return 0;
  const size_t table_size = header.table_length * sizeof(uint32_t);
  const size_t locations_start = sizeof header + 2 * table_size;
  const size_t strings_start = locations_start + header.locations_size;
  const std::string offsets = part_of_file(image, sizeof header + table_size, table_size);
  const std::string locations = part_of_file(image, locations_start, header.locations_size);
  const std::string strings = part_of_file(image, strings_start, header.strings_size);

  for (size_t at = 0; at + sizeof(uint32_t) <= offsets.size(); at += sizeof(uint32_t)) {
    uint32_t start = 0;
    std::memcpy(&start, &offsets[at], sizeof start);
    const auto values =
        ImageLocation(std::string_view(locations).substr(std::min<size_t>(start, locations.size()))).values;
    const auto is = [&](ImageLocation::Attribute part, std::string_view text) {
      return values[part] < strings.size() && &strings[values[part]] == text;
    };
    if (!is(ImageLocation::name, "Object") || !is(ImageLocation::package, "java/lang")) continue;
    const std::string head =
        part_of_file(image, strings_start + header.strings_size + values[ImageLocation::offset], 8);
    const auto needed = NeededRelease::of_class({reinterpret_cast<const uint8_t*>(head.data()), head.size()});
    return needed ? needed->release : 0;
  }
  return 0;
}

// HotSpot describes itself as "OpenJDK 64-Bit Server VM (17.0.9+9) for linux-amd64 JRE (17.0.9+9), built on ...".
int release_of_own_vm(const std::filesystem::path& home) {
  constexpr std::string_view marker = " JRE (";
  for (const char* kind : {"server", "client", "minimal", "zero"}) {
    const std::string bytes = part_of_file(home / "lib" / kind / "libjvm.so", 0, 64 * megabyte);
    for (size_t at = 0; (at = bytes.find(marker, at)) != std::string::npos;) {
      at += marker.size();
      if (const int release = release_in_version(std::string_view(bytes).substr(at))) return release;
    }
  }
  return 0;
}

}  // namespace

std::string release_file_fact(const std::filesystem::path& home, const std::string& name) {
  for (const std::string& line : split_lines(as_utf8(part_of_file(home / "release", 0, 64 * kilobyte)))) {
    if (!line.starts_with(name + '=')) continue;
    const size_t start = std::min(line.find_first_not_of('"', name.size() + 1), line.size());
    return line.substr(start, line.find('"', start) - start);
  }
  return "";
}

int feature_release_of(const std::filesystem::path& home) {
  if (const int release = release_in_version(release_file_fact(home, "JAVA_VERSION"))) return release;
  if (const int release = release_of_image(home / "lib/modules")) return release;
  return release_of_own_vm(home);
}

}  // namespace vm
