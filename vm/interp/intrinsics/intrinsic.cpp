#include "interp/intrinsics/intrinsic.hpp"

#include <algorithm>
#include <atomic>

#include "base/settings/options.hpp"
#include "interp/frame_observer.hpp"
#include "interp/intrinsics/rows.hpp"
#include "object/klass.hpp"

namespace vm {
namespace {

// Method::intrinsic_row is one of the first two, or else `first_row` plus the place of the method's row. A place has
// the class's index in its high byte, and the row's in its low one.
enum RememberedRow : uint16_t { not_looked_up, not_intrinsic, first_row };
constexpr size_t rows_in_class = 256;

bool is_one_type(std::string_view text) {
  return text.size() == 1 || (text.starts_with('L') && text.find(';') == text.size() - 1);
}

bool fits_pattern(std::string_view pattern, std::string_view text) {
  const auto wildcard = std::ranges::find_if(pattern, [](char each) { return each == '*' || each == '?'; });
  if (wildcard == pattern.end()) return pattern == text;
  const std::string_view before(pattern.begin(), wildcard);
  const std::string_view after(wildcard + 1, pattern.end());
  if (!text.starts_with(before)) return false;
  text.remove_prefix(before.size());
  if (!text.ends_with(after)) return false;
  text.remove_suffix(after.size());
  return *wildcard == '*' || is_one_type(text);
}

uint16_t look_up_row(const Method& method) {
  if (!method.holder()->loader_data().is_boot()) return not_intrinsic;
  if (method.holder()->is_transformed() && !method.flags().is_native()) return not_intrinsic;
  const auto klass = std::ranges::find(intrinsic_table(), method.holder()->name().view(), &IntrinsicClass::name);
  if (klass == intrinsic_table().end()) return not_intrinsic;
  const Intrinsic* row = klass->find(method.name().view(), method.descriptor().view());
  if (row == nullptr || !intrinsic_body::suits_release(*row)) return not_intrinsic;
  return static_cast<uint16_t>(first_row + (klass - intrinsic_table().begin()) * rows_in_class +
                               (row - klass->rows.data()));
}

}  // namespace

const Intrinsic* IntrinsicClass::find(std::string_view method, std::string_view descriptor) const {
  const auto found = std::ranges::find_if(rows, [&](const Intrinsic& row) {
    return fits_pattern(row.name, method) && fits_pattern(row.descriptor, descriptor);
  });
  return found != rows.end() ? &*found : nullptr;
}

bool must_run_bytecode(const Method& method) { return method.is_redefined() || has_stops(method); }

bool may_skip_bytecode(const Method& method) {
  if (must_run_bytecode(method)) return false;
  return !options().schedule.has_clock || method.flags().is_native() || intrinsic_of(method).is_like_native;
}

const Intrinsic& intrinsic_of(const Method& method) {
  static constexpr Intrinsic empty_row{};
  uint16_t number = method.intrinsic_row.load(std::memory_order_relaxed);
  if (number == not_looked_up) {
    number = look_up_row(method);
    method.intrinsic_row.store(number, std::memory_order_relaxed);
  }
  if (number == not_intrinsic || must_run_bytecode(method)) return empty_row;
  const size_t place = number - first_row;
  return intrinsic_table()[place / rows_in_class].rows[place % rows_in_class];
}

}  // namespace vm
