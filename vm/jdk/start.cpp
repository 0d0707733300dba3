#include <cstdlib>

#include "base/settings/options.hpp"
#include "jdk/class_library.hpp"
#include "launch/flag_reports.hpp"
#include "launch/flags/hotspot_flags.hpp"
#include "launch/jdks/jdk_home.hpp"

namespace vm {
namespace {

StartTime start_of_boot{};
void (*exit_hook)(int) = nullptr;

ManagedFlag::Value typed_value(const FlagReading& flag) {
  switch (flag.type) {
    case FlagType::boolean: return flag.value == "true";
    case FlagType::integer: return static_cast<int64_t>(std::strtoull(flag.value.c_str(), nullptr, 10));
    case FlagType::real: return real_in(flag.value).value_or(0);
    case FlagType::text:
    case FlagType::list: break;
  }
  return flag.value;
}

std::vector<ManagedFlag> read_managed_flags() {
  std::vector<ManagedFlag> flags;
  for (const FlagReading& flag : read_all_flags(running_vm())) {
    flags.push_back({flag.name, typed_value(flag), flag.origin, flag.is_ergonomic});
  }
  return flags;
}

}  // namespace

void note_start_time() { start_of_boot = StartTime::now(); }

void set_exit_hook(void (*hook)(int)) { exit_hook = hook; }

void open_libjava() {
  new ClassLibrary(vm_events(), {.start_time = start_of_boot,
                                 .initial_heap = running_vm().initial_heap,
                                 .is_debian_jdk = is_packaged_by_debian(options().jdk),
                                 .vm_output = vm_output(),
                                 .read_flags = read_managed_flags,
                                 .exit_hook = exit_hook});
}

}  // namespace vm
