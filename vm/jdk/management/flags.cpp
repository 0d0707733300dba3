// HotSpotDiagnosticMXBean: those of HotSpot's flags that mean something here. Libraries size objects by them.
#include "jdk/management/flags.hpp"

#include <algorithm>
#include <array>

#include "base/options.hpp"
#include "heap/heap.hpp"
#include "jdk/array_building.hpp"
#include "jdk/entry.hpp"
#include "jdk/management/interface.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

struct Flag {
  const char* name;
  FlagRecord::Type type;
  size_t (*value)();
};

size_t off() { return 0; }

constexpr std::array<Flag, 13> readable_flags = {{
    {"MaxHeapSize", FlagRecord::Type::integer, [] { return heap_statistics().whole.max; }},
    {"InitialHeapSize", FlagRecord::Type::integer, [] { return options().initial_heap; }},
    {"UseSerialGC", FlagRecord::Type::boolean, off},
    {"UseParallelGC", FlagRecord::Type::boolean, off},
    {"UseG1GC", FlagRecord::Type::boolean, off},
    {"UseZGC", FlagRecord::Type::boolean, off},
    {"UseShenandoahGC", FlagRecord::Type::boolean, off},
    {"HeapDumpOnOutOfMemoryError", FlagRecord::Type::boolean, off},
    {"DisableExplicitGC", FlagRecord::Type::boolean, off},
    {"ThreadStackSize", FlagRecord::Type::integer, [] { return options().stack_size / kilobyte; }},
    {"ObjectAlignmentInBytes", FlagRecord::Type::integer, [] { return object_alignment; }},
    {"UseCompressedOops", FlagRecord::Type::boolean, []() -> size_t { return sizeof(Ref) < sizeof(void*); }},
    {"UseCompressedClassPointers", FlagRecord::Type::boolean,
     []() -> size_t { return sizeof(LowAddress) < sizeof(void*); }},
}};

jobject flag_names(JNIEnv*) {
  return in_vm([] {
    std::vector<std::string> names;
    for (const Flag& flag : readable_flags) names.emplace_back(flag.name);
    return new_string_array(names);
  });
}

// Without names, all in order.
const Flag* flag_at(Handle names, jint index) {
  if (!names) return static_cast<size_t>(index) < readable_flags.size() ? &readable_flags[index] : nullptr;
  if (index >= names.length()) return nullptr;
  const std::string name = string_text(require_non_null(names.element(index)));
  const auto* found =
      std::find_if(readable_flags.begin(), readable_flags.end(), [&](const Flag& flag) { return name == flag.name; });
  return found != readable_flags.end() ? found : nullptr;
}

// A record without a name is an unknown flag.
jint flags(JNIEnv* env, jobjectArray names, FlagRecord* records, jint count) {
  std::fill_n(records, count, FlagRecord{});
  jint found = 0;
  for (jint i = 0; i < count && !env->ExceptionCheck(); i++) {
    const Flag* flag = in_vm([&] { return flag_at(handle_of(names), i); });
    if (flag == nullptr) continue;
    FlagRecord& record = records[i];
    record.name = env->NewStringUTF(flag->name);
    record.type = flag->type;
    record.origin = FlagRecord::Origin::ergonomic;
    record.is_external = 1;
    const size_t value = in_vm(flag->value);
    if (flag->type == FlagRecord::Type::boolean) {
      record.value.z = value != 0;
    } else {
      record.value.j = static_cast<jlong>(value);
    }
    found++;
  }
  return found;
}

void set_flag(JNIEnv*, jstring, jvalue) {
  in_vm([] { throw_new(known::IllegalArgumentException, "no flag of Codelet VM can be changed while it runs"); });
}

}  // namespace

size_t readable_flag_count() { return readable_flags.size(); }

void add_flag_functions(ManagementTable& table) {
  table.flag_names = flag_names;
  table.flags = flags;
  table.set_flag = set_flag;
}

}  // namespace vm
