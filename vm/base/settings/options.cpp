#include "base/settings/options.hpp"

#include <algorithm>

#include "base/settings/settings.hpp"

namespace vm {

const Options& options() { return Settings::get().options; }

bool has_property(std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(options().properties, [&](const auto& property) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return property.first.starts_with(prefix); });
  });
}

bool is_under_launcher() {
  return std::ranges::any_of(options().properties, [](const auto& each) { return each.first == "sun.java.launcher"; });
}

}  // namespace vm
