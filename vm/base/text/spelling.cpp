#include "base/text/spelling.hpp"

#include <strings.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace vm {

// Levenshtein's distance, a row at a time.
size_t spelling_distance(std::string_view typed, std::string_view name) {
  constexpr size_t longest_compared = 100;
  std::vector<size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed.substr(0, longest_compared)) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); i++) {
      const size_t changed = diagonal + (strncasecmp(&letter, &name[i - 1], 1) == 0 ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace vm
