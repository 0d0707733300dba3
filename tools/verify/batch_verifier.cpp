#include "batch_verifier.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "base/format.hpp"
#include "base/settings/releases.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"
#include "flat_hierarchy.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

ParseOptions options_for(int release) {
  return {.newest_version = static_cast<uint16_t>(class_version_of(release)), .enable_preview = true};
}

// Module descriptors, and the parts of a multi-release jar that are meant for newer JDKs.
bool is_never_loaded(const std::string& entry, int release) {
  if (fs::path(entry).filename() == "module-info.class") return true;
  constexpr std::string_view versions = "META-INF/versions/";
  return entry.starts_with(versions) && std::strtol(&entry[versions.size()], nullptr, 10) > release;
}

}  // namespace

BatchVerifier::BatchVerifier(Jdk jdk, VerifyMode mode) : jdk_(std::move(jdk)), mode_(mode), image_(jdk_.home) {}

void BatchVerifier::add_subjects(const std::string& path) {
  const ClassContainer source(jdk_.home, path);
  Group& group = groups_.emplace_back();
  std::unordered_map<Symbol, ptrdiff_t> ranks;
  for (const std::string& entry : source.entries()) {
    if (is_never_loaded(entry, jdk_.release)) continue;
    report_.classes++;
    std::string location = source.location(entry);
    std::optional<std::vector<uint8_t>> bytes = source.read(entry);
    if (!bytes) {
      report_.faults.push_back({location, "IOException", "the file is damaged or may not be read"});
      continue;
    }
    const std::optional<NeededRelease> needed = NeededRelease::of_class(*bytes);
    if (needed && (!newest_needed_ || *needed > *newest_needed_)) newest_needed_ = needed;
    try {
      std::unique_ptr<ClassFile> file = parse_class_file(std::move(*bytes), options_for(jdk_.release));
      if (source.is_single_file()) add_package_root(source, *file);
      // Of several copies, other classes see the one that a loader would find.
      const std::vector<std::string> places = source.entries_for(file->name.view(), jdk_.release);
      const auto rank = std::find(places.begin(), places.end(), entry) - places.begin();
      if (const auto [best, is_first] = ranks.try_emplace(file->name, rank); is_first || rank < best->second) {
        best->second = rank;
        group.by_name[file->name] = file.get();
      }
      group.subjects.push_back({std::move(location), std::move(file)});
    } catch (const ClassFileError& error) {
      add_fault(location, error);
    }
  }
  subjects_by_name_.insert(group.by_name.begin(), group.by_name.end());
  add_manifest_dependencies(source.manifest_dependencies());
}

// As a class loader does, this passes over those that cannot be read.
void BatchVerifier::add_manifest_dependencies(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    if (!implied_paths_.insert(path).second) continue;
    try {
      add_manifest_dependencies(class_path_.emplace_back(jdk_.home, path).manifest_dependencies());
    } catch (const std::runtime_error&) {
      continue;
    }
  }
}

// So that a lone class file finds its siblings, as it does when it is run.
void BatchVerifier::add_package_root(const ClassContainer& source, const ClassFile& file) {
  fs::path root = source.root() / ".";
  const std::string_view name = file.name.view();
  for (auto depth = std::count(name.begin(), name.end(), '/'); depth > 0; depth--) root /= "..";
  if (std::error_code error; fs::is_directory(root, error) && implied_paths_.insert(root).second) {
    class_path_.emplace_back(jdk_.home, root);
  }
}

void BatchVerifier::add_class_path(const std::string& paths) {
  std::istringstream in(paths);
  for (std::string path; std::getline(in, path, ':');) {
    add_manifest_dependencies(class_path_.emplace_back(jdk_.home, path.empty() ? "." : path).manifest_dependencies());
  }
}

void BatchVerifier::add_fault(const std::string& location, const ClassFileError& error) {
  report_.faults.push_back({location, fs::path(error.java_class()).filename(), error.what()});
}

const ClassFile* BatchVerifier::look_up(const Group& group, Symbol name) {
  if (const auto near = group.by_name.find(name); near != group.by_name.end()) return near->second;
  if (const auto far = subjects_by_name_.find(name); far != subjects_by_name_.end()) return far->second;
  const auto [place, is_new] = dependencies_.try_emplace(name);
  if (is_new) place->second = load_dependency(name);
  return place->second.get();
}

// One that is malformed, or is another class, is as good as missing: it is no fault of the class that needs it.
std::unique_ptr<ClassFile> BatchVerifier::load_dependency(Symbol name) const {
  std::optional<std::vector<uint8_t>> bytes = image_.read_class(name.view());
  ParseOptions options = options_for(jdk_.release);
  options.trusted = bytes.has_value();
  for (auto source = class_path_.begin(); !bytes && source != class_path_.end(); ++source) {
    for (const std::string& entry : source->entries_for(name.view(), jdk_.release)) {
      if (!bytes) bytes = source->read(entry);
    }
  }
  if (!bytes) return nullptr;
  try {
    std::unique_ptr<ClassFile> file = parse_class_file(std::move(*bytes), options);
    return file->name == name ? std::move(file) : nullptr;
  } catch (const ClassFileError&) {
    return nullptr;
  }
}

void BatchVerifier::verify(const Group& group, const Subject& subject) {
  const ClassFile& file = *subject.file;
  FlatHierarchy hierarchy(file, [&](Symbol name) { return look_up(group, name); });
  ClassVerifier verifier(file, hierarchy, mode_);
  const auto attempt = [&](const MethodInfo* method) {
    try {
      method != nullptr ? verifier.verify(*method) : hierarchy.check_supertypes();
    } catch (const ClassFileError& error) {
      add_fault(subject.location, error);
    } catch (const MissingClass& missing) {
      report_.missing[shown(missing.name)].push_back(shown(file.name) +
                                                     (method != nullptr ? "." + escaped(method->name.view()) : ""));
    }
  };
  attempt(nullptr);
  for (const MethodInfo& method : file.methods) attempt(&method);
  report_.methods += file.methods.size();
}

BatchReport BatchVerifier::run() {
  for (const Group& group : groups_) {
    for (const Subject& subject : group.subjects) verify(group, subject);
  }
  return std::move(report_);
}

}  // namespace vm
