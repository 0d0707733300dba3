#include "loader/boot_sources.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/settings/options.hpp"
#include "loader/loader.hpp"
#include "loader/module_table.hpp"
#include "runtime/recording.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

// A package that was made at run time, such as a proxy's, has none.
std::optional<std::string> source_of_package(Symbol package) {
  const ModuleRecord& module = module_of_package(LoaderData::boot(), package);
  if (!module.is_named()) return Loader::get().boot_sources.path_of_package(package);
  return module.location ? std::optional(std::string(module.location.view())) : std::nullopt;
}

}  // namespace

BootSources::BootSources() {
  for (const std::string& paths : options().boot_class_path) appended_.append(paths);
  has_appended_ = !appended_.empty();
  for (const auto& [key, value] : options().properties) {
    const size_t equals = value.find('=');
    if (!key.starts_with("jdk.module.patch.") || equals == std::string::npos) continue;
    patches_[Symbol::of(value.substr(0, equals))].append(value.substr(equals + 1));
  }
}

std::optional<FoundClass> BootSources::read_class(Symbol name) {
  const CountedSymbol package(package_of(name.view()));
  const Symbol module = module_of_package(LoaderData::boot(), package).name;
  if (!module) {
    if (!has_appended_ || !is_legal_class_name(name.view())) return std::nullopt;
    return search(appended_, name, package);
  }
  if (const auto patch = patches_.find(module); patch != patches_.end()) {
    if (std::optional<FoundClass> found = search(patch->second, name, package)) return found;
  }
  FoundClass found{.origin = std::string("jrt:/").append(module.view()), .is_from_image = true};
  if (module == "java.base"_symbol) found.parsed = image_classes.take_parsed(name);
  if (found.parsed != nullptr) return found;
  std::optional<std::vector<uint8_t>> bytes = image_classes.image().read_class(module.c_str(), name.view());
  if (!bytes) return std::nullopt;
  found.bytes = std::move(*bytes);
  return found;
}

// A replay opens none of the files.
std::optional<FoundClass> BootSources::search(ClassPath& path, Symbol name, Symbol package) {
  std::string origin;
  const std::string bytes = recorded_text([&] {
    const SafeRegion safe;
    const std::lock_guard lock(mutex_);
    const FoundClass found = path.find(name.view()).value_or(FoundClass());
    origin = found.origin;
    return std::string(found.bytes.begin(), found.bytes.end());
  });
  origin = recorded_text([&] { return origin; });
  if (origin.empty()) return std::nullopt;
  const SafeRegion safe;
  const std::lock_guard lock(mutex_);
  package_paths_.try_emplace(Symbol::of(package.view()), origin);
  return FoundClass{{bytes.begin(), bytes.end()}, origin};
}

void BootSources::append(const std::string& jar) {
  const SafeRegion safe;
  const std::lock_guard lock(mutex_);
  if (!options().recording.is_replayed) appended_.append_now(jar);
  has_appended_ = true;
}

std::optional<std::string> BootSources::path_of_package(Symbol package) {
  const SafeRegion safe;
  const std::lock_guard lock(mutex_);
  const auto found = package_paths_.find(package);
  return found != package_paths_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<Symbol> boot_packages() {
  std::vector<Symbol> packages;
  std::unordered_set<Symbol> seen{Symbol::of("")};
  for (const Klass* klass : LoaderData::boot().classes()) {
    if (seen.insert(klass->package()).second) packages.push_back(klass->package());
  }
  std::erase_if(packages, [](Symbol package) { return !source_of_package(package); });
  return packages;
}

std::optional<std::string> boot_package_location(Symbol package) {
  const std::vector<Klass*> classes = LoaderData::boot().classes();
  const auto is_in_package = [&](const Klass* klass) { return klass->package() == package; };
  return std::any_of(classes.begin(), classes.end(), is_in_package) ? source_of_package(package) : std::nullopt;
}

}  // namespace vm
