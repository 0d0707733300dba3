#include "loader/archive/module_archive.hpp"

#include <algorithm>
#include <map>

#include "base/cache/startup_cache.hpp"
#include "loader/archive/object_archive.hpp"
#include "loader/loader.hpp"
#include "loader/loader_tables.hpp"
#include "loader/modules.hpp"
#include "object/known_library.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

constinit const KnownClass archived_layer_class{"jdk/internal/module/ArchivedBootLayer"};
constinit const KnownField archived_layer{archived_layer_class, "archivedBootLayer"};
constinit const KnownField layer_in_archive{archived_layer_class, "bootLayer"};
constinit const KnownClass archived_loaders_class{"jdk/internal/loader/ArchivedClassLoaders"};
constinit const KnownField archived_loaders{archived_loaders_class, "archivedClassLoaders"};
constinit const KnownClass builtin_loader{"jdk/internal/loader/BuiltinClassLoader"};
constinit const KnownField boot_layer{known::System, "bootLayer"};

// The roots are these, and then each Module.
enum Root : size_t { layer_root, loaders_root, first_module_root };

StartupCache::Shelf shelf_of_modules() { return StartupCache::Shelf(Digest::of(bytes_of("modules"))); }

// Statics of these two packages hold the loaders and their tables.
bool is_client(const Klass& klass) {
  return klass.package() == archived_loaders_class->package() || klass.package() == archived_layer_class->package();
}

// In the order of their definition, which starts with java.base.
using Modules = std::map<ModuleId, const ModuleRecord*>;

Modules named_modules() {
  Modules modules;
  LoaderData::for_each([&](LoaderData& loader) {
    for (const auto& [name, module] : LoaderTables::of(loader).modules.named) modules[module.id] = &module;
  });
  return modules;
}

// The boot warns of an incubating module, which it would then fail to do.
bool can_be_kept(const Modules& modules) {
  return std::ranges::none_of(modules,
                              [](const auto& each) { return each.second->name.view().starts_with("jdk.incubator."); });
}

// A module is written as its number among the roots. Only an option can give the graph an edge to an unnamed module.
void write_records(RecordWriter& out, const Modules& modules) {
  const auto write_edges = [&](const std::vector<ModuleId>& ids) {
    out.word(ids.size());
    for (const ModuleId id : ids) out.word(first_module_root + std::distance(modules.begin(), modules.find(id)));
  };
  std::unordered_map<const ModuleRecord*, std::vector<const PackageRecord*>> packages;
  LoaderData::for_each([&](LoaderData& loader) {
    for (const auto& [name, package] : LoaderTables::of(loader).modules.packages)
      packages[package.module].push_back(&package);
  });
  for (const auto& [id, module] : modules) {
    out.word(module->is_open ? 1 : 0);
    for (const Symbol text : {module->version, module->location}) out.text(text ? text.view() : "");
    out.word(packages[module].size());
    for (const PackageRecord* package : packages[module]) out.text(package->name.view());
  }
  for (const auto& [id, module] : modules) {
    write_edges(module->reads);
    for (const PackageRecord* package : packages[module]) {
      out.word(package->is_exported_to_all ? 1 : 0);
      write_edges(package->exported_to);
    }
  }
}

void read_records(RecordReader& in, std::span<const Handle> roots) {
  const auto symbol_or_null = [&] {
    const std::string_view text = in.text();
    return text.empty() ? Symbol() : Symbol::of(text);
  };
  std::vector<std::vector<CountedSymbol>> packages(roots.size());
  for (size_t module = first_module_root; module < roots.size(); module++) {
    const bool is_open = in.word() != 0;
    const Symbol version = symbol_or_null();
    const Symbol location = symbol_or_null();
    packages[module].resize(in.word());
    for (CountedSymbol& package : packages[module]) package = CountedSymbol(in.text());
    define_module(roots[module], is_open, version, location, packages[module]);
  }
  for (size_t module = first_module_root; module < roots.size(); module++) {
    for (const uint32_t other : in.list<uint32_t>()) add_module_reads(roots[module], roots[other]);
    for (const CountedSymbol& package : packages[module]) {
      if (in.word() != 0) export_package_to_all(roots[module], package);
      for (const uint32_t other : in.list<uint32_t>()) export_package(roots[module], package, roots[other]);
    }
  }
}

}  // namespace

bool may_archive_modules() {
  const Options& chosen = options();
  return StartupCache::is_on() && !chosen.deterministic && !chosen.schedule.has_clock && !chosen.verbose_class &&
         chosen.boot_class_path.empty() && !has_property({"jdk.module.", "jdk.system.module.", "jdk.boot.class.path"});
}

bool restore_modules() {
  const std::vector<uint8_t> record = shelf_of_modules().find(0);
  if (record.empty()) return false;
  const HandleScope scope;
  RecordReader in(record);
  const std::optional<ReadObjects> read = read_objects(in);
  // If an initialiser has made loaders of its own meanwhile, the boot goes on with those.
  if (!read || builtin_loader->is_initialized()) return false;
  const Handle layer = new_instance(archived_layer_class);
  layer.set_ref(layer_in_archive, read->roots[layer_root]);
  archived_layer_class->mirror().set_ref(archived_layer, layer);
  archived_loaders_class->mirror().set_ref(archived_loaders, read->roots[loaders_root]);
  read_records(in, read->roots);
  for (Klass* klass : read->classes) initialize_class(klass);
  return true;
}

void archive_modules() {
  const HandleScope scope;
  // The library gives each loader its class path and its catalogue of services again.
  const ArchiveRules rules{.is_client = is_client,
                           .forgotten = {builtin_loader->find_field("ucp"_symbol),
                                         known::ClassLoader->find_field("classLoaderValueMap"_symbol)}};
  std::vector<Handle> roots{known::System->mirror().get_ref(boot_layer),
                            archived_loaders_class->mirror().get_ref(archived_loaders)};
  const Modules modules = named_modules();
  for (const auto& [id, module] : modules) roots.push_back(module->object());
  RecordWriter out;
  if (!can_be_kept(modules) || !write_objects(out, roots, rules)) return;
  write_records(out, modules);
  shelf_of_modules().keep(0, out.finish());
}

}  // namespace vm
