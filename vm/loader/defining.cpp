#include "loader/defining.hpp"

#include <chrono>
#include <cstdio>
#include <optional>

#include "base/cache/startup_cache.hpp"
#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "loader/constraints.hpp"
#include "loader/jdk_loaders.hpp"
#include "loader/linkage.hpp"
#include "loader/loader.hpp"
#include "loader/loading.hpp"
#include "loader/mirrors.hpp"
#include "loader/module_table.hpp"
#include "loader/nests.hpp"
#include "loader/passed_checks.hpp"
#include "loader/supertypes.hpp"
#include "loader/transformation.hpp"
#include "object/known_releases.hpp"
#include "runtime/monitors.hpp"

namespace vm {
namespace {

void report_loading(const Klass* klass, std::string_view origin) {
  const Loader& loader = Loader::get();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - loader.start;
  const std::string line = format("[{:.3f}s][info][class,load] {} source: {}\n", elapsed.count(),
                                  klass->external_name(), origin.empty() ? "__JVM_DefineClass__" : origin);
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

void announce(Klass* klass, std::string_view origin) {
  Loader::get().classes_defined.fetch_add(1, std::memory_order_relaxed);
  if (Loader::get().reports_classes) report_loading(klass, origin);
  vm_events().class_defined.post(*klass);
}

bool is_privileged(LoaderData& loader) { return loader.is_boot() || kind_of(loader) == LoaderKind::platform; }

bool is_from_image(const ClassSource& source) { return source.is_from_jdk && source.origin.starts_with("jrt:/"); }

// What the JDK generates for another loader is made of names that the user chose, so it is checked.
bool is_trusted(LoaderData& loader, const ClassSource& source) {
  return !source.is_transformed && (is_from_image(source) || (source.is_from_jdk && loader.is_boot()));
}

// A class that was made at run time may be made of the run's data, and is seldom seen again.
Digest name_in_cache(const LoaderData& loader, const ClassSource& source) {
  if (!StartupCache::is_on() || source.is_transformed) return {};
  // The cache is for one image, and only the boot loader's classes are sure to come from there unchanged.
  if (loader.is_boot() && is_from_image(source)) return Digest::of(bytes_of(source.name));
  // A digest can be forged, which matters only where a class has less right than its user.
  if (has_security_manager()) return {};
  const auto is_origin = [&](std::string_view scheme) { return source.origin.starts_with(scheme); };
  return is_origin("jrt:/") || is_origin("file:/") || is_origin("jar:") ? Digest::of(source.bytes) : Digest();
}

std::unique_ptr<ClassFile> parse(LoaderData& loader, ClassSource& source, Digest in_cache) {
  if (source.parsed != nullptr) return std::move(source.parsed);
  const bool is_checked = !is_trusted(loader, source) && !source.is_written_by_vm && !is_known_well_formed(in_cache);
  try {
    ParseOptions wanted = parse_options_of_run();
    wanted.name_for_errors = source.name;
    wanted.trusted = !is_checked;
    wanted.has_lasting_names = is_from_image(source);
    auto file = parse_class_file(std::move(source.bytes), wanted);
    if (is_checked) note_well_formed(in_cache);
    return file;
  } catch (const ClassFileError& error) {
    throw_new(load_known_class(Symbol::of(error.java_class())), error.what());
  }
}

// Only this_class names a hidden class: in a descriptor, the same text is whatever the loader finds. So that the
// verifier cannot take one for the other, that entry gets a name which no class file can spell.
void hide_name(ClassFile& file, std::string_view name) {
  file.pool.rename_class(file.this_index, CountedSymbol(format("{}.hidden", name)));
  file.name = file.pool.class_name(file.this_index);
}

void let_agents_transform(LoaderData& loader, ClassSource& source) {
  Transformation made = transform_class_file({loader, source.name, source.protection_domain},
                                             source.parsed != nullptr ? source.parsed->bytes : source.bytes);
  if (!made.changed) return;
  source.bytes = std::move(*made.changed);
  source.parsed = nullptr;
  source.is_transformed = true;
  source.untransformed = std::move(made.untransformed);
}

// Everything that can fail, short of running out of memory, comes before there is a Klass.
ClassDefinition derive(LoaderData& loader, ClassSource& source, bool is_hidden) {
  ClassDefinition definition;
  if (!source.is_from_jdk) vm_events().note_program_found();
  if (!is_hidden) let_agents_transform(loader, source);
  Loader::get().dump.save(loader, source);
  if (!is_hidden) definition.file_digest = name_in_cache(loader, source);
  definition.file = parse(loader, source, definition.file_digest);
  ClassFile& file = *definition.file;
  const std::string_view name = source.name.empty() ? file.name.view() : source.name;
  if (!is_hidden && file.name != name) {
    throw_new(known::NoClassDefFoundError, format("{} (wrong name: {})", name, file.name.view()));
  }
  if (is_reserved_name(name) && !is_privileged(loader)) {
    throw_new(known::SecurityException,
              format("Class loader (instance of): {} tried to load prohibited package name: {}",
                     loader_description(loader), with_dots(package_of(name))));
  }
  definition.name = file.name;
  if (is_hidden) {
    definition.name = CountedSymbol(format("{}+0x{:016x}", name, ++Loader::get().hidden_classes_named));
    hide_name(file, name);
  }
  definition.is_hidden = is_hidden;
  definition.honours_vm_annotations = is_privileged(loader);
  definition.is_from_jdk = source.is_from_jdk;
  definition.is_transformed = source.is_transformed;
  load_supertypes(loader, definition);
  if (!is_trusted(loader, source)) check_supertypes(loader, definition);
  return definition;
}

Klass* create(LoaderData& data, ClassDefinition definition, ClassSource& source) {
  Klass* klass = Klass::create_class(data, std::move(definition));
  klass->first_version().untransformed = std::move(source.untransformed);
  const Handle mirror = create_mirror(klass);
  if (source.protection_domain) mirror.set_ref(*known::class_protection_domain, source.protection_domain);
  return klass;
}

// For a message, which names the parent only of a loader that is not the JDK's own.
std::string parent_clause(LoaderData& loader) {
  if (kind_of(loader) != LoaderKind::user) return "";
  return ", parent loader " + loader_description(LoaderData::of(loader.loader_object().get_ref(known::loader_parent)));
}

struct Definition {
  Klass* klass;
  bool is_new;
};

// Takes no lock. The class of a thread that loses a race stays in the LoaderData, where nothing refers to it.
Definition define_or_find(LoaderData& loader, ClassSource& source) {
  const HandleScope scope;
  ClassDefinition definition = derive(loader, source, false);
  if (Klass* earlier = find_loaded_class(loader, definition.name)) return {earlier, false};
  Klass* made = create(loader, std::move(definition), source);
  Klass* recorded = record_class(loader, made);
  if (recorded == made) announce(made, source.origin);
  return {recorded, recorded == made};
}

// Holds a weak hidden class's data, which starts pinned, until a handle holds its Class object.
class Unpin {
 public:
  explicit Unpin(LoaderData& data) : data_(data) {}
  Unpin(const Unpin&) = delete;
  Unpin& operator=(const Unpin&) = delete;
  ~Unpin() {
    if (&data_ != &data_.loader()) data_.set_pinned(false);
  }

 private:
  LoaderData& data_;
};

}  // namespace

ParseOptions parse_options_of_run() {
  return {.newest_version = static_cast<uint16_t>(class_version_of(options().release)),
          .enable_preview = options().enable_preview};
}

Klass* define_class(LoaderData& loader, ClassSource source) {
  const Handle object = loader.loader_object();
  std::optional<ObjectLock> lock;
  if (object && object.get<Ref>(known::loader_parallel_lock_map) == Ref::null) lock.emplace(object);
  const auto [klass, is_new] = define_or_find(loader.loader(), source);
  if (is_new) return klass;
  const char* kind = klass->is_interface() ? "interface" : klass->flags().is_abstract() ? "abstract class" : "class";
  throw_new(known::LinkageError,
            format("loader {} attempted duplicate {} definition for {}. ({}{})", loader_description(loader), kind,
                   klass->external_name(), whereabouts(klass), parent_clause(loader)));
}

Klass* define_boot_class(ClassSource source) { return define_or_find(LoaderData::boot(), source).klass; }

Handle define_hidden_class(Klass* lookup, ClassSource source, const HiddenClassOptions& hidden) {
  LoaderData& loader = lookup->loader();
  Klass* host = hidden.is_nestmate ? nest_host_of(lookup) : nullptr;
  ClassDefinition definition = derive(loader, source, true);
  definition.honours_vm_annotations |= hidden.honours_vm_annotations;

  LoaderData& data = hidden.is_strong ? loader : LoaderData::create_for_hidden_class(loader);
  const Unpin unpin(data);
  Klass* klass = create(data, std::move(definition), source);
  const Handle mirror(klass->mirror().ref());
  mirror.set_ref(known::class_data, hidden.class_data);
  if (host != nullptr && host->is_hidden()) data.add_root(host->mirror());
  Linkage::of(klass).nest_host = host != nullptr ? host : klass;
  announce(klass, host != nullptr ? host->name().view() : source.origin);
  return mirror;
}

uint64_t defined_class_count() { return Loader::get().classes_defined; }

bool is_verbose_class() { return Loader::get().reports_classes; }

void set_verbose_class(bool verbose) { Loader::get().reports_classes = verbose; }

}  // namespace vm
