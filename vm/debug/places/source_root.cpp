#include "debug/places/source_root.hpp"

#include <bit>
#include <fstream>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/text_lines.hpp"
#include "base/text/word_splitting.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/program_files.hpp"

namespace vm::debugger {
namespace {

constexpr size_t largest_source = 64 * megabyte;

// By the table of well-formed sequences in the Unicode standard.
bool is_well_formed_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    if (lead < 0x80) continue;
    if (lead < 0xC2 || lead > 0xF4) return false;
    uint8_t least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (int left = std::countl_one(lead) - 1; left > 0; left--, least = 0x80, most = 0xBF) {
      const auto next = static_cast<uint8_t>(at < text.size() ? text[at++] : 0);
      if (next < least || next > most) return false;
    }
  }
  return true;
}

std::string decoded_source(std::string_view bytes) {
  std::string text = as_utf8(bytes);
  if (is_well_formed_utf8(text)) return text;
  std::string from_latin1;
  for (const char letter : text) {
    const auto code = static_cast<uint8_t>(letter);
    if (code >= 0x80) from_latin1 += static_cast<char>(0xC0 | code >> 6);
    from_latin1 += static_cast<char>(code >= 0x80 ? code & 0xBF : code);
  }
  return from_latin1;
}

}  // namespace

SourceRoot::SourceRoot(const std::string& jdk, const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status found = status(path, error);
  if (!error) path_ = absolute(path, error).lexically_normal();
  if (error) throw BadCommand(format("cannot read {}: {}.", printable(path.string()), error.message()));
  if (!path_.has_filename()) path_ = path_.parent_path();
  if (is_directory(found)) return;
  try {
    if (is_regular_file(found)) archive_ = std::make_unique<JarFile>(jdk, path_);
  } catch (const std::runtime_error&) {
    // Its message is about classes.
  }
  if (archive_ == nullptr)
    throw BadCommand(format("{} is neither a folder nor a jar or zip file.", printable(path.string())));
}

std::optional<std::string> SourceRoot::bytes_of(const std::string& entry) const {
  if (archive_ != nullptr) {
    const std::optional<std::vector<uint8_t>> bytes = archive_->read(entry);
    if (!bytes || bytes->size() > largest_source) return {};
    return std::string(bytes->begin(), bytes->end());
  }
  // Only a regular file has a size. To open a pipe would be to wait for ever.
  std::error_code error;
  const uintmax_t size = file_size(path_ / entry, error);
  if (error || size > largest_source) return {};
  std::string bytes(size, '\0');
  if (!std::ifstream(path_ / entry, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) return {};
  return bytes;
}

std::optional<SourceText> SourceRoot::read(const std::string& entry) const {
  const std::optional<std::string> bytes = bytes_of(entry);
  if (!bytes) return {};
  return SourceText{path_ / entry, archive_ != nullptr, split_lines(decoded_source(*bytes))};
}

std::vector<std::string> SourceRoot::entries_named(const std::string& file) {
  if (!entries_by_name_) {
    entries_by_name_.emplace();
    for (const std::string& entry : archive_ != nullptr ? archive_->entry_names() : list_folder(path_).files) {
      entries_by_name_->emplace(entry.substr(entry.rfind('/') + 1), entry);
    }
  }
  std::vector<std::string> entries;
  for (auto [each, end] = entries_by_name_->equal_range(file); each != end; ++each) entries.push_back(each->second);
  return entries;
}

}  // namespace vm::debugger
