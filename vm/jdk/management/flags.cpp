// HotSpotDiagnosticMXBean, which reads the table of HotSpot's flags.
#include "jdk/management/flags.hpp"

#include <algorithm>
#include <cstdlib>

#include "jdk/array_building.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "jdk/system/platform_strings.hpp"
#include "launch/flag_reports.hpp"
#include "launch/flags/hotspot_flags.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

static_assert(object_alignment == 8 && sizeof(Ref) == 4 && sizeof(LowAddress) == 4,
              "the flags that describe an object's layout must change too");

jobject flag_names(JNIEnv*) {
  return in_vm([] {
    std::vector<std::string> names;
    for (const FlagReading& flag : read_all_flags(running_vm())) names.emplace_back(flag.name);
    return new_string_array(names);
  });
}

// Without names, all.
std::vector<FlagReading> flags_called(Handle names) {
  if (!names) return read_all_flags(running_vm());
  std::vector<FlagReading> found;
  for (int32_t i = 0; i < names.length(); i++) {
    const std::string name = string_text(require_non_null(names.element(i)));
    if (auto flag = read_flag(running_vm(), name)) found.push_back(std::move(*flag));
  }
  return found;
}

FlagRecord::Origin origin_in_record(const FlagReading& flag) {
  switch (flag.origin) {
    case FlagOrigin::command_line: return FlagRecord::Origin::command_line;
    case FlagOrigin::environment: return FlagRecord::Origin::environment;
    case FlagOrigin::flags_file: return FlagRecord::Origin::flags_file;
    case FlagOrigin::by_default: break;
  }
  return flag.is_ergonomic ? FlagRecord::Origin::ergonomic : FlagRecord::Origin::by_default;
}

void fill_flag_record(JNIEnv& env, const FlagReading& flag, FlagRecord& record) {
  record.name = env.NewStringUTF(std::string(flag.name).c_str());
  record.origin = origin_in_record(flag);
  record.is_external = 1;
  switch (flag.type) {
    case FlagType::boolean:
      record.type = FlagRecord::Type::boolean;
      record.value.z = flag.value == "true";
      break;
    case FlagType::integer:
      record.type = FlagRecord::Type::integer;
      record.value.j = static_cast<jlong>(std::strtoull(flag.value.c_str(), nullptr, 10));
      break;
    case FlagType::real:
      record.type = FlagRecord::Type::real;
      record.value.d = real_in(flag.value).value_or(0);
      break;
    case FlagType::text:
    case FlagType::list:
      record.type = FlagRecord::Type::text;
      record.value.l = new_platform_string(env, flag.value);
      break;
  }
}

// A record without a name is an unknown flag. The library asks for one name at a time, or for all.
jint flags(JNIEnv* env, jobjectArray names, FlagRecord* records, jint count) {
  std::fill_n(records, count, FlagRecord{});
  const std::vector<FlagReading> found = in_vm([&] { return flags_called(handle_of(names)); });
  const jint filled = std::min(count, static_cast<jint>(found.size()));
  for (jint i = 0; i < filled && !env->ExceptionCheck(); i++) fill_flag_record(*env, found[i], records[i]);
  return env->ExceptionCheck() ? 0 : filled;
}

void refuse_flag_change(JNIEnv*, jstring, jvalue) {
  in_vm([] { throw_new(known::IllegalArgumentException, "no flag of Codelet VM can be changed while it runs"); });
}

}  // namespace

size_t readable_flag_count() { return read_all_flags(running_vm()).size(); }

void add_flag_functions(ManagementTable& table) {
  table.flag_names = flag_names;
  table.flags = flags;
  table.set_flag = refuse_flag_change;
}

}  // namespace vm
