#include "debug/places/nearest_names.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/spelling.hpp"

namespace vm::debugger {

std::vector<std::string> nearest_names(std::string_view typed, const std::vector<std::string>& names) {
  size_t limit = std::clamp<size_t>(typed.size() / 2, 1, 3);
  std::set<std::string> nearest;
  for (const std::string& name : names) {
    if (name.size() > typed.size() + limit || typed.size() > name.size() + limit) continue;
    size_t distance = spelling_distance(typed, name);
    // Two letters that have changed places are one slip.
    if (distance == 2 && std::is_permutation(typed.begin(), typed.end(), name.begin(), name.end())) distance = 1;
    if (distance > limit || distance >= typed.size()) continue;
    if (distance < limit) nearest.clear();
    limit = distance;
    nearest.insert(name);
  }
  std::vector<std::string> few(nearest.begin(), nearest.end());
  few.resize(std::min(few.size(), most_offers));
  return few;
}

std::string offer_of(const std::vector<std::string>& names) {
  std::string text;
  for (size_t i = 0; i < names.size(); i++) {
    text += format("{}`{}`", i == 0 ? " Did you mean " : i + 1 == names.size() ? " or " : ", ", printable(names[i]));
  }
  return text.empty() ? text : text + '?';
}

}  // namespace vm::debugger
