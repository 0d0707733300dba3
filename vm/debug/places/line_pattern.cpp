#include "debug/places/line_pattern.hpp"

#include <algorithm>

#include "classfile/attributes.hpp"
#include "classfile/instruction_text.hpp"

namespace vm::debugger {

LinePattern::LinePattern(const Place& place)
    : names_(place.pattern), path_(place.pattern), source_path_(place.source_path) {
  std::ranges::replace(path_, '\\', '/');
  file_ = path_.substr(path_.rfind('/') + 1);
}

bool LinePattern::may_be_source_of(const ClassFile& file) const {
  // Some compilers record a folder too.
  if (const Symbol own = source_file(file); own && ('/' + to_utf8(own.view())).ends_with('/' + file_)) return true;
  const std::optional<Bytes> map = file.attributes.find(file.pool, "SourceDebugExtension");
  return map && std::string_view(reinterpret_cast<const char*>(map->data()), map->size()).find(file_) !=
                    std::string_view::npos;
}

bool LinePattern::fits_source(const SourceLine& line) const {
  return ('/' + line.file).ends_with('/' + file_) && (source_path_.empty() || line.path == source_path_);
}

std::vector<LineEntry> LinePattern::entries(const ClassFile& file, const MethodInfo& method) const {
  const bool is_named = names_.fits_method(to_utf8(file.name.view()), to_utf8(method.name.view()));
  if (!is_named && !may_be_source_of(file)) return {};
  const SourceMap map(file);
  std::vector<LineEntry> found;
  int previous = -1;
  for (const uint32_t bci : line_starts(file.pool, method.code)) {
    const int number = line_number_at(file.pool, method.code, bci);
    SourceLine line = map.translate(number);
    // The Java that a JSP became is a file too. Kotlin's own numbers for inlined code are in no file.
    if (!fits_source(line) && map.untranslated(number).file.ends_with(".java")) line = map.untranslated(number);
    if (!fits_source(line)) line = {"", "", is_named ? number : -1};
    if (line.line != previous && line.line >= 0) found.push_back({bci, line.line, line.path});
    previous = line.line;
  }
  return found;
}

}  // namespace vm::debugger
