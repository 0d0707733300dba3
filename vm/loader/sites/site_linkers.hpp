#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "classfile/class_writer.hpp"
#include "loader/sites/direct_sites.hpp"

namespace vm {

// A call site, whose descriptor's classes have been loaded.
struct DynamicSite {
  const ConstantPool& pool() const { return version.pool(); }

  Klass* from;
  ClassVersion& version;
  Symbol name;
  Symbol descriptor;
  std::span<const uint16_t> arguments;  // The bootstrap method's, as indices in the pool.
};

// One for each bootstrap method. Each is empty for a site that is not ordinary, and may throw JavaException.
std::optional<SiteTarget> link_lambda(const DynamicSite& site);
std::optional<SiteTarget> link_serializable_lambda(const DynamicSite& site);
std::optional<SiteTarget> link_concatenation(const DynamicSite& site);
std::optional<SiteTarget> link_record_method(const DynamicSite& site);

// Reflection shows no method with such a name.
inline constexpr std::string_view adapter_name = "<site>";

// Defines and initialises a hidden class, and gives its adapter. The class is a nestmate of `host`, and lives as long
// as that one, unless `host` is null. Then it is in java.lang, and lives while a handle or a root holds it.
Method* define_adapter(Klass* host, std::string_view name, const ClassWriter& writer);

}  // namespace vm
