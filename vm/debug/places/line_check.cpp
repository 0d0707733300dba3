// Checks FILE:LINE and CLASS:LINE.
#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "base/text/printable.hpp"
#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/line_pattern.hpp"
#include "debug/places/nearest_names.hpp"
#include "debug/places/place_checks.hpp"

namespace vm::debugger {
namespace {

class LineCheck {
 public:
  LineCheck(KnownClasses& classes, const Place& place) : classes_(classes), place_(place), pattern_(place) {}

  CheckedPlace check() {
    if (place_.number == 0) throw BadCommand("there is no line 0: lines are numbered from 1.");
    for (const bool from_jdk : {false, true}) {
      read_classes(from_jdk);
      collect_lines();
      if (choose_source(from_jdk)) collect_lines();
      if (!methods_.empty()) return check_line();
      if (!from_jdk) refuse_class_without_lines();
    }
    return unknown();
  }

 private:
  struct MethodLines {
    const ReadClass* holder;
    bool is_initializer;
    std::set<uint64_t> lines = {};
  };

  std::string stem() const { return pattern_.file().substr(0, pattern_.file().rfind('.')); }
  bool has_folder() const { return pattern_.path() != pattern_.file(); }

  // CLASS:LINE and METHOD:LINE have no extension of a source file. Any other word could be either.
  bool is_surely_file() const {
    return std::ranges::any_of(
        std::initializer_list<const char*>{".java", ".kt", ".kts", ".scala", ".groovy", ".clj", ".jsp"},
        [&](const char* extension) { return pattern_.file().ends_with(extension); });
  }

  // Whether one path ends with the other.
  bool agrees_with(const std::string& source_path) const {
    return ('/' + pattern_.path()).ends_with('/' + source_path) || ('/' + source_path).ends_with('/' + pattern_.path());
  }

  // The classes of a file are in one package, and nearly always one of them is named after it.
  KnownClasses::List classes_for_file(bool from_jdk) {
    constexpr size_t most_read_blindly = 2000;
    const KnownClasses::List all = classes_.select(from_jdk, [](const KnownClass&) { return true; });
    std::set<std::string_view> packages;
    const std::string ending = '/' + stem();
    for (const KnownClass* each : all) {
      const std::string name = '/' + each->name;
      if (!name.ends_with(ending) && !name.ends_with(ending + "Kt")) continue;
      if (!from_jdk || agrees_with(each->name + ".java")) packages.insert(package_of(each->name));
    }
    if (!from_jdk && (packages.empty() || all.size() <= most_read_blindly)) return all;
    return classes_.select(from_jdk, [&](const KnownClass& each) { return packages.contains(package_of(each.name)); });
  }

  void read_classes(bool from_jdk) {
    files_.clear();
    if (pattern_.file().find('.') != std::string::npos) {
      is_search_whole_ &=
          classes_.read(classes_for_file(from_jdk), files_, is_ascii(pattern_.file()) ? pattern_.file() : "");
      std::erase_if(files_, [&](const ReadClass& each) { return !pattern_.may_be_source_of(*each.file); });
    }
    if (files_.empty() && !is_surely_file()) {
      is_search_whole_ &= classes_.read(classes_for_methods(classes_, from_jdk, pattern_.names()), files_);
    }
  }

  void collect_lines() {
    methods_.clear();
    source_paths_.clear();
    for (const ReadClass& each : files_) {
      for (const MethodInfo& method : each.file->methods) {
        MethodLines found{&each, method.name.view().starts_with('<')};
        for (const LineEntry& entry : pattern_.entries(*each.file, method)) {
          found.lines.insert(entry.line);
          source_paths_.insert(entry.source_path);
        }
        if (!found.lines.empty()) methods_.push_back(std::move(found));
      }
    }
  }

  // A folder need not match the package, so it counts only to choose among files of one name.
  bool choose_source(bool from_jdk) {
    if (!has_folder() || (source_paths_.size() < 2 && !from_jdk)) return false;
    for (const std::string& path : source_paths_) {
      if (path.size() > place_.source_path.size() && agrees_with(path)) place_.source_path = path;
    }
    pattern_ = LinePattern(place_);
    return !place_.source_path.empty();
  }

  void refuse_class_without_lines() const {
    for (const ReadClass& each : files_) {
      const bool is_meant = pattern_.names().fits(each.known->name) || pattern_.may_be_source_of(*each.file);
      if (is_meant && !pattern_.names().is_glob()) refuse_if_without_lines(each);
    }
    if (!pattern_.file().ends_with(".java")) return;
    // With javac -g:none a class does not name its file either.
    const NamePattern name(stem());
    std::vector<ReadClass> named;
    classes_.read(classes_.select(false, [&](const KnownClass& each) { return name.fits(each.name); }), named);
    for (const ReadClass& each : named) {
      if (source_file(*each.file)) continue;
      refuse_if_without_lines(each);
      throw BadCommand(format("{0} does not name its source file. Write `{0}:{1}`.", shown_class(each), place_.number));
    }
  }

