// Checks METHOD and METHOD@BCI.
#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "base/text/printable.hpp"
#include "classfile/attributes.hpp"
#include "classfile/instruction_text.hpp"
#include "classfile/source_map.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/nearest_names.hpp"
#include "debug/places/place_checks.hpp"

namespace vm::debugger {
namespace {

class MethodCheck {
 public:
  MethodCheck(KnownClasses& classes, const Place& place)
      : classes_(classes), place_(place), pattern_(place.pattern), qualifier_(pattern_.qualifier()) {}

  CheckedPlace check() {
    std::vector<ReadClass> owners;
    for (const bool from_jdk : {false, true}) {
      std::vector<ReadClass> files;
      const std::string word = pattern_.last_word();
      const bool is_bare_word = qualifier_.text().empty() && !pattern_.is_glob() && is_ascii(word);
      const bool is_whole = classes_.read(candidates(from_jdk), files, is_bare_word ? word : "");
      // A jar may have a class of that name by chance, which yields only to one that is in use.
      if (!owners.empty()) std::erase_if(files, [](const ReadClass& each) { return !each.is_loaded(); });
      if (const std::vector<Match> matches = matches_in(files); !matches.empty()) return check_bci(files, matches);
      if (!is_whole) return unknown_place(place_, "there are too many classes to search for it.");
      std::erase_if(files, [&](const ReadClass& each) { return !qualifier_.fits(each.known->name); });
      if (!files.empty() && !qualifier_.is_glob()) owners = std::move(files);
      if (!owners.empty() && owners.front().is_loaded()) break;
    }
    return owners.empty() ? unknown() : lacking_method(owners);
  }

 private:
  struct Match {
    const ReadClass* holder;
    const MethodInfo* method;
  };

  // A glob may fit the whole JDK, and a sample of it is enough.
  KnownClasses::List candidates(bool from_jdk) {
    constexpr size_t most_of_jdk = 3000;
    KnownClasses::List found = classes_for_methods(classes_, from_jdk, pattern_);
    if (from_jdk && found.size() > most_of_jdk) found.resize(most_of_jdk);
    return found;
  }

  bool is_short_for(const ReadClass& holder) const {
    const std::string& name = holder.known->name;
    return !pattern_.text().starts_with(name.substr(0, name.find('/')) + '.');
  }

  std::vector<Match> matches_in(const std::vector<ReadClass>& files) const {
    std::vector<Match> matches;
    for (const ReadClass& each : files) {
      for (const MethodInfo& method : each.file->methods) {
        if (pattern_.fits_method(each.known->name, to_utf8(method.name.view()))) matches.push_back({&each, &method});
      }
    }
    return matches;
  }

  CheckedPlace check_bci(const std::vector<ReadClass>& files, const std::vector<Match>& matches) const {
    std::set<uint64_t> bcis;
    std::set<int> lines;
    std::vector<const ReadClass*> holders;
    for (const auto& [holder, method] : matches) {
      for (const Instruction instruction : method->code.instructions()) {
        bcis.insert(instruction.bci());
        if (instruction.bci() > place_.number) break;
        if (instruction.bci() < place_.number) continue;
        holders.push_back(holder);
        if (lines.size() > 1) continue;
        lines.insert(SourceMap(*holder->file)
                         .translate(line_number_at(holder->file->pool, method->code, instruction.bci()))
                         .line);
      }
    }
    const bool is_short = is_short_for(*matches.front().holder);
    if (holders.empty()) return refuse_place(place_, files, is_short, lacking_bci(matches.front(), bcis));
    CheckedPlace checked = found_place(place_, holders, is_short);
    if (lines.size() == 1) checked.line = *lines.begin();
    return checked;
  }

