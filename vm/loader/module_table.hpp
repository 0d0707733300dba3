#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "object/klass.hpp"

namespace vm {

// Edges name modules by number, which stays harmless after the other end is unloaded.
using ModuleId = uint64_t;

struct ModuleRecord {
  explicit ModuleRecord(LoaderData& owner, Symbol module_name = {});

  bool is_named() const { return static_cast<bool>(name); }
  Handle object() const;  // The java.lang.Module; null early in the boot.

  const ModuleId id;
  LoaderData& loader;
  const CountedSymbol name;
  CountedSymbol version;
  CountedSymbol location;
  std::atomic<const Ref*> root = nullptr;
  bool is_open = false;
  bool reads_all_unnamed = false;
  mutable std::atomic<bool> reads_agents = false;
  std::vector<ModuleId> reads;
};

struct PackageRecord {
  CountedSymbol name;
  ModuleRecord* module = nullptr;
  bool is_exported_to_all = false;
  bool is_exported_to_all_unnamed = false;
  std::vector<ModuleId> exported_to = {};
};

// One loader's modules. Only modules.cpp reads it, under its lock.
struct ModuleTable {
  explicit ModuleTable(LoaderData& loader) : unnamed(loader) {}

  ModuleRecord unnamed;
  std::unordered_map<Symbol, ModuleRecord> named;
  std::unordered_map<Symbol, PackageRecord> packages;
};

// None of these allocates in the heap.
const ModuleRecord& module_of(Klass* klass);
// Where a class of that package would be defined.
const ModuleRecord& module_of_package(LoaderData& loader, Symbol package);
bool is_java_base_defined();

// Whether code in `from` may use the public class `target`; and if not, why, as an IllegalAccessError says it.
bool module_allows_access(const ModuleRecord& from, Klass* target);
std::string module_access_problem(const ModuleRecord& from, std::string_view from_class, Klass* target);

// "java.lang.String is in module java.base of loader 'bootstrap'"
std::string whereabouts(std::string_view class_name, const ModuleRecord& module);
std::string whereabouts(Klass* klass);
// The same for two classes, in one clause if they share a module.
std::string whereabouts(std::string_view first_name, const ModuleRecord& first_module, Klass* second);
std::string whereabouts(Klass* first, Klass* second);

}  // namespace vm
