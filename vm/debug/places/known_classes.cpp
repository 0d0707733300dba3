#include "debug/places/known_classes.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <utility>

#include "classfile/instruction_text.hpp"
#include "debug/places/program_files.hpp"

namespace vm::debugger {
namespace {

// Empty if the entry is no class's. An executable jar or a war keeps its classes in a folder.
std::string class_name_of_entry(std::string_view entry) {
  constexpr std::string_view suffix = ".class";
  if (!entry.ends_with(suffix) || entry.ends_with("module-info.class") || entry.starts_with("META-INF/")) return "";
  for (const std::string_view folder : {"BOOT-INF/classes/", "WEB-INF/classes/"}) {
    if (entry.starts_with(folder)) entry.remove_prefix(folder.size());
  }
  return std::string(entry.substr(0, entry.size() - suffix.size()));
}

// Null if it is damaged. Nothing has verified a class that is not linked yet.
std::unique_ptr<ClassFile> parse_if_sound(std::vector<uint8_t> bytes) {
  try {
    auto file = parse_class_file(std::move(bytes), {.newest_version = UINT16_MAX, .enable_preview = true});
    for (const MethodInfo& method : file->methods) {
      for (uint32_t bci = 0; bci < method.code.bytes.size();) bci += checked_length(method.code.bytes, bci);
    }
    return file;
  } catch (const ClassFileError&) {
    return nullptr;
  } catch (const MalformedInstruction&) {
    return nullptr;
  }
}

}  // namespace

KnownClasses::KnownClasses(const Options& run, Catalog::LoadedClasses loaded) : run_(run), loaded_(std::move(loaded)) {
  const std::vector<std::filesystem::path> roots = class_roots(run);
  std::set<std::filesystem::path> seen;
  for (std::deque waiting(roots.begin(), roots.end()); !waiting.empty(); waiting.pop_front()) {
    std::error_code error;
    if (seen.insert(canonical(waiting.front(), error)).second && !error) add_root(waiting.front(), waiting);
  }
}

void KnownClasses::add_root(const std::filesystem::path& root, std::deque<std::filesystem::path>& more) {
  try {
    const ClassContainer& container = containers_.emplace_back(run_.jdk, root);
    for (const std::string& entry : is_directory(root) ? list_folder(root).files : container.entries()) {
      const std::string name = class_name_of_entry(entry);
      if (!name.empty()) classes_.try_emplace(name, KnownClass{.name = name, .container = &container, .entry = entry});
    }
    std::ranges::copy(container.manifest_dependencies(), std::back_inserter(more));
  } catch (const std::runtime_error&) {
    // As for a class loader, what cannot be read holds no classes.
  }
}

// Only once the JDK is asked for, since it has tens of thousands of classes.
void KnownClasses::add_image() {
  if (std::exchange(has_tried_image_, true)) return;
  try {
    image_ = std::make_unique<RuntimeImage>(run_.jdk);
  } catch (const std::runtime_error&) {
    return;  // The loaded classes are still known.
  }
  image_->for_each_class([&](const char* /*module*/, const std::string& name) {
    KnownClass& known = classes_.try_emplace(name, KnownClass{.name = name, .is_from_jdk = true}).first->second;
    known.is_in_image = known.is_from_jdk;
  });
}

void KnownClasses::refresh() {
  std::erase_if(classes_, [](const auto& each) { return !each.second.is_stored(); });
  for (auto& each : classes_) each.second.loaded_name.clear();
  for (const LoadedClass& each : loaded_.list()) {
    const std::string name = to_utf8(each.name);
    KnownClass& known = classes_[name];
    known.name = name;
    known.is_from_jdk = each.is_from_jdk;
    known.loaded_name = each.name;
  }
}

KnownClasses::List KnownClasses::select(bool from_jdk, const std::function<bool(const KnownClass&)>& test) {
  if (from_jdk) add_image();
  List found;
  for (const auto& each : classes_) {
    if (each.second.is_from_jdk == from_jdk && test(each.second)) found.push_back(&each.second);
  }
  std::stable_partition(found.begin(), found.end(), [](const KnownClass* each) { return !each->loaded_name.empty(); });
  return found;
}

std::optional<std::vector<uint8_t>> KnownClasses::stored_bytes(const KnownClass& known) const {
  if (known.is_in_image) return image_->read_class(known.name);
  if (known.container == nullptr) return {};
  for (const std::string& entry : known.container->entries_for(known.name, run_.release)) {
    if (auto bytes = known.container->read(entry)) return bytes;
  }
  return known.container->read(known.entry);
}

// The run's own bytes are the truth: the file may have been compiled again, or an agent may have changed it.
std::vector<std::vector<uint8_t>> KnownClasses::versions_of(const KnownClass& known) const {
  std::vector<std::vector<uint8_t>> versions;
  if (!known.loaded_name.empty() && !known.is_in_image) {
    for (const std::string& bytes : loaded_.files({known.loaded_name}))
      versions.emplace_back(bytes.begin(), bytes.end());
  }
  if (auto bytes = versions.empty() ? stored_bytes(known) : std::nullopt) versions.push_back(std::move(*bytes));
  return versions;
}

bool KnownClasses::read(const List& classes, std::vector<ReadClass>& files, std::string_view word) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  const size_t hash = std::hash<std::string_view>()(word);
  for (const KnownClass* known : classes) {
    const bool is_loaded = !known->loaded_name.empty();
    if (!is_loaded && std::ranges::count(known->absent_words, hash) != 0) continue;
    if (std::chrono::steady_clock::now() > deadline) return false;
    for (std::vector<uint8_t>& bytes : versions_of(*known)) {
      if (std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).find(word) ==
          std::string_view::npos) {
        if (!is_loaded) known->absent_words.push_back(hash);
        continue;
      }
      std::unique_ptr<ClassFile> file = parse_if_sound(std::move(bytes));
      // A folder of the class path may hold another tree of classes, which no loader finds there.
      if (file != nullptr && to_utf8(file->name.view()) == known->name) files.push_back({known, std::move(file)});
    }
  }
  return true;
}

ReadClass KnownClasses::read(std::string_view name) {
  if (!classes_.contains(name)) add_image();
  std::vector<ReadClass> files;
  if (const auto found = classes_.find(name); found != classes_.end()) read({&found->second}, files);
  return files.empty() ? ReadClass{} : std::move(files.front());
}

}  // namespace vm::debugger
