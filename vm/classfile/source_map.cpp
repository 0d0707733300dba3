#include "classfile/source_map.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text/text_lines.hpp"
#include "classfile/attributes.hpp"
#include "classfile/instruction_text.hpp"

namespace vm {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Takes `mark` and a number from the start of the text. Nothing if they are not there.
std::optional<int64_t> take_marked_number(std::string_view& text, std::string_view mark) {
  if (!text.starts_with(mark)) return {};
  const std::string_view rest = without_blanks(text.substr(mark.size()));
  int32_t number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc() || number < 0) return {};
  text = without_blanks(rest.substr(end - rest.data()));
  return number;
}

SourceLine own_source_of(const ClassFile& file) {
  const Symbol name = source_file(file);
  if (!name) return {};
  const std::string_view whole = file.name.view();
  return {to_utf8(name.view()), to_utf8(whole.substr(0, whole.rfind('/') + 1)) + to_utf8(name.view())};
}

std::string debug_extension_of(const ClassFile& file) {
  const std::optional<Bytes> body = file.attributes.find(file.pool, "SourceDebugExtension");
  return body ? std::string(body->begin(), body->end()) : "";
}

}  // namespace

SourceMap::SourceMap(const ClassFile& file) : SourceMap(own_source_of(file), debug_extension_of(file)) {}

// The header is "SMAP", the generated file and the default stratum. Then a line that starts with a star opens a
// section.
SourceMap::SourceMap(SourceLine own, std::string_view smap) : own_(std::move(own)) {
  const std::vector<std::string> lines = split_lines(smap);
  if (lines.size() < 3 || lines[0] != "SMAP") return;
  bool is_in_stratum = false;
  char section = 0;
  for (size_t i = 3; i < lines.size(); i++) {
    std::string_view line = without_blanks(lines[i]);
    if (line.size() >= 2 && line[0] == '*') {
      section = line[1];
      if (section == 'S') is_in_stratum = without_blanks(line.substr(2)) == without_blanks(lines[2]);
    } else if (is_in_stratum && section == 'L') {
      read_lines(line);
    } else if (is_in_stratum && section == 'F') {
      const bool has_path = line.starts_with('+') && i + 1 < lines.size();
      const std::optional<int64_t> id = take_marked_number(line, has_path ? "+" : "");
      const std::string name(line);
      std::string path = has_path ? lines[++i] : name;
      // Kotlin gives the name of a class there, which is in the file's package.
      if (!path.ends_with(name)) path = path.substr(0, path.rfind('/') + 1) + name;
      if (id) files_.push_back({*id, name.substr(name.rfind('/') + 1), path});
    }
  }
}

// INPUT[#FILE][,COUNT]:OUTPUT[,INCREMENT]
void SourceMap::read_lines(std::string_view text) {
  const std::optional<int64_t> input = take_marked_number(text, "");
  const int64_t file = take_marked_number(text, "#").value_or(lines_.empty() ? 0 : lines_.back().file_id);
  const int64_t count = take_marked_number(text, ",").value_or(1);
  const std::optional<int64_t> output = take_marked_number(text, ":");
  if (input && output) lines_.push_back({*input, file, count, *output, take_marked_number(text, ",").value_or(1)});
}

SourceLine SourceMap::translate(int line) const {
  for (const Lines& each : lines_) {
    if (line < each.output || line >= each.output + each.count * each.increment) continue;
    const auto file = std::ranges::find(files_, each.file_id, &File::id);
    const int64_t input = each.input + (line - each.output) / each.increment;
    if (file != files_.end() && std::in_range<int>(input)) return {file->name, file->path, static_cast<int>(input)};
  }
  return untranslated(line);
}

std::vector<uint32_t> line_starts(const ConstantPool& pool, const Code& code) {
  std::vector<uint32_t> listed;
  code.attributes.for_each(pool, [&](std::string_view name, Bytes body) {
    for (size_t at = 2; name == "LineNumberTable" && at < body.size(); at += 4) listed.push_back(load_u2(&body[at]));
  });
  std::ranges::sort(listed);
  std::vector<uint32_t> starts;
  for (uint32_t bci = 0; bci < code.bytes.size(); bci = code.at(bci).next_bci()) {
    if (std::ranges::binary_search(listed, bci)) starts.push_back(bci);
  }
  return starts;
}

}  // namespace vm