  std::string lacking_bci(const Match& first, const std::set<uint64_t>& bcis) const {
    const std::string method = escaped(first.method->name.view());
    const std::string name = format("{}.{}", shown_class(*first.holder), method);
    if (bcis.empty() && first.method->flags.is_native()) {
      return format("{} is native, so it has no bytecode to stop at. Stop in its caller.", name);
    }
    if (bcis.empty()) {
      return format("{} is abstract, so it has no bytecode to stop at. Name a class that implements it.", name);
    }
    const auto after = bcis.upper_bound(place_.number);
    return format("{} has no instruction at bci {}. {}", printable(place_.pattern), place_.number,
                  after == bcis.end() ? format("The last is at {}.", *bcis.rbegin())
                                      : format("The nearest are at {} and {}.", *std::prev(after), *after));
  }

  // Empty if no superclass or interface declares it.
  std::string ancestor_with_method(const ClassFile& file) {
    std::set<std::string> seen;
    std::deque<std::string> waiting{to_utf8(file.name.view())};
    for (; !waiting.empty(); waiting.pop_front()) {
      const ReadClass each = seen.insert(waiting.front()).second ? classes_.read(waiting.front()) : ReadClass{};
      if (each.file == nullptr) continue;
      for (const MethodInfo& method : each.file->methods) {
        if (to_utf8(method.name.view()) == pattern_.last_word() && !method.name.view().starts_with('<'))
          return shown_class(each);
      }
      if (each.file->super_name) waiting.push_back(to_utf8(each.file->super_name.view()));
      for (const Symbol name : each.file->interfaces) waiting.push_back(to_utf8(name.view()));
    }
    return "";
  }

  CheckedPlace lacking_method(const std::vector<ReadClass>& owners) {
    const std::string word = pattern_.last_word();
    std::vector<std::string> names;
    for (const ReadClass& each : owners) {
      for (const MethodInfo& method : each.file->methods) names.push_back(to_utf8(method.name.view()));
      for (const InnerClass& inner : inner_classes(*each.file)) {
        const std::string name = to_utf8(each.file->pool.class_name(inner.inner_index).view());
        if (pattern_.fits(name))
          return unknown_place(place_, format("{} is not loaded yet.", printable(pattern_.text())));
      }
    }
    const ReadClass& first = owners.front();
    // A constructor is written with its class's name in the source.
    names = NamePattern(word).fits(first.known->name) && !pattern_.is_glob() ? std::vector<std::string>{"<init>"}
                                                                             : nearest_names(word, names);
    for (std::string& name : names) name.insert(0, qualifier_.text() + '.');
    const std::string ancestor = ancestor_with_method(*first.file);
    return refuse_place(
        place_, owners, is_short_for(first),
        ancestor.empty() ? format("{} has no method {}.{}", shown_class(first), printable(word), offer_of(names))
                         : format("{0} inherits {1}. Write `{2}.{1}`.", shown_class(first), printable(word), ancestor));
  }

  CheckedPlace unknown() {
    std::vector<std::string> names;
    if (pattern_.is_glob()) return unknown_place(place_, "it fits no method that is loaded or on the class path.");
    if (qualifier_.text().empty()) {
      std::vector<ReadClass> files;
      KnownClasses::List sample = classes_.select(false, [](const KnownClass&) { return true; });
      constexpr size_t most_read = 1000;
      sample.resize(std::min(sample.size(), most_read));
      classes_.read(sample, files);
      for (const ReadClass& each : files) {
        for (const MethodInfo& method : each.file->methods) names.push_back(to_utf8(method.name.view()));
      }
      names = nearest_names(pattern_.text(), names);
    } else {
      names = nearest_classes(classes_, qualifier_.text());
      for (std::string& name : names) name += '.' + pattern_.last_word();
    }
    // The name of a class begins with a capital, by custom.
    if (const char first = pattern_.last_word()[0]; first >= 'A' && first <= 'Z') {
      if (auto whole = nearest_classes(classes_, pattern_.text()); !whole.empty()) names = std::move(whole);
    }
    return unknown_place(place_, format("no class that is loaded or on the class path has it.{}", offer_of(names)));
  }

  KnownClasses& classes_;
  const Place& place_;
  NamePattern pattern_;
  NamePattern qualifier_;
};

}  // namespace

CheckedPlace check_method_place(KnownClasses& classes, const Place& place) {
  return MethodCheck(classes, place).check();
}

}  // namespace vm::debugger
