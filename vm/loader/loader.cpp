#include "loader/loader.hpp"

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "loader/linking.hpp"
#include "loader/loader_tables.hpp"
#include "loader/loading.hpp"
#include "object/known.hpp"

namespace vm {
namespace {

ModuleRecord& add_boot_module(Symbol name) {
  LoaderData& boot = LoaderData::boot();
  return LoaderTables::of(boot).modules.named.try_emplace(name, boot, name).first->second;
}

}  // namespace

Loader::Loader(Metadata& metadata, VmEvents& events)
    : system_loader(&LoaderData::boot()),
      java_base(add_boot_module(Symbol::of("java.base"))),
      reports_classes(options().verbose_class) {
  metadata.provider = this;
  events.program_found.listen([this] { dump.create_folder(); });
  events.program_found.listen([this] { boot_sources.image_classes.note_end_of_boot(); });
  events.run_ends.listen([this] { boot_sources.image_classes.finish(); });
}

void Loader::load_first_classes() {
  known::Object.get();
  create_first_mirrors(known::Class);
  known::String.get();
  // Before any other array of references, whose subtype checks then find it in one word.
  array_class_of(known::Object);
  array_class_of(primitive_class(BasicType::byte));
}

Klass* Loader::load_known_class(Symbol name) {
  Klass* klass = find_boot_class(name);
  if (klass == nullptr) fatal(format("the JDK at {} has no class {}", options().jdk, name.view()));
  return klass;
}

}  // namespace vm
