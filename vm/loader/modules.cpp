#include "loader/modules.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "base/format.hpp"
#include "loader/constraints.hpp"
#include "loader/loader.hpp"
#include "loader/loader_tables.hpp"
#include "object/known_reflection.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

ModuleTable& table_of(LoaderData& loader) { return LoaderTables::of(loader).modules; }

LoaderData& loader_of_module(Handle module) { return LoaderData::of(module.get_ref(known::module_loader)); }

ModuleRecord& record_of(Handle module) {
  auto* named = require_non_null(module).get<ModuleRecord*>(known::module_record);
  return named != nullptr ? *named : table_of(loader_of_module(module)).unnamed;
}

bool contains(const std::vector<ModuleId>& modules, const ModuleRecord& module) {
  return std::find(modules.begin(), modules.end(), module.id) != modules.end();
}

void add_once(std::vector<ModuleId>& modules, const ModuleRecord& module) {
  if (!contains(modules, module)) modules.push_back(module.id);
}

// Why the loader cannot have such a module; empty if it can. Under the lock.
std::string find_conflict(const ModuleTable& table, Symbol name, const std::vector<CountedSymbol>& packages) {
  if (const auto same = table.named.find(name); same != table.named.end() && same->second.root != nullptr) {
    return format("Module {} is already defined", name.view());
  }
  for (const CountedSymbol& package : packages) {
    const auto taken = table.packages.find(package);
    if (taken == table.packages.end()) continue;
    return format("Package {} for module {} is already in another module, {}, defined to the class loader",
                  package.view(), name.view(), taken->second.module->name.view());
  }
  return {};
}

// A package that has a class in the loader's unnamed module stays there. Empty if there is none.
std::string find_unnamed_conflict(LoaderData& loader, Symbol name, const std::vector<CountedSymbol>& packages) {
  // The boot loader's first classes are unnamed only until their modules are defined.
  if (loader.is_boot()) return {};
  std::unordered_set<Symbol> used;
  for (const Klass* klass : loader.classes()) used.insert(klass->package());
  for (const CountedSymbol& package : packages) {
    if (!used.contains(package) || table_of(loader).packages.contains(package)) continue;
    return format("Package {} for module {} is already in the unnamed module defined to the class loader",
                  package.view(), name.view());
  }
  return {};
}

void check_may_define(LoaderData& loader, Symbol name, const std::vector<CountedSymbol>& packages) {
  if (name == "java.base" && !loader.is_boot()) {
    throw_new(known::IllegalArgumentException, "Class loader must be the boot class loader");
  }
  if (loader.is_boot() || kind_of(loader) == LoaderKind::platform) return;
  for (const CountedSymbol& package : packages) {
    if (package.view() != "java" && !is_reserved_name(package.view())) continue;
    throw_new(known::IllegalArgumentException,
              format("Class loader (instance of): {} tried to define prohibited package name: {}",
                     loader_description(loader), with_dots(package.view())));
  }
}

void adopt_early_classes(Handle module) {
  LoaderData::for_each([&](LoaderData& data) {
    if (!data.is_boot()) return;
    for (const Klass* klass : data.classes()) {
      if (klass->has_mirror()) klass->mirror().set_ref(known::class_module, module);
    }
  });
}

template <typename Change>
void change_exports(Handle from, Symbol package, Change change) {
  const ModuleRecord& module = record_of(from);
  if (!module.is_named() || module.is_open) return;
  ModuleTable& table = table_of(module.loader);
  std::unique_lock lock(Loader::get().module_mutex);
  if (const auto found = table.packages.find(package); found != table.packages.end()) {
    if (found->second.module == &module) return change(found->second);
  }
  lock.unlock();
  throw_new(known::IllegalArgumentException,
            format("Package {} not found in from_module {}", package.view(), module.name.view()));
}

bool reads(const ModuleRecord& from, const ModuleRecord& to) {
  if (!from.is_named() || &to == &Loader::get().java_base) return true;
  const std::lock_guard lock(Loader::get().module_mutex);
  return (from.reads_all_unnamed && !to.is_named()) || contains(from.reads, to);
}

bool exports(const ModuleRecord& from, Symbol package, const ModuleRecord& to) {
  if (!from.is_named() || from.is_open) return true;
  const ModuleTable& table = table_of(from.loader);
  const std::lock_guard lock(Loader::get().module_mutex);
  const auto found = table.packages.find(package);
  if (found == table.packages.end()) return false;
  const PackageRecord& record = found->second;
  return record.is_exported_to_all || (record.is_exported_to_all_unnamed && !to.is_named()) ||
         contains(record.exported_to, to);
}

std::string identify(const ModuleRecord& module) {
  return module.is_named() ? format("module {}", module.name.view())
                           : format("unnamed module @0x{:08x}", identity_hash(module.object()));
}

std::string describe_with_loader(const ModuleRecord& module) {
  std::string text = module.is_named() ? identify(module) : "unnamed module";
  const bool is_in_image = module.location && module.location.view().starts_with("jrt:/");
  if (module.version && !is_in_image) text += format("@{}", module.version.view());
  return format("{} of loader {}", text, loader_description(module.loader));
}

}  // namespace

ModuleRecord::ModuleRecord(LoaderData& owner, Symbol module_name)
    : id(Loader::get().next_module_id++), loader(owner), name(module_name) {}

Handle ModuleRecord::object() const {
  if (is_named() || loader.is_boot()) return Handle::of_cell(root);
  return loader.loader_object().get_ref(known::loader_unnamed_module);
}

