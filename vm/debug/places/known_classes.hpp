#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/jdk_files/runtime_image.hpp"
#include "classfile/class_file.hpp"
#include "classfile/jar/class_container.hpp"
#include "debug/places/catalog.hpp"

namespace vm::debugger {

struct KnownClass {
  bool is_stored() const { return container != nullptr || is_in_image; }

  std::string name;  // In UTF-8, with slashes.
  bool is_from_jdk = false;
  bool is_in_image = false;
  const ClassContainer* container = nullptr;
  std::string entry = {};
  std::string loaded_name = {};  // As the run has it. Empty unless it is loaded.
  // The hashes of words that its stored bytes do not hold, so that a second search of many jars is quick.
  mutable std::vector<size_t> absent_words = {};
};

struct ReadClass {
  bool is_loaded() const { return !known->loaded_name.empty(); }

  const KnownClass* known;
  std::unique_ptr<ClassFile> file;  // Its code is well formed.
};

// The classes that are loaded, on the program's paths, or in the JDK's image.
class KnownClasses {
 public:
  using List = std::vector<const KnownClass*>;

  KnownClasses(const Options& run, Catalog::LoadedClasses loaded);

  // Asks the run what it has loaded by now. Earlier lists and classes become invalid.
  void refresh();
  // The JDK's or the program's, whose names pass the test. The loaded ones come first.
  List select(bool from_jdk, const std::function<bool(const KnownClass&)>& test);
  // Those whose bytes hold `word`, without any that is damaged. False if it ran out of time, which takes very many.
  bool read(const List& classes, std::vector<ReadClass>& files, std::string_view word = {});
  // Its `file` is null if there is none of that name.
  ReadClass read(std::string_view name);

 private:
  void add_root(const std::filesystem::path& root, std::deque<std::filesystem::path>& more);
  void add_image();
  std::optional<std::vector<uint8_t>> stored_bytes(const KnownClass& known) const;
  std::vector<std::vector<uint8_t>> versions_of(const KnownClass& known) const;

  const Options& run_;
  Catalog::LoadedClasses loaded_;
  std::deque<ClassContainer> containers_;
  std::unique_ptr<RuntimeImage> image_;
  bool has_tried_image_ = false;
  std::map<std::string, KnownClass, std::less<>> classes_;
};

}  // namespace vm::debugger
