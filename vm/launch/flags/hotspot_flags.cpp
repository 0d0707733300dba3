#include "launch/flags/hotspot_flags.hpp"

#include <algorithm>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/text/spelling.hpp"

namespace vm {
namespace {

const HotSpotFlag* find_flag_among(std::span<const HotSpotFlag> flags, std::string_view name) {
  const auto found = std::ranges::find(flags, name, &HotSpotFlag::name);
  return found != flags.end() ? &*found : nullptr;
}

// Most runs need only the honoured flags, and so never make the list of the others.
const HotSpotFlag* find_flag(std::string_view name) {
  const HotSpotFlag* honoured = find_flag_among(honoured_flags(), name);
  return honoured != nullptr ? honoured : find_flag_among(unhonoured_flags(), name);
}

const HotSpotFlag& flag_called(std::string_view name) {
  const HotSpotFlag* flag = find_flag(name);
  guarantee(flag != nullptr, "a flag is missing from the table");
  return *flag;
}

template <typename Visit>
void for_each_flag(Visit visit) {
  std::ranges::for_each(honoured_flags(), visit);
  std::ranges::for_each(unhonoured_flags(), visit);
}

struct FlagWord {
  explicit FlagWord(std::string_view word) {
    word.remove_prefix(flag_prefix.size());
    has_sign = word.starts_with('+') || word.starts_with('-');
    const size_t equals = word.find('=');
    has_value = equals != std::string_view::npos;
    name = word.substr(0, equals).substr(has_sign ? 1 : 0);
    value = has_value ? word.substr(equals + 1) : word.starts_with('-') ? "false" : "true";
  }

  std::string_view name;
  std::string_view value;
  bool has_sign;
  bool has_value;
};

// Only the honoured flags have their numbers' types in the table.
FlagType type_of_value(const HotSpotFlag& flag, std::string_view value) {
  if (flag.kind == FlagClass::honoured || flag.type != FlagType::text) return flag.type;
  if (size_in(value.substr(value.starts_with('-') ? 1 : 0))) return FlagType::integer;
  return real_in(value) ? FlagType::real : FlagType::text;
}

std::string without_unit(FlagType type, std::string_view value) {
  const std::string_view sign = value.starts_with('-') ? "-" : "";
  const std::optional<size_t> size = type == FlagType::integer ? size_in(value.substr(sign.size())) : std::nullopt;
  if (size) return format("{}{}", sign, *size);
  return type == FlagType::real ? format("{:f}", real_in(value).value_or(0)) : std::string(value);
}

void note_given(Options& chosen, const HotSpotFlag& flag, const OptionUse& use) {
  auto given = std::ranges::find(chosen.flags, flag.name, &GivenFlag::name);
  if (given == chosen.flags.end()) given = chosen.flags.insert(given, {std::string(flag.name), ""});
  given->value = flag.type == FlagType::list && !given->value.empty() ? given->value + '\n' + use.value : use.value;
  given->origin = use.origin;
}

void warn_unless_in_force(Options& chosen, const HotSpotFlag& flag, const OptionUse& use) {
  if (without_unit(type_of_value(flag, use.value), use.value) == flag.value) return;
  warn_of_ignored(chosen, use,
                  flag.value->empty()
                      ? "this VM lacks that feature"
                      : format("this VM always runs as with {}", flag_word(flag.name, flag.type, *flag.value)));
}

std::optional<FlagReading> reading_of(const RunningVm& vm, const HotSpotFlag& flag) {
  const GivenFlag* given = flag.kind == FlagClass::honoured || !flag.value ? given_flag(vm.chosen, flag.name) : nullptr;
  if (given == nullptr && !flag.value) return std::nullopt;
  std::string value = given != nullptr ? given->value : std::string(*flag.value);
  if (flag.measure != nullptr) {
    const uint64_t measured = flag.measure(vm);
    value = flag.type == FlagType::boolean ? format("{}", measured != 0) : std::to_string(measured);
  }
  const FlagType type = type_of_value(flag, value);
  return FlagReading{.name = flag.name,
                     .kind = flag.kind,
                     .type = type,
                     .value = without_unit(type, value),
                     .origin = given != nullptr ? given->origin : FlagOrigin::by_default,
                     .is_ergonomic = given == nullptr && value != flag.value};
}

}  // namespace

const HotSpotFlag* flag_set_by(std::string_view word) {
  if (!word.starts_with(flag_prefix)) return nullptr;
  const FlagWord parts(word);
  const HotSpotFlag* flag = parts.has_sign != parts.has_value ? find_flag(parts.name) : nullptr;
  return flag != nullptr && (flag->type == FlagType::boolean) == parts.has_sign ? flag : nullptr;
}

std::string flag_value_in(std::string_view word) { return std::string(FlagWord(word).value); }

std::string nearest_flag_word(std::string_view word) {
  const FlagWord parts(word);
  const HotSpotFlag* nearest = nullptr;
  size_t least = SIZE_MAX;
  for_each_flag([&](const HotSpotFlag& flag) {
    const size_t distance = spelling_distance(parts.name, flag.name);
    if (distance >= least) return;
    least = distance;
    nearest = &flag;
  });
  const bool keeps_value = parts.has_value || nearest->type == FlagType::boolean;
  return flag_word(nearest->name, nearest->type, keeps_value ? parts.value : "VALUE");
}

void set_flag(Options& chosen, const HotSpotFlag& flag, const OptionUse& use) {
  note_given(chosen, flag, use);
  if (flag.apply != nullptr) flag.apply(chosen, use);
  if (flag.kind == FlagClass::fixed) warn_unless_in_force(chosen, flag, use);
}

void set_flag(Options& chosen, std::string_view name, const OptionUse& use) {
  set_flag(chosen, flag_called(name), use);
}

const GivenFlag* given_flag(const Options& chosen, std::string_view name) {
  const auto given = std::ranges::find(chosen.flags, name, &GivenFlag::name);
  return given != chosen.flags.end() ? &*given : nullptr;
}

bool is_flag_on(const Options& chosen, std::string_view name) {
  const GivenFlag* given = given_flag(chosen, name);
  return given != nullptr ? given->value == "true" : flag_called(name).value == "true";
}

std::optional<FlagReading> read_flag(const RunningVm& vm, std::string_view name) {
  const HotSpotFlag* flag = find_flag(name);
  return flag != nullptr ? reading_of(vm, *flag) : std::nullopt;
}

std::vector<FlagReading> read_all_flags(const RunningVm& vm) {
  std::vector<FlagReading> readings;
  for_each_flag([&](const HotSpotFlag& flag) {
    if (auto reading = reading_of(vm, flag)) readings.push_back(std::move(*reading));
  });
  std::ranges::sort(readings, {}, &FlagReading::name);
  return readings;
}

std::string flag_word(std::string_view name, FlagType type, std::string_view value) {
  if (type == FlagType::boolean) return format("{}{}{}", flag_prefix, value == "false" ? '-' : '+', name);
  return format("{}{}={}", flag_prefix, name, value);
}

}  // namespace vm
