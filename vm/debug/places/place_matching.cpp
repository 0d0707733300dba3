#include "debug/places/place_matching.hpp"

#include "classfile/instruction_text.hpp"
#include "debug/places/line_pattern.hpp"
#include "object/klass.hpp"

namespace vm::debugger {
namespace {

bool is_method_of_place(const Place& place, const Method& method) {
  const Klass& holder = *method.holder();
  if (place.method) {
    return method.name() == place.method->name && method.descriptor() == place.method->descriptor &&
           holder.name() == place.method->holder;
  }
  // The method of a lambda's class only passes the call on, and no backtrace shows it.
  const auto names_lambda = [](std::string_view name) { return name.find("$Lambda") != std::string_view::npos; };
  if (holder.is_hidden() && names_lambda(holder.name().view()) && !names_lambda(place.pattern)) return false;
  return NamePattern(place.pattern).fits_method(to_utf8(holder.external_name()), to_utf8(method.name().view()));
}

}  // namespace

std::vector<uint32_t> bcis_of(const Place& place, const Method& method) {
  const Code& code = method.code();
  const Klass& holder = *method.holder();
  if (code.bytes.empty() || (holder.is_from_jdk() && !place.is_in_library)) return {};
  std::vector<uint32_t> bcis;
  if (place.kind == Place::Kind::line) {
    // A line's breakpoint is at each of its entries, so a loop's header stops in every iteration.
    for (const LineEntry& entry : LinePattern(place).entries(method.file(), method.info())) {
      if (static_cast<uint64_t>(entry.line) == place.number) bcis.push_back(entry.bci);
    }
  } else if (place.kind == Place::Kind::bci && place.number < code.bytes.size() && is_method_of_place(place, method)) {
    uint32_t bci = 0;
    while (bci < place.number) bci = code.at(bci).next_bci();
    if (bci == place.number) bcis.push_back(bci);
  }
  return bcis;
}

bool catches(const Place& place, const Klass& thrown) {
  if (place.kind != Place::Kind::exception) return false;
  const NamePattern pattern(place.pattern);
  for (const Klass* klass = &thrown; klass != nullptr; klass = klass->super()) {
    if (pattern.fits(to_utf8(klass->external_name()))) return true;
  }
  return false;
}

}  // namespace vm::debugger
