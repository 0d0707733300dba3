#pragma once

#include <jni.h>

#include <cstdint>

// What JVM_GetManagement hands to the JDK's libmanagement. The order and the layouts are that library's.
namespace vm {

enum class LongAttribute : jint {
  classes_loaded = 1,
  classes_unloaded = 2,
  threads_started = 3,
  threads_live = 4,
  threads_peak = 5,
  threads_daemon = 6,
  start_time = 7,
  compile_time = 8,
  collection_time = 9,
  collection_count = 10,
  uptime = 11,
  flag_count = 104,
  process_id = 201,
  physical_memory = 202,
  collector_attribute_count = 401,
};

enum class Switch : jint { verbose_gc = 21, verbose_class, contention_timing, cpu_time, allocated_memory };

enum class Statistic : jint { peak_thread_count = 801, peak_pool_usage = 805 };

struct FlagRecord {
  enum class ValueKind : jint { boolean = 1, text, integer, real };
  enum class Origin : jint { by_default = 1, command_line, bean, environment, flags_file, ergonomic, tool };

  jstring name;
  jvalue value;
  ValueKind kind;
  Origin origin;
  uint32_t is_writable : 1;
  uint32_t is_external : 1;
  void* reserved[2];
};

struct CollectorAttribute {
  const char* name;
  char type;
  const char* description;
};

enum class ThresholdKind : jint { usage_high = 901, usage_low, collection_high, collection_low };

struct CollectionAnswer {
  jlong number;  // 0 if there has been no collection.
  jlong start_milliseconds;
  jlong end_milliseconds;
  jobjectArray usage_before;
  jobjectArray usage_after;
  jint attribute_capacity;
  jvalue* attributes;
  jint attribute_count;
};

struct CommandRecord {
  const char* name;
  const char* description;
  const char* impact;
  const char* permission_class;
  const char* permission_name;
  const char* permission_action;
  jint parameter_count;
  jboolean is_enabled;
};

struct ParameterRecord {
  const char* name;
  const char* description;
  const char* type;
  const char* default_value;
  jboolean is_required;
  jboolean is_option;
  jboolean is_repeatable;
  jint position;
};

struct ManagementTable {
  void* reserved[2];
  jint (*version)(JNIEnv*);
  jint (*optional_support)(JNIEnv*, uint32_t* bits);
  jint (*thread_info)(JNIEnv*, jlongArray ids, jint max_frames, jobjectArray infos);
  jobject (*pools)(JNIEnv*, jobject manager);
  jobject (*managers)(JNIEnv*, jobject pool);
  jobject (*pool_usage)(JNIEnv*, jobject pool);
  jobject (*peak_pool_usage)(JNIEnv*, jobject pool);
  jlong (*allocated_by_thread)(JNIEnv*, jlong id);
  void (*allocated_by_threads)(JNIEnv*, jlongArray ids, jlongArray sizes);
  jobject (*memory_usage)(JNIEnv*, jboolean of_heap);
  jlong (*long_attribute)(JNIEnv*, jobject bean, LongAttribute);
  jboolean (*get_switch)(JNIEnv*, Switch);
  jboolean (*set_switch)(JNIEnv*, Switch, jboolean on);
  jint (*long_attributes)(JNIEnv*, jobject bean, const LongAttribute*, jint count, jlong* values);
  jobject (*monitor_deadlocks)(JNIEnv*);
  jlong (*total_cpu_time)(JNIEnv*, jlong id);
  jobject (*flag_names)(JNIEnv*);
  jint (*flags)(JNIEnv*, jobjectArray names, FlagRecord* records, jint count);
  jint (*internal_thread_times)(JNIEnv*, jobjectArray names, jlongArray times);
  jboolean (*reset_statistic)(JNIEnv*, jvalue subject, Statistic);
  void (*set_pool_sensor)(JNIEnv*, jobject pool, ThresholdKind, jobject sensor);
  jlong (*set_pool_threshold)(JNIEnv*, jobject pool, ThresholdKind, jlong threshold);
  jobject (*pool_usage_after_collection)(JNIEnv*, jobject pool);
  jint (*collector_attributes)(JNIEnv*, jobject manager, CollectorAttribute* attributes, jint count);
  void (*last_collection)(JNIEnv*, jobject manager, CollectionAnswer* answer);
  jlong (*cpu_time)(JNIEnv*, jlong id, jboolean with_system);
  void (*cpu_times)(JNIEnv*, jlongArray ids, jlongArray times, jboolean with_system);
  jint (*dump_heap)(JNIEnv*, jstring path, jboolean only_live);
  jobject (*deadlocks)(JNIEnv*, jboolean monitors_only);
  void (*set_flag)(JNIEnv*, jstring name, jvalue value);
  jlong (*allocated_by_all_threads)(JNIEnv*);
  jobject (*dump_threads)(JNIEnv*, jlongArray ids, jboolean monitors, jboolean synchronizers, jint max_frames);
  void (*enable_collection_notices)(JNIEnv*, jobject manager, jboolean on);
  jobject (*commands)(JNIEnv*);
  void (*command_info)(JNIEnv*, jobjectArray commands, CommandRecord* records);
  void (*command_arguments)(JNIEnv*, jstring command, ParameterRecord* records, jint count);
  jobject (*execute_command)(JNIEnv*, jstring command);
  void (*enable_command_notices)(JNIEnv*, jboolean on);
};

void add_memory_functions(ManagementTable& table);
void add_notice_functions(ManagementTable& table);
void add_thread_functions(ManagementTable& table);
void add_flag_functions(ManagementTable& table);
void add_command_functions(ManagementTable& table);

}  // namespace vm