void define_module(Handle module, bool is_open, Symbol version, Symbol location,
                   const std::vector<CountedSymbol>& packages) {
  const Handle name_string = require_non_null(module).get_ref(known::module_name);
  if (!name_string) throw_new(known::IllegalArgumentException, "Module name cannot be null");
  const CountedSymbol name(string_text(name_string));
  LoaderData& loader = loader_of_module(module);
  ModuleTable& table = table_of(loader);
  check_may_define(loader, name, packages);

  std::unique_lock lock(Loader::get().module_mutex);
  std::string conflict = find_conflict(table, name, packages);
  if (conflict.empty()) conflict = find_unnamed_conflict(loader, name, packages);
  if (!conflict.empty()) {
    lock.unlock();
    throw_new(known::IllegalStateException, conflict);
  }
  ModuleRecord& record = table.named.try_emplace(name, loader, name).first->second;
  record.version = version;
  record.location = location;
  record.is_open = is_open;
  for (const CountedSymbol& package : packages) table.packages[package] = {package, &record};
  record.root = loader.add_root(module);
  lock.unlock();

  module.set(known::module_record, &record);
  if (&record == &Loader::get().java_base) adopt_early_classes(module);
}

void set_boot_unnamed_module(Handle module) {
  table_of(LoaderData::boot()).unnamed.root = LoaderData::boot().add_root(require_non_null(module));
}

void add_module_reads(Handle from, Handle to) {
  ModuleRecord& reader = record_of(from);
  const ModuleRecord* read = to ? &record_of(to) : nullptr;
  const std::lock_guard lock(Loader::get().module_mutex);
  if (read != nullptr) {
    add_once(reader.reads, *read);
  } else {
    reader.reads_all_unnamed = true;
  }
}

void export_package(Handle from, Symbol package, Handle to) {
  const ModuleRecord& target = record_of(to);
  change_exports(from, package, [&](PackageRecord& record) { add_once(record.exported_to, target); });
}

void export_package_to_all(Handle from, Symbol package) {
  change_exports(from, package, [](PackageRecord& record) { record.is_exported_to_all = true; });
}

void export_package_to_all_unnamed(Handle from, Symbol package) {
  change_exports(from, package, [](PackageRecord& record) { record.is_exported_to_all_unnamed = true; });
}

bool is_java_base_defined() { return Loader::get().java_base.root != nullptr; }

const ModuleRecord& module_of(Klass* klass) {
  const Ref module = klass->has_mirror() ? klass->mirror().get<Ref>(known::class_module) : Ref::null;
  if (module == Ref::null)
    return klass->loader().is_boot() ? Loader::get().java_base : table_of(klass->loader()).unnamed;
  const auto* named = Handle::of_cell(&module).get<const ModuleRecord*>(known::module_record);
  return named != nullptr ? *named : table_of(klass->loader()).unnamed;
}

const ModuleRecord& module_of_package(LoaderData& loader, Symbol package) {
  if (loader.is_boot() && !is_java_base_defined()) return Loader::get().java_base;
  const ModuleTable& table = table_of(loader);
  const std::lock_guard lock(Loader::get().module_mutex);
  const auto found = table.packages.find(package);
  return found != table.packages.end() ? *found->second.module : table.unnamed;
}

std::vector<Handle> all_module_objects() {
  std::vector<Handle> objects;
  const auto add = [&](const ModuleRecord& module) {
    if (const Handle object = module.object()) objects.emplace_back(object.ref());
  };
  LoaderData::for_each([&](LoaderData& data) {
    if (&data != &data.loader()) return;
    const ModuleTable& table = table_of(data);
    const std::lock_guard lock(Loader::get().module_mutex);
    add(table.unnamed);
    for (const auto& [name, module] : table.named) add(module);
  });
  return objects;
}

Handle module_object_of(Klass* klass) { return klass->mirror().get_ref(known::class_module); }

Symbol module_name_of(Klass* klass) { return module_of(klass).name; }

Symbol module_version_of(Klass* klass) { return module_of(klass).version; }

bool module_allows_access(const ModuleRecord& from, Klass* target) {
  const ModuleRecord& to = module_of(target);
  return &from == &to || (reads(from, to) && exports(to, target->package(), from));
}

std::string module_access_problem(const ModuleRecord& from, std::string_view from_class, Klass* target) {
  const ModuleRecord& to = module_of(target);
  const std::string reason = reads(from, to) ? format("{} does not export {} to {}", identify(to),
                                                      with_dots(target->package().view()), identify(from))
                                             : format("{} does not read {}", identify(from), identify(to));
  return format("class {} (in {}) cannot access class {} (in {}) because {}", from_class, identify(from),
                target->external_name(), identify(to), reason);
}

std::string whereabouts(std::string_view class_name, const ModuleRecord& module) {
  return format("{} is in {}", class_name, describe_with_loader(module));
}

std::string whereabouts(Klass* klass) { return whereabouts(klass->external_name(), module_of(klass)); }

std::string whereabouts(std::string_view first_name, const ModuleRecord& first_module, Klass* second) {
  if (&first_module != &module_of(second)) return whereabouts(first_name, first_module) + "; " + whereabouts(second);
  return format("{} and {} are in {}", first_name, second->external_name(), describe_with_loader(first_module));
}

std::string whereabouts(Klass* first, Klass* second) {
  return whereabouts(first->external_name(), module_of(first), second);
}

}  // namespace vm
