// HotSpotDiagnosticMXBean, which reads HotSpot's flags.
#include "jdk/management/flags.hpp"

#include <algorithm>
#include <vector>

#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/system/platform_strings.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

static_assert(object_alignment == 8 && sizeof(Ref) == 4 && sizeof(LowAddress) == 4,
              "the flags that describe an object's layout must change too");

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
  std::vector<ManagedFlag> all = ClassLibrary::get().launch.read_flags();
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

void refuse_flag_change(JNIEnv*, jstring, jvalue) {
  in_vm([] { throw_new(known::IllegalArgumentException, "no flag of Codelet VM can be changed while it runs"); });
}

}  // namespace

void add_flag_functions(ManagementTable& table) {
  table.flag_names = flag_names;
  table.flags = flags;
  table.set_flag = refuse_flag_change;
}

}  // namespace vm
