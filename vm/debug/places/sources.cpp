#include "debug/places/sources.hpp"

#include <algorithm>
#include <list>
#include <map>

#include "classfile/descriptor.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/program_files.hpp"
#include "debug/places/source_root.hpp"

namespace vm::debugger {
namespace {

// From a project's folder. Gradle's classes, in build/classes/java/main, are the farthest below that.
constexpr const char* source_layouts[] = {"src/main/java",   "src/main/kotlin", "src/test/java",
                                          "src/test/kotlin", "src/main/webapp", "src"};
constexpr int farthest_project_folder = 4;

std::vector<std::filesystem::path> likely_source_roots(const Options& run) {
  std::vector<std::filesystem::path> roots;
  std::error_code error;
  const auto add_project = [&](const std::filesystem::path& folder) {
    for (const char* layout : source_layouts) roots.push_back(folder / layout);
  };
  if (const auto file = launched_source(run); !file.empty()) roots.push_back(absolute(file, error).parent_path());
  for (const std::filesystem::path& entry : class_roots(run)) {
    std::filesystem::path each = canonical(entry, error);
    if (error) continue;
    roots.push_back(is_directory(each, error) ? each : each.parent_path() / (each.stem().string() + "-sources.jar"));
    for (int level = 0; level < farthest_project_folder; level++) add_project(each = each.parent_path());
  }
  roots.emplace_back(".");
  add_project(".");
  // Last, because a jar seldom holds sources, and each that is searched stays open.
  constexpr size_t most_jars = 8;
  std::vector<std::filesystem::path> entries = class_roots(run);
  entries.resize(std::min(entries.size(), most_jars));
  roots.insert(roots.end(), entries.begin(), entries.end());
  return roots;
}

// With slashes. Empty if no line declares one.
std::string declared_package(const SourceText& text) {
  constexpr std::string_view keyword = "package ";
  for (const std::string& line : text.lines) {
    const size_t start = line.find_first_not_of(" \t");
    if (start == std::string::npos || line.compare(start, keyword.size(), keyword) != 0) continue;
    std::string name = line.substr(start + keyword.size());
    name.resize(std::min(name.find_first_of(";/"), name.size()));
    std::erase_if(name, [](char letter) { return letter == ' ' || letter == '\t' || letter == '`'; });
    return with_slashes(name);
  }
  return "";
}

// For a file that is not where its package says, and so may only have the same name.
bool may_be_source_at(const SourceText& text, const std::string& entry, const std::string& path) {
  if (path.ends_with(".java") || path.ends_with(".kt")) return declared_package(text) == package_of(path);
  return ('/' + entry).ends_with('/' + path) || ('/' + path).ends_with('/' + entry);
}

// A class may name any path, but nothing outside a root is read.
std::string path_below_root(const SourceLine& line) {
  const std::filesystem::path path =
      std::filesystem::path(line.path.empty() ? line.file : line.path).lexically_normal().relative_path();
  return path.empty() || *path.begin() == ".." ? path.filename() : path;
}

}  // namespace

class Sources::Finder {
 public:
  explicit Finder(const Options& run) : run_(run) {
    for (const std::string& entry : run.trace.source_path) {
      try {
        given_.emplace_back(run.jdk, entry.empty() ? "." : entry);
      } catch (const BadCommand& error) {
        faults.emplace_back(error.what());
      }
    }
  }

  void add_root(const std::string& path) {
    SourceRoot added(run_.jdk, path);
    given_.remove_if([&](const SourceRoot& each) { return each.path() == added.path(); });
    given_.push_front(std::move(added));
    found_.clear();
  }

  std::vector<std::string> roots() const {
    std::vector<std::string> paths;
    for (const SourceRoot& each : given_) paths.push_back(each.path());
    return paths;
  }

  const SourceText* find(const std::string& path, bool is_from_jdk) {
    const auto [known, is_new] = found_.try_emplace({path, is_from_jdk});
    if (!is_new) return known->second;
    std::optional<SourceText> text = search(given_, path, true);
    if (!text) text = search(is_from_jdk ? jdk_roots() : likely_roots(), path, is_from_jdk);
    if (text) known->second = &texts_.emplace_back(std::move(*text));
    return known->second;
  }

  std::vector<std::string> faults;

 private:
  using Roots = std::list<SourceRoot>;

  // A root that was only guessed may be any large folder, so it is not searched in depth.
  static std::optional<SourceText> search(Roots& roots, const std::string& path, bool goes_deep) {
    for (const SourceRoot& root : roots) {
      if (auto text = root.read(path)) return text;
    }
    for (SourceRoot& root : roots) {
      std::vector<std::string> entries;
      if (goes_deep) entries = root.entries_named(path.substr(path.rfind('/') + 1));
      // Kotlin's custom is to leave out the folders that all packages share.
      for (size_t at = 0; (at = path.find('/', at)) != std::string::npos;) entries.push_back(path.substr(++at));
      for (const std::string& entry : entries) {
        if (auto text = root.read(entry); text && may_be_source_at(*text, entry, path)) return text;
      }
    }
    return {};
  }

  Roots open_existing(const std::vector<std::filesystem::path>& paths) const {
    Roots roots;
    for (const std::filesystem::path& path : paths) {
      if (std::error_code error; !exists(path, error)) continue;
      try {
        SourceRoot root(run_.jdk, path);
        if (std::ranges::count(roots, root.path(), &SourceRoot::path) == 0) roots.push_back(std::move(root));
      } catch (const BadCommand&) {
        // The user did not ask for it.
      }
    }
    return roots;
  }

  Roots& likely_roots() { return likely_ ? *likely_ : likely_.emplace(open_existing(likely_source_roots(run_))); }
  Roots& jdk_roots() { return jdk_ ? *jdk_ : jdk_.emplace(open_existing({run_.jdk + "/lib/src.zip"})); }

  const Options& run_;
  Roots given_;
  std::optional<Roots> likely_;
  std::optional<Roots> jdk_;
  std::map<std::pair<std::string, bool>, const SourceText*> found_;
  std::list<SourceText> texts_;  // Kept for good, since callers hold on to them.
};

Sources::Sources(const Options& run) : finder_(std::make_unique<Finder>(run)) {}

Sources::~Sources() = default;

void Sources::add_root(const std::string& path) { finder_->add_root(path); }

std::vector<std::string> Sources::roots() const { return finder_->roots(); }

const std::vector<std::string>& Sources::faults() const { return finder_->faults; }

const SourceText* Sources::find(const SourceLine& line, bool is_from_jdk) {
  return line.file.empty() ? nullptr : finder_->find(path_below_root(line), is_from_jdk);
}

}  // namespace vm::debugger
