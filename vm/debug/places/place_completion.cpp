#include "debug/places/place_completion.hpp"

#include <algorithm>
#include <set>

#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/places/name_pattern.hpp"

namespace vm::debugger {
namespace {

std::string simple_name_of(const KnownClass& known) { return known.name.substr(known.name.rfind('/') + 1); }

class PlaceWords {
 public:
  PlaceWords(KnownClasses& classes, const std::string& start) : classes_(classes), start_(start) {}

  // A package is completed a level at a time, as a shell completes a path.
  void add_classes(bool from_jdk) {
    for (const KnownClass* each : classes_.select(from_jdk, [](const KnownClass&) { return true; })) {
      const std::string name = with_dots(each->name);
      const size_t dot = name.find('.', start_.size());
      add(dot == std::string::npos ? name : name.substr(0, dot + 1));
      add(simple_name_of(*each));
    }
  }

  void add_methods_and_files(bool from_jdk) {
    constexpr size_t most_read = 300;
    const size_t dot = start_.rfind('.');
    const std::string before = dot == std::string::npos ? "" : start_.substr(0, dot);
    const NamePattern holder(before);
    KnownClasses::List named = classes_.select(from_jdk, [&](const KnownClass& each) {
      const bool is_running = !from_jdk && !each.loaded_name.empty();
      return holder.fits(each.name) || is_running || (!from_jdk && simple_name_of(each).starts_with(start_));
    });
    std::stable_partition(named.begin(), named.end(), [&](const KnownClass* each) { return holder.fits(each->name); });
    named.resize(std::min(named.size(), most_read));
    std::vector<ReadClass> files;
    classes_.read(named, files);
    for (const ReadClass& each : files) {
      if (const Symbol file = source_file(*each.file)) add(to_utf8(file.view()));
      if (before.empty() ? !each.is_loaded() : !holder.fits(each.known->name)) continue;
      for (const MethodInfo& method : each.file->methods) {
        if (!method.code.bytes.empty()) add((before.empty() ? "" : before + '.') + to_utf8(method.name.view()));
      }
    }
  }

  std::vector<std::string> all() const { return {words_.begin(), words_.end()}; }

 private:
  void add(const std::string& word) {
    if (word.starts_with(start_)) words_.insert(word);
  }

  KnownClasses& classes_;
  const std::string& start_;
  std::set<std::string> words_;
};

}  // namespace

std::vector<std::string> complete_place(KnownClasses& classes, const std::string& start, bool wants_only_classes) {
  PlaceWords words(classes, start);
  for (const bool from_jdk : {false, true}) {
    if (!words.all().empty()) break;
    words.add_classes(from_jdk);
    if (!wants_only_classes) words.add_methods_and_files(from_jdk);
  }
  return words.all();
}

}  // namespace vm::debugger
