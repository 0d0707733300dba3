#include "loader/jdk_loaders.hpp"

#include "loader/loader.hpp"
#include "loader/loader_tables.hpp"
#include "object/known_reflection.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

LoaderKind classify(const LoaderData& loader) {
  if (loader.is_boot()) return LoaderKind::boot;
  const Klass* type = loader.loader_object().klass();
  if (!type->loader().is_boot()) return LoaderKind::user;
  if (type->name() == "jdk/internal/loader/ClassLoaders$PlatformClassLoader") return LoaderKind::platform;
  if (type->name() == "jdk/internal/loader/ClassLoaders$AppClassLoader") return LoaderKind::application;
  if (type->name() == "jdk/internal/reflect/DelegatingClassLoader") return LoaderKind::reflection;
  return LoaderKind::user;
}

}  // namespace

LoaderTables::LoaderTables(LoaderData& loader) : kind(classify(loader)), modules(loader) {
  if (kind == LoaderKind::platform || kind == LoaderKind::application) loader.set_pinned(true);
}

LoaderKind kind_of(LoaderData& loader) { return LoaderTables::of(loader).kind; }

void set_system_loader(Handle class_loader) {
  LoaderData& data = LoaderData::of(class_loader);
  data.set_pinned(true);
  Loader::get().system_loader = &data;
}

LoaderData& system_loader() { return *Loader::get().system_loader; }

std::string loader_description(LoaderData& loader) {
  if (loader.is_boot()) return "'bootstrap'";
  const Handle description = loader.loader_object().get_ref(known::loader_name_and_id);
  return description ? string_text(description) : loader.loader_object().klass()->external_name();
}

}  // namespace vm
