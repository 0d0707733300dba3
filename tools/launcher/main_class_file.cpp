#include "main_class_file.hpp"

#include <filesystem>
#include <optional>

#include "../commands.hpp"
#include "base/format.hpp"
#include "base/jdk_home.hpp"
#include "base/printable.hpp"
#include "classfile/class_file.hpp"
#include "files.hpp"

namespace vm {
namespace {

namespace fs = std::filesystem;

constexpr int version_of_java_0 = 44;
constexpr std::string_view magic = "\xCA\xFE\xBA\xBE";

void check_header(const std::string& shown, std::string_view bytes) {
  if (bytes.empty()) throw CommandError(format("{} is empty.\n    Compile it again with javac.", shown));
  if (!magic.starts_with(bytes.substr(0, magic.size()))) {
    throw CommandError(
        format("{} is not a class file: it does not begin with CAFEBABE.\n    Name a .class file that javac made, a "
               ".jar or a .java file.",
               shown));
  }
  if (bytes.size() < 8) return;
  const int version = static_cast<uint8_t>(bytes[6]) << 8 | static_cast<uint8_t>(bytes[7]);
  if (version > version_of_java_0 + supported_release) {
    throw CommandError(format(
        "{0} is class file version {1} (Java {2}), but the JDK in use is {3}.\n    Compile with javac --release {3}.",
        shown, version, version - version_of_java_0, supported_release));
  }
}

std::string class_name_in(const std::string& shown, std::string_view bytes, bool enable_preview) {
  try {
    const ParseOptions how{{}, version_of_java_0 + supported_release, enable_preview};
    return std::string(parse_class_file({bytes.begin(), bytes.end()}, how)->name.view());
  } catch (const ClassFileError& error) {
    const bool is_about_version = std::string_view(error.java_class()).ends_with("VersionError");
    throw CommandError(format("cannot load {}: {}\n    {}.", shown, printable(error.what()),
                              is_about_version
                                  ? "Pass --enable-preview if it uses preview features, or compile it again"
                                  : "It is damaged or cut off: compile or copy it again"));
  }
}

// What remains of `path` without the trailing components `tail`.
std::optional<fs::path> without_tail(const fs::path& path, const std::string& tail) {
  const std::string& text = path.native();
  if (!text.ends_with('/' + tail)) return std::nullopt;
  return fs::path(text.substr(0, text.size() - tail.size())).parent_path();
}

// A colon would split the entry in two, but the path from the working folder may have none.
std::string class_path_entry(const fs::path& folder) {
  if (folder.native().find(':') == std::string::npos) return folder;
  const fs::path relative = fs::relative(folder);
  if (relative.native().find(':') == std::string::npos) return relative;
  throw CommandError(format("{} cannot be on the class path, because of its colon.\n    Run from inside that folder.",
                            printable(folder.native())));
}

}  // namespace

MainClassFile read_main_class_file(const std::string& path, bool enable_preview) {
  std::string bytes = read_users_file(path, "Check the path, or compile the class with javac");
  check_header(printable(path), bytes);
  const std::string name = class_name_in(printable(path), bytes, enable_preview);

  const fs::path file = fs::canonical(fs::absolute(path).parent_path()) / fs::path(path).filename();
  for (const fs::path& candidate : {file, fs::weakly_canonical(file)}) {
    if (const auto root = without_tail(candidate, name + ".class")) return {name, class_path_entry(*root), ""};
  }
  const fs::path folder = file.parent_path();
  const std::string package = fs::path(name).parent_path();
  return {name, class_path_entry(without_tail(folder, package).value_or(folder)), std::move(bytes)};
}

}  // namespace vm
