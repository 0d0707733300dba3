// HotSpotDiagnosticMXBean, which reads and changes HotSpot's flags.
#include "jdk/management/flags.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/system/platform_strings.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

static_assert(object_alignment == 8 && sizeof(Ref) == 4 && sizeof(LowAddress) == 4,
              "the flags that describe an object's layout must change too");

constexpr std::string_view dump_switch_flag = "HeapDumpOnOutOfMemoryError";
constexpr std::string_view dump_path_flag = "HeapDumpPath";
constexpr std::string_view dump_level_flag = "HeapDumpGzipLevel";

bool is_changeable(std::string_view name) {
  return name == dump_switch_flag || name == dump_path_flag || name == dump_level_flag;
}

// Returns what the flag takes if that text is not it, and otherwise null.
const char* assign_flag(ManagedFlag& flag, const std::string& text) {
  flag.text = text;
  if (flag.name == dump_switch_flag) {
    const bool is_on = text == "true" || text == "1";
    flag.value = is_on;
    flag.text = format("{}", is_on);
    return is_on || text == "false" || text == "0" ? nullptr : "true, false, 1 or 0";
  }
  if (flag.name == dump_level_flag) {
    if (text.size() != 1 || text[0] < '0' || text[0] > '9') return "a whole number from 0 to 9";
    flag.value = int64_t{text[0] - '0'};
  } else {
    flag.value = text;
  }
  return nullptr;
}

jobject flag_names(JNIEnv* env) {
  const std::vector<std::string> names = in_vm([] {
    std::vector<std::string> all;
    for (const ManagedFlag& flag : ClassLibrary::get().launch.read_flags()) all.emplace_back(flag.name);
    return all;
  });
  return env->ExceptionCheck() ? nullptr : new_platform_strings(*env, names);
}

// Without names, all.
std::vector<ManagedFlag> flags_called(Handle names) {
  std::vector<ManagedFlag> all = current_flags();
  if (!names) return all;
  std::vector<ManagedFlag> found;
  for (int32_t i = 0; i < names.length(); i++) {
    const std::string name = string_text(require_non_null(names.element(i)));
    const auto flag = std::ranges::find(all, name, &ManagedFlag::name);
    if (flag != all.end()) found.push_back(*flag);
  }
  return found;
}

FlagRecord::Origin origin_in_record(const ManagedFlag& flag) {
  if (flag.changer) return flag.changer == Requester::bean ? FlagRecord::Origin::bean : FlagRecord::Origin::tool;
  switch (flag.origin) {
    case FlagOrigin::command_line: return FlagRecord::Origin::command_line;
    case FlagOrigin::environment: return FlagRecord::Origin::environment;
    case FlagOrigin::flags_file: return FlagRecord::Origin::flags_file;
    case FlagOrigin::by_default: break;
  }
  return flag.is_ergonomic ? FlagRecord::Origin::ergonomic : FlagRecord::Origin::by_default;
}

void fill_flag_record(JNIEnv& env, const ManagedFlag& flag, FlagRecord& record) {
  record.name = env.NewStringUTF(std::string(flag.name).c_str());
  record.origin = origin_in_record(flag);
  record.is_external = 1;
  record.is_writable = is_changeable(flag.name) ? 1 : 0;
  if (const auto* is_on = std::get_if<bool>(&flag.value)) {
    record.kind = FlagRecord::ValueKind::boolean;
    record.value.z = *is_on;
  } else if (const auto* integer = std::get_if<int64_t>(&flag.value)) {
    record.kind = FlagRecord::ValueKind::integer;
    record.value.j = *integer;
  } else if (const auto* real = std::get_if<double>(&flag.value)) {
    record.kind = FlagRecord::ValueKind::real;
    record.value.d = *real;
  } else {
    record.kind = FlagRecord::ValueKind::text;
    record.value.l = new_platform_string(env, std::get<std::string>(flag.value));
  }
}

// A record without a name is an unknown flag. The library asks for one name at a time, or for all.
jint flags(JNIEnv* env, jobjectArray names, FlagRecord* records, jint count) {
  std::fill_n(records, count, FlagRecord{});
  const std::vector<ManagedFlag> found = in_vm([&] { return flags_called(handle_of(names)); });
  const jint filled = std::min(count, static_cast<jint>(found.size()));
  for (jint i = 0; i < filled && !env->ExceptionCheck(); i++) fill_flag_record(*env, found[i], records[i]);
  return env->ExceptionCheck() ? 0 : filled;
}

// The library has checked that the flag can be changed, and that the value has its type.
void set_flag_for_bean(JNIEnv*, jstring flag, jvalue value) {
  in_vm([&] {
    const std::string name = string_text(require_non_null(handle_of(flag)));
    const std::string text = name == dump_path_flag    ? string_text(require_non_null(handle_of(value.l)))
                             : name == dump_level_flag ? std::to_string(value.j)
                                                       : std::to_string(value.z);
    const std::string failure = change_flag(name, text, Requester::bean);
    if (!failure.empty()) throw_new(known::IllegalArgumentException, failure);
  });
}

}  // namespace

std::vector<ManagedFlag> current_flags() {
  std::vector<ManagedFlag> all = ClassLibrary::get().launch.read_flags();
  ManagementState& state = ClassLibrary::get().management;
  const std::lock_guard lock(state.flags_mutex);
  for (const ManagedFlag& flag : state.changed_flags) *std::ranges::find(all, flag.name, &ManagedFlag::name) = flag;
  return all;
}

bool dumps_heap_on_out_of_memory() {
  ManagementState& state = ClassLibrary::get().management;
  const std::lock_guard lock(state.flags_mutex);
  const auto flag = std::ranges::find(state.changed_flags, dump_switch_flag, &ManagedFlag::name);
  return flag != state.changed_flags.end() ? flag->text == "true" : options().service.heap_dump.dumps_on_out_of_memory;
}

HeapDumpOptions heap_dump_options() {
  HeapDumpOptions chosen = options().service.heap_dump;
  chosen.dumps_on_out_of_memory = dumps_heap_on_out_of_memory();
  ManagementState& state = ClassLibrary::get().management;
  const std::lock_guard lock(state.flags_mutex);
  for (const ManagedFlag& flag : state.changed_flags) {
    if (flag.name == dump_path_flag) chosen.path = flag.text;
    if (flag.name == dump_level_flag) chosen.gzip_level = static_cast<int>(std::get<int64_t>(flag.value));
  }
  return chosen;
}

std::string change_flag(std::string_view name, const std::string& text, Requester changer) {
  if (!is_changeable(name)) {
    return format("flag '{}' cannot be changed. Only {}, {} and {} can be.", printable(name), dump_switch_flag,
                  dump_path_flag, dump_level_flag);
  }
  const std::vector<ManagedFlag> all = current_flags();
  ManagedFlag flag = *std::ranges::find(all, name, &ManagedFlag::name);
  if (const char* wanted = assign_flag(flag, text)) {
    return format("flag '{}' cannot have the value '{}'. Give {}.", name, printable(text), wanted);
  }
  flag.changer = changer;
  ManagementState& state = ClassLibrary::get().management;
  const std::lock_guard lock(state.flags_mutex);
  std::erase_if(state.changed_flags, [&](const ManagedFlag& earlier) { return earlier.name == name; });
  state.changed_flags.push_back(std::move(flag));
  return "";
}

void add_flag_functions(ManagementTable& table) {
  table.flag_names = flag_names;
  table.flags = flags;
  table.set_flag = set_flag_for_bean;
}

}  // namespace vm
