#include "launch/options/option_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/format.hpp"
#include "base/os/processor.hpp"
#include "base/settings/jmx_options.hpp"
#include "base/settings/option_error.hpp"
#include "base/settings/techniques.hpp"
#include "base/symbol.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/options/compiler_option_rows.hpp"
#include "launch/options/explore_option_rows.hpp"
#include "launch/options/hotspot_option_rows.hpp"
#include "launch/options/schedule_option_rows.hpp"
#include "launch/options/trace_option_rows.hpp"

namespace vm {
namespace {

void set_gc_stress(Options& chosen, const OptionUse& use) {
  chosen.gc_stress = use.value.empty() ? 1 : positive_number(use, std::numeric_limits<uint32_t>::max(), "the interval");
}

void set_jdk(Options& chosen, const OptionUse& use) { chosen.jdk = use.value; }

// The module options are passed on in these, and in numbered ones under them.
bool is_module_option_property(const std::string& name) {
  constexpr std::string_view prefix = "jdk.module.";
  if (!name.starts_with(prefix)) return false;
  const std::string rest = name.substr(prefix.size()) + '.';
  return std::ranges::any_of(std::array{"addexports.", "addmods.", "addopens.", "addreads.", "enable.native.access.",
                                        "illegal.native.access.", "limitmods.", "patch.", "path.", "upgrade.path."},
                             [&](const char* reserved) { return rest.starts_with(reserved); });
}

// The library trusts these to describe the VM.
bool is_vms_own_property(const std::string& name) {
  constexpr std::string_view own[] = {"java.vm.compressedOopsMode",
                                      "java.vm.info",
                                      "java.vm.name",
                                      "java.vm.specification.name",
                                      "java.vm.specification.vendor",
                                      "java.vm.specification.version",
                                      "java.vm.vendor",
                                      "java.vm.version",
                                      "jdk.boot.class.path.append",
                                      "jdk.debug",
                                      "sun.management.compiler",
                                      "sun.nio.MaxDirectMemorySize"};
  return std::ranges::count(own, name) != 0;
}

// The library reads the repeats of a module option from properties that are numbered from 0.
template <SymbolLiteral prefix>
void numbered_property(Options& chosen, const OptionUse& use) {
  const auto earlier = std::count_if(chosen.properties.begin(), chosen.properties.end(),
                                     [](const auto& property) { return property.first.starts_with(prefix.text); });
  chosen.properties.emplace_back(prefix.text + std::to_string(earlier), use.value);
}

void add_jmx_agent_module(Options& chosen, const OptionUse& use) {
  if (adds_jmx_agent_module(chosen)) return;
  numbered_property<"jdk.module.addmods.">(chosen, {use.word, jmx_agent_module, use.origin});
}

void define_property(Options& chosen, const OptionUse& use) {
  const size_t equals = use.value.find('=');
  std::string name = use.value.substr(0, equals);
  std::string value = equals == std::string::npos ? "" : use.value.substr(equals + 1);
  if (name.empty()) reject(use, "the property has no name", "Write -Dname=value");
  if (name.starts_with(jmx_property_prefix)) add_jmx_agent_module(chosen, use);
  if (name == "java.home") {
    if (chosen.jdk.empty()) chosen.jdk = std::move(value);
  } else if (is_module_option_property(name)) {
    warn_of_ignored(chosen, use, "only the module options may set that property");
  } else if (!is_vms_own_property(name)) {
    chosen.properties.emplace_back(std::move(name), std::move(value));
  }
}

template <SymbolLiteral name>
void property(Options& chosen, const OptionUse& use) {
  chosen.properties.emplace_back(name.text, use.value);
}

void append_boot_class_path(Options& chosen, const OptionUse& use) {
  for (std::string& entry : split_at(use.value, ':')) {
    if (!entry.empty()) chosen.boot_class_path.push_back(std::move(entry));
  }
}

template <bool enabled>
void assertions(Options& chosen, const OptionUse& use) {
  std::string name = use.value;
  const bool is_package = name.ends_with("...");
  if (is_package) name.resize(name.size() - 3);
  std::replace(name.begin(), name.end(), '/', '.');
  chosen.assertions.push_back({std::move(name), is_package, enabled});
}

template <bool Options::*member, bool value>
void set(Options& chosen, const OptionUse& /*use*/) {
  chosen.*member = value;
}

void set_class_dump(Options& chosen, const OptionUse& use) { chosen.class_dump = use.value; }

void set_finalization(Options& chosen, const OptionUse& use) {
  chosen.finalization = use.value == "enabled";
  if (!chosen.finalization && use.value != "disabled") reject(use, "there is no such mode", "Give enabled or disabled");
}

void set_unsafe_memory_access(Options& chosen, const OptionUse& use) {
  if (use.value != "allow" && use.value != "warn" && use.value != "debug" && use.value != "deny") {
    reject(use, "there is no such mode", "Give allow, warn, debug or deny");
  }
  property<"sun.misc.unsafe.memory.access">(chosen, use);
}

void set_hot_after(Options& chosen, const OptionUse& use) {
  chosen.hot_after = static_cast<int32_t>(positive_number(use, 1'000'000, "the number of runs"));
}

void disable(Options& chosen, const OptionUse& use) {
  std::string names;
  for (size_t i = 0; i < technique_table().size(); i++) {
    if (use.value == technique_table()[i].name) {
      chosen.disabled_techniques |= 1U << i;
      return;
    }
    names += format("{}{}", i == 0 ? "" : ", ", technique_table()[i].name);
  }
  reject(use, "there is no such technique", format("Choose from {}", names));
}

void hide_cpu_feature(Options& chosen, const OptionUse& use) {
  std::string names = "all";
  uint32_t hidden = use.value == "all" ? ~0U : 0;
  for (size_t i = 0; i < cpu_feature_names().size(); i++) {
    if (use.value == cpu_feature_names()[i]) hidden = 1U << i;
    names += format(", {}", cpu_feature_names()[i]);
  }
  if (hidden == 0) reject(use, "the VM uses no such instructions", format("Choose from {}", names));
  chosen.hidden_cpu_features |= hidden;
}

void ignore(Options& /*chosen*/, const OptionUse& /*use*/) {}

using enum OptionValue;

// clang-format off
constexpr OptionRow rows[] = {
    {"--jdk",             required, set_jdk,       "DIR",    "the JDK whose class library to use: 17, 21 or 25"},
    {"--no-fold",         none,     set<&Options::fold, false>, "", "use plain codelets only"},
    {"--disable",         required, disable,       "NAME",   "turn off one folding rule or technique; repeatable"},
    {"--cpu-without",     required, hide_cpu_feature, "NAME", "do without one set of instructions, such as avx2, or all; repeatable"},
    {"--hot-after",       required, set_hot_after, "N",      "translate a method again when a block has run N times"},
    {"--no-cache",        none,     set<&Options::uses_cache, false>, "", "neither read nor write the start-up cache"},
    {"--perf-map",        none,     set<&Options::perf_map, true>, "", "name generated code for Linux perf"},
    {"--gc-stress",       optional, set_gc_stress, "N",      "collect and verify the heap at every Nth allocation"},
    {"--dump-classes",    required, set_class_dump, "DIR",   "save the classes that are defined at run time"},
    {"--enable-preview",  none,     set<&Options::enable_preview, true>, "", "allow classes that use preview features"},

    {"--class-path",           required, property<"java.class.path">},
    {"--module-path",          required, property<"jdk.module.path">},
    {"--upgrade-module-path",  required, property<"jdk.module.upgrade.path">},
    {"--limit-modules",        required, property<"jdk.module.limitmods">},
    {"--add-modules",          required, numbered_property<"jdk.module.addmods.">},
    {"--add-reads",            required, numbered_property<"jdk.module.addreads.">},
    {"--add-exports",          required, numbered_property<"jdk.module.addexports.">},
    {"--add-opens",            required, numbered_property<"jdk.module.addopens.">},
    {"--patch-module",         required, numbered_property<"jdk.module.patch.">},
    {"--enable-native-access", required, numbered_property<"jdk.module.enable.native.access.">},

    {"--illegal-native-access",         required, property<"jdk.module.illegal.native.access">},
    {"--sun-misc-unsafe-memory-access", required, set_unsafe_memory_access},
    {"--finalization",                  required, set_finalization},

    {"-D",                 required, define_property},
    {"-Xbootclasspath/a:", required, append_boot_class_path},

    {"-ea",                      none,     assertions<true>},
    {"-ea:",                     required, assertions<true>},
    {"-enableassertions",        none,     assertions<true>},
    {"-enableassertions:",       required, assertions<true>},
    {"-da",                      none,     assertions<false>},
    {"-da:",                     required, assertions<false>},
    {"-disableassertions",       none,     assertions<false>},
    {"-disableassertions:",      required, assertions<false>},
    {"-esa",                     none,     set<&Options::system_assertions, true>},
    {"-enablesystemassertions",  none,     set<&Options::system_assertions, true>},
    {"-dsa",                     none,     set<&Options::system_assertions, false>},
    {"-disablesystemassertions", none,     set<&Options::system_assertions, false>},

    // JNI's hooks.
    {"vfprintf", none, ignore},
    {"exit",     none, ignore},
    {"abort",    none, ignore},
};
// clang-format on

}  // namespace

void reject(const OptionUse& use, std::string_view cause, std::string_view way_out) {
  throw OptionError(format("{}: {}.\n    {}.", printable(use.word), cause, way_out));
}

uint64_t positive_number(const OptionUse& use, uint64_t largest, std::string_view what) {
  uint64_t number = 0;
  const char* end = use.value.data() + use.value.size();
  const auto [stop, error] = std::from_chars(use.value.data(), end, number);
  if (error != std::errc() || stop != end || number == 0 || number > largest) {
    reject(use, format("{} must be a positive number", what), format("Give a whole number from 1 to {}", largest));
  }
  return number;
}

size_t byte_size(const OptionUse& use, size_t unit) {
  const std::optional<size_t> size = size_in(use.value);
  if (!size || *size > std::numeric_limits<size_t>::max() / unit) {
    reject(use, "this is not a size", "Give a whole number of bytes, or add k, m or g, as in 512m");
  }
  return *size * unit;
}

void warn_of_ignored(Options& chosen, const OptionUse& use, std::string_view cause) {
  std::string warning = printable(format("{} is ignored: {}.", use.word, cause));
  if (std::ranges::count(chosen.warnings, warning) == 0) chosen.warnings.push_back(std::move(warning));
}

std::optional<size_t> size_in(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const char* end = text.data() + text.size();
  size_t number = 0;
  size_t unit = 1;
  auto [stop, error] = std::from_chars(text.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
  if (const size_t power = stop == end ? std::string_view::npos : std::string_view("kmgt").find(*stop | 0x20);
      power != std::string_view::npos) {
    unit = kilobyte << (10 * power);
    stop++;
  }
  if (error != std::errc() || stop != end || number > std::numeric_limits<size_t>::max() / unit) return std::nullopt;
  return number * unit;
}

std::optional<double> real_in(std::string_view text) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

// The help takes the tracer's and the compiler's to come first.
std::span<const OptionRow> option_table() {
  static const auto* const all = [] {
    auto* joined = new std::vector<OptionRow>(trace_option_rows().begin(), trace_option_rows().end());
    joined->insert(joined->end(), compiler_option_rows().begin(), compiler_option_rows().end());
    joined->insert(joined->end(), std::begin(rows), std::end(rows));
    joined->insert(joined->end(), schedule_option_rows().begin(), schedule_option_rows().end());
    joined->insert(joined->end(), explore_option_rows().begin(), explore_option_rows().end());
    joined->insert(joined->end(), hotspot_option_rows().begin(), hotspot_option_rows().end());
    return joined;
  }();
  return *all;
}

}  // namespace vm
