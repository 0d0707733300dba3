#pragma once

#include "loader/dictionary.hpp"
#include "loader/jdk_loaders.hpp"
#include "loader/module_table.hpp"

namespace vm {

// What this layer keeps for each class loader.
struct LoaderTables : Attachment {
  explicit LoaderTables(LoaderData& loader);
  static LoaderTables& of(LoaderData& data) { return data.loader().names.get<LoaderTables>(data.loader()); }

  const LoaderKind kind;
  Dictionary classes;
  ModuleTable modules;
};

}  // namespace vm
