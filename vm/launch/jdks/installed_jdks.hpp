#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "launch/jdks/jdk_home.hpp"

// The JDKs of this machine, for a class that the default one cannot load.
namespace vm {

// The release that a class file asks for.
struct NeededRelease {
  // From the file's first bytes. Nothing if they are not those of a class file.
  static std::optional<NeededRelease> of_class(std::span<const uint8_t> bytes);

  bool is_met_by(int other) const { return is_preview ? other == release : other >= release; }
  auto operator<=>(const NeededRelease&) const = default;

  int release;
  bool is_preview = false;  // Then no later release will do.
};

// In order of release, and within one in the order of the search.
std::vector<Jdk> installed_jdks();
// `usual` if that will do, else the oldest installed one that will.
std::optional<Jdk> jdk_for(NeededRelease needed, const Jdk& usual);
// Lines that end a message about `needed`: the JDKs found, and what to do.
std::string way_to_meet(NeededRelease needed, int release_in_use);

}  // namespace vm
