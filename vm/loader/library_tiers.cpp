#include "loader/library_tiers.hpp"

#include <limits>

#include "base/settings/options.hpp"

namespace vm {
namespace {

struct LibraryThreshold {
  const char* holder;
  const char* field;
  int32_t value;
};

// A release that lacks the field lacks the tier.
constexpr LibraryThreshold library_thresholds[] = {
    {"java/lang/invoke/MethodHandleStatics", "COMPILE_THRESHOLD", 0},       // Interpret no lambda form.
    {"java/lang/invoke/MethodHandleStatics", "CUSTOMIZE_THRESHOLD", 128},   // The count of calls is a byte.
    {"java/lang/invoke/MethodHandleStatics", "DONT_INLINE_THRESHOLD", -1},  // Count no calls of a guard's branches.
    {"jdk/internal/reflect/ReflectionFactory", "inflationThreshold", std::numeric_limits<int32_t>::max()},
};

}  // namespace

void even_out_library_tiers(Klass* klass) {
  if (!options().trace.measures_costs || !klass->loader().is_boot()) return;
  for (const auto& [holder, name, value] : library_thresholds) {
    const Field* field = klass->name() == holder ? klass->find_field(Symbol::of(name), "I"_symbol) : nullptr;
    if (field != nullptr && field->flags.is_static()) klass->mirror().set<int32_t>(field->offset, value);
  }
}

}  // namespace vm
