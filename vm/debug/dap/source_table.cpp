#include "debug/dap/source_table.hpp"

#include <algorithm>
#include <filesystem>

#include "base/format.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {

Json SourceTable::place_of(const SourceLine& line, bool is_from_jdk) {
  Json source = line.file.empty() || line.line < 1 ? Json() : source_of(line, is_from_jdk);
  if (source.is_null()) return Json::object();
  return {{"source", std::move(source)},
          {"line", conventions_.line_for_client(line.line)},
          {"column", conventions_.first_column}};
}

Json SourceTable::source_of(const SourceLine& line, bool is_from_jdk) {
  const auto file_at = [&](const std::string& path) -> Json {
    return {{"name", line.file}, {"path", conventions_.path_for_client(path)}};
  };
  const SourceText* text = sources_.find(line, is_from_jdk);
  if (text != nullptr && text->is_in_archive) {
    auto known = std::ranges::find_if(archived_, [&](const Archived& each) { return each.text.path == text->path; });
    if (known == archived_.end()) known = archived_.insert(known, {line, *text});
    Json source = file_at(text->path);
    source["sourceReference"] = known - archived_.begin() + 1;
    return source;
  }
  // The editor's own spelling comes first: through a symbolic link, it would open the file a second time.
  for (const std::string& path : editors_paths_) {
    std::error_code ignored;
    if (text != nullptr ? std::filesystem::equivalent(path, text->path, ignored) : path.ends_with('/' + line.path)) {
      return file_at(path);
    }
  }
  if (text != nullptr) return file_at(text->path);
  // A file need not be in its package's folder.
  for (const std::string& path : editors_paths_) {
    if (!is_from_jdk && path.ends_with('/' + line.file)) return file_at(path);
  }
  return {};
}

const SourceTable::Archived& SourceTable::archived(uint32_t reference) const {
  if (reference >= 1 && reference <= archived_.size()) return archived_[reference - 1];
  throw BadCommand(format("there is no source with the reference {}.", reference));
}

std::string SourceTable::path_of(const Arguments& source) {
  if (const uint32_t reference = source.natural("sourceReference", 0)) return archived(reference).line.path;
  return *editors_paths_.insert(conventions_.path_from_client(source.text("path"))).first;
}

Json SourceTable::content(const Arguments& arguments) const {
  const uint32_t inner = arguments.has("source") ? arguments.object("source").natural("sourceReference", 0) : 0;
  std::string all;
  for (const std::string& line : archived(inner != 0 ? inner : arguments.natural("sourceReference")).text.lines) {
    all += line + '\n';
  }
  return {{"content", all}};
}

}  // namespace vm::debugger::dap
