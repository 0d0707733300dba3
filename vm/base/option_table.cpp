#include "base/option_table.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/compiler_option_rows.hpp"
#include "base/format.hpp"
#include "base/option_error.hpp"
#include "base/printable.hpp"
#include "base/symbol.hpp"
#include "base/techniques.hpp"
#include "base/trace_option_rows.hpp"

namespace vm {
namespace {

constexpr size_t smallest_heap = 2 * megabyte;
constexpr size_t smallest_stack = 128 * kilobyte;
constexpr size_t largest_stack = gigabyte;

void set_max_heap(Options& chosen, const OptionUse& use) {
  chosen.max_heap = byte_size(use);
  if (chosen.max_heap < smallest_heap) reject(use, "this heap is too small", "Give at least 2m");
}

void set_initial_heap(Options& chosen, const OptionUse& use) { chosen.initial_heap = byte_size(use); }

template <size_t unit>
void set_stack(Options& chosen, const OptionUse& use) {
  const size_t size = byte_size(use, unit);
  chosen.stack_size = size == 0 ? Options().stack_size : size;
  if (chosen.stack_size < smallest_stack || chosen.stack_size > largest_stack) {
    reject(use, "this stack size is out of range", "Give a size from 128k to 1g");
  }
}

void set_direct_memory(Options& chosen, const OptionUse& use) {
  chosen.properties.emplace_back("sun.nio.MaxDirectMemorySize", std::to_string(byte_size(use)));
}

void set_gc_stress(Options& chosen, const OptionUse& use) {
  chosen.gc_stress = use.value.empty() ? 1 : positive_number(use, std::numeric_limits<uint32_t>::max(), "the interval");
}

void set_jdk(Options& chosen, const OptionUse& use) { chosen.jdk = use.value; }

void define_property(Options& chosen, const OptionUse& use) {
  const size_t equals = use.value.find('=');
  std::string name = use.value.substr(0, equals);
  std::string value = equals == std::string::npos ? "" : use.value.substr(equals + 1);
  if (name.empty()) reject(use, "the property has no name", "Write -Dname=value");
  if (name != "java.home") {
    chosen.properties.emplace_back(std::move(name), std::move(value));
  } else if (chosen.jdk.empty()) {
    chosen.jdk = std::move(value);
  }
}

template <SymbolLiteral name>
void property(Options& chosen, const OptionUse& use) {
  chosen.properties.emplace_back(name.text, use.value);
}

// The library reads the repeats of a module option from properties that are numbered from 0.
template <SymbolLiteral prefix>
void numbered_property(Options& chosen, const OptionUse& use) {
  const auto earlier = std::count_if(chosen.properties.begin(), chosen.properties.end(),
                                     [](const auto& property) { return property.first.starts_with(prefix.text); });
  chosen.properties.emplace_back(prefix.text + std::to_string(earlier), use.value);
}

void append_boot_class_path(Options& chosen, const OptionUse& use) {
  for (size_t start = 0; start < use.value.size();) {
    const size_t end = std::min(use.value.find(':', start), use.value.size());
    if (end > start) chosen.boot_class_path.push_back(use.value.substr(start, end - start));
    start = end + 1;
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

void ignore(Options& /*chosen*/, const OptionUse& /*use*/) {}

void refuse_agent(Options& /*chosen*/, const OptionUse& use) {
  reject(use, "this VM does not run agents", "Remove the option, from JAVA_TOOL_OPTIONS too if it is there");
}

void refuse(Options& /*chosen*/, const OptionUse& use) {
  reject(use, "this VM lacks that feature, and the program would miss it", "Remove the option");
}

using enum OptionValue;

// clang-format off
constexpr OptionRow rows[] = {
    {"--jdk",             required, set_jdk,       "DIR",    "the JDK whose class library to use: 17, 21 or 25"},
    {"--no-fold",         none,     set<&Options::fold, false>, "", "use plain codelets only"},
    {"--disable",         required, disable,       "NAME",   "turn off one folding rule or technique; repeatable"},
    {"--hot-after",       required, set_hot_after, "N",      "translate a method again when a block has run N times"},
    {"--perf-map",        none,     set<&Options::perf_map, true>, "", "name generated code for Linux perf"},
    {"--gc-stress",       optional, set_gc_stress, "N",      "collect and verify the heap at every Nth allocation"},
    {"--deterministic",   none,     set<&Options::deterministic, true>, "", "fix what would differ between two runs, as tracing does"},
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

    {"-D",                       required, define_property},
    {"-Xmx",                     required, set_max_heap},
    {"-XX:MaxHeapSize=",         required, set_max_heap},
    {"-Xms",                     required, set_initial_heap},
    {"-XX:InitialHeapSize=",     required, set_initial_heap},
    {"-Xss",                     required, set_stack<1>},
    {"-XX:ThreadStackSize=",     required, set_stack<kilobyte>},
    {"-XX:MaxDirectMemorySize=", required, set_direct_memory},
    {"-Xbootclasspath/a:",       required, append_boot_class_path},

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

    {"-noverify",       none, set<&Options::use_stack_maps, false>},
    {"-Xverify:none",   none, set<&Options::use_stack_maps, false>},
    {"-Xverify:remote", none, set<&Options::use_stack_maps, true>},
    {"-Xverify:all",    none, set<&Options::use_stack_maps, true>},
    {"-verbose",        none, set<&Options::verbose_class, true>},
    {"-verbose:class",  none, set<&Options::verbose_class, true>},
    {"-verbose:gc",     none, set<&Options::verbose_gc, true>},

    {"-javaagent:",              required, refuse_agent},
    {"-agentlib:",               required, refuse_agent},
    {"-agentpath:",              required, refuse_agent},
    {"-Xrun",                    required, refuse_agent},
    {"-XX:StartFlightRecording", optional, refuse},
    {"-XX:VMOptionsFile=",       required, refuse},

    // HotSpot's tuning and diagnostics, which change no program's result.
    {"-XX:",             required, ignore},
    {"-server",          none,     ignore},
    {"-client",          none,     ignore},
    {"-Xshare:",         required, ignore},
    {"-Xmn",             required, ignore},
    {"-Xlog",            optional, ignore},
    {"-Xcheck:jni",      none,     ignore},
    {"-Xnoclassgc",      none,     ignore},
    {"-Xdebug",          none,     ignore},
    {"-Xdiag",           none,     ignore},
    {"-Xfuture",         none,     ignore},
    {"-Xrs",             none,     ignore},
    {"-verbose:jni",     none,     ignore},
    {"-verbose:module",  none,     ignore},
    {"--illegal-access", required, ignore},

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
  size_t number = 0;
  const char* end = use.value.data() + use.value.size();
  auto [stop, error] = std::from_chars(use.value.data(), end, number);
  if (const size_t power = stop == end ? std::string_view::npos : std::string_view("kmgt").find(*stop | 0x20);
      power != std::string_view::npos) {
    unit *= kilobyte << (10 * power);
    stop++;
  }
  if (error != std::errc() || stop != end || number > std::numeric_limits<size_t>::max() / unit) {
    reject(use, "this is not a size", "Give a whole number of bytes, or add k, m or g, as in 512m");
  }
  return number * unit;
}

// The tracer's and the compiler's come first, because the last of the others ignores every -XX: flag.
std::span<const OptionRow> option_table() {
  static const auto* const all = [] {
    auto* joined = new std::vector<OptionRow>(trace_option_rows().begin(), trace_option_rows().end());
    joined->insert(joined->end(), compiler_option_rows().begin(), compiler_option_rows().end());
    joined->insert(joined->end(), std::begin(rows), std::end(rows));
    return joined;
  }();
  return *all;
}

}  // namespace vm
