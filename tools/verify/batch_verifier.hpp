#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/jdk_files/runtime_image.hpp"
#include "classfile/jar/class_container.hpp"
#include "classfile/verifier.hpp"
#include "launch/jdks/installed_jdks.hpp"

namespace vm {

struct BatchReport {
  struct Fault {
    std::string location;
    std::string error;  // Such as "VerifyError".
    std::string message;
  };

  size_t classes = 0;
  size_t methods = 0;
  std::vector<Fault> faults;
  // Each class that was not found, with the classes and methods that could not be checked without it.
  std::map<std::string, std::vector<std::string>> missing;
};

// Verifies class files with no VM. A class is looked for beside the class that needs it, then among the others to be
// verified, in the JDK, and on the class path. The constructor and each `add` throw std::runtime_error.
class BatchVerifier {
 public:
  BatchVerifier(Jdk jdk, VerifyMode mode);

  void add_subjects(const std::string& path);
  void add_class_path(const std::string& paths);                                 // Separated by colons.
  std::optional<NeededRelease> newest_needed() const { return newest_needed_; }  // By the subjects so far.
  BatchReport run();

 private:
  struct Subject {
    std::string location;
    std::unique_ptr<ClassFile> file;
  };
  // What one path holds.
  struct Group {
    std::vector<Subject> subjects;
    std::unordered_map<Symbol, const ClassFile*> by_name;
  };

  void add_package_root(const ClassContainer& source, const ClassFile& file);
  void add_manifest_dependencies(const std::vector<std::filesystem::path>& paths);
  void add_fault(const std::string& location, const ClassFileError& error);
  const ClassFile* look_up(const Group& group, Symbol name);
  std::unique_ptr<ClassFile> load_dependency(Symbol name) const;
  void verify(const Group& group, const Subject& subject);

  Jdk jdk_;
  VerifyMode mode_;
  RuntimeImage image_;
  std::list<Group> groups_;
  std::unordered_map<Symbol, const ClassFile*> subjects_by_name_;
  std::set<std::string> implied_paths_;  // The package roots and manifests' entries that are on the class path.
  std::vector<ClassContainer> class_path_;
  std::unordered_map<Symbol, std::unique_ptr<ClassFile>> dependencies_;  // Null for one that is missing.
  std::optional<NeededRelease> newest_needed_;
  BatchReport report_;
};

}  // namespace vm