  static void refuse_if_without_lines(const ReadClass& read) {
    const std::vector<MethodInfo>& methods = read.file->methods;
    if (std::ranges::all_of(methods, [](const MethodInfo& each) { return each.code.bytes.empty(); })) {
      throw BadCommand(format("{} has no method with code to stop in.", shown_class(read)));
    }
    if (std::ranges::any_of(methods,
                            [&](const MethodInfo& each) { return !line_starts(read.file->pool, each.code).empty(); }))
      return;
    throw BadCommand(
        format("{} has no line numbers. Compile it with javac -g, or give METHOD@BCI.", shown_class(read)));
  }

  // A loader that makes its classes in memory, as the source launcher does, shows them only one by one.
  bool may_have_unseen_classes() const {
    if (source_paths_.contains("")) return !is_search_whole_;
    return !is_search_whole_ ||
           std::ranges::any_of(methods_, [](const MethodLines& each) { return !each.holder->known->is_stored(); });
  }

  bool has_unseen_nested_class() const {
    for (const ReadClass& each : files_) {
      for (const InnerClass& inner : inner_classes(*each.file)) {
        const std::string name = to_utf8(each.file->pool.class_name(inner.inner_index).view());
        if (name.starts_with(each.known->name + '$') && classes_.read(name).file == nullptr) return true;
      }
    }
    return false;
  }

  CheckedPlace at_line(uint64_t line) {
    std::vector<const ReadClass*> holders;
    for (const MethodLines& each : methods_) {
      if (each.lines.contains(line)) holders.push_back(each.holder);
    }
    CheckedPlace checked = found_place(place_, holders, is_short());
    checked.place.number = line;
    checked.line = static_cast<int>(line);
    if (line == place_.number) return checked;
    checked.note = format("Line {} has no code, so it is at line {}.{}{}", place_.number, line,
                          checked.note.empty() ? "" : " ", checked.note);
    return checked;
  }

  bool is_short() const { return !has_folder() && (is_surely_file() || pattern_.names().qualifier().empty()); }

  // Whether the wanted line is inside a method whose next line with code is `next`, or is that method's header.
  bool leads_to(uint64_t next) const {
    constexpr uint64_t longest_header = 2;
    if (may_have_unseen_classes() && has_unseen_nested_class()) return false;
    return std::ranges::any_of(methods_, [&](const MethodLines& each) {
      // A constructor's header has code itself.
      const bool may_be_header = !each.is_initializer && next - place_.number <= longest_header;
      return each.lines.contains(next) && (*each.lines.begin() < place_.number || may_be_header);
    });
  }

  CheckedPlace check_line() {
    std::set<uint64_t> lines;
    for (const MethodLines& each : methods_) lines.insert(each.lines.begin(), each.lines.end());
    const auto next = lines.lower_bound(place_.number);
    if (next != lines.end() && (*next == place_.number || leads_to(*next))) return at_line(*next);
    const std::string nearest = next == lines.end() ? format("The last line with code is {}.", *lines.rbegin())
                                : next == lines.begin()
                                    ? format("The first line with code is {}.", *next)
                                    : format("The nearest lines with code are {} and {}.", *std::prev(next), *next);
    if (may_have_unseen_classes()) {
      place_.is_in_library = methods_.front().holder->known->is_from_jdk;
      return unknown_place(place_, format("no class that is loaded has code at line {}. {}", place_.number, nearest));
    }
    return refuse_place(place_, files_, is_short(),
                        format("{} has no code at line {}. {}",
                               printable(is_surely_file() ? pattern_.file() : place_.pattern), place_.number, nearest));
  }

  CheckedPlace unknown() {
    std::vector<std::string> names = nearest_classes(classes_, is_surely_file() ? stem() : pattern_.names().text());
    for (std::string& name : names)
      name += format("{}:{}", is_surely_file() ? pattern_.file().substr(stem().size()) : "", place_.number);
    // A folder that agrees with no package of the JDK's rules out its files of that name.
    place_.is_in_library = !has_folder();
    if (!is_search_whole_) return unknown_place(place_, "there are too many classes to search for it.");
    return unknown_place(place_, format("no class that is loaded or on the class path has it.{}", offer_of(names)));
  }

  KnownClasses& classes_;
  Place place_;
  LinePattern pattern_;
  std::vector<ReadClass> files_;
  std::vector<MethodLines> methods_;
  std::set<std::string> source_paths_;
  bool is_search_whole_ = true;
};

}  // namespace

CheckedPlace check_line_place(KnownClasses& classes, const Place& place) { return LineCheck(classes, place).check(); }

}  // namespace vm::debugger
