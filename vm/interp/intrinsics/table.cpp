#include <algorithm>
#include <vector>

#include "base/immortal.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm {

namespace intrinsic_body {
namespace {

struct AllClasses : std::vector<IntrinsicClass> {
  AllClasses() {
    for (const Rows rows : {object_rows(), number_rows(), big_integer_rows(), crypto_rows(), string_rows(),
                            array_rows(), unsafe_rows()}) {
      for (auto heading = rows.begin(); heading != rows.end();) {
        const auto next = std::find_if(heading + 1, rows.end(), is_heading);
        push_back({heading->name, {heading + 1, next}});
        heading = next;
      }
    }
  }
};

}  // namespace
}  // namespace intrinsic_body

std::span<const IntrinsicClass> intrinsic_table() { return immortal<intrinsic_body::AllClasses>(); }

}  // namespace vm
