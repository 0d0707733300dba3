// JVMTI: thread groups.
#include "jdk/class_library.hpp"
#include "object/known_library.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"
#include "service/jvmti/functions/threads.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

constinit KnownField group_name{known::ThreadGroup, "name"};
constinit KnownField group_max_priority{known::ThreadGroup, "maxPriority"};
constinit KnownField group_daemon{known::ThreadGroup, "daemon"};
constinit KnownField group_subgroups{known::ThreadGroup, "groups"};
constinit KnownField group_weak_subgroups{known::ThreadGroup, "weaks"};

Handle checked_group(jobject group) {
  const Handle object = group != nullptr ? checked_object(group) : Handle();
  require(object && object.klass()->is_subtype_of(known::ThreadGroup), JVMTI_ERROR_INVALID_THREAD_GROUP);
  return object;
}

// It takes no lock, which a suspended thread might hold. The library clears the entries that it does not use.
std::vector<Handle> subgroups_of(Handle group) {
  std::vector<Handle> found;
  const auto add_from = [&](Handle array, bool is_weak) {
    for (int32_t i = 0; array && i < array.length(); i++) {
      const Handle each =
          is_weak && array.element(i) ? array.element(i).get_ref(known::reference_referent) : array.element(i);
      if (each) found.push_back(each);
    }
  };
  add_from(group.get_ref(group_subgroups), false);
  if (!known::groups_list_their_threads) add_from(group.get_ref(group_weak_subgroups), true);
  return found;
}

void get_top_groups(jint& count, jthreadGroup*& groups) {
  give_objects({Handle::of_cell(ClassLibrary::get().threads.system_group)}, count, groups);
}

void get_group_info(jthreadGroup reference, jvmtiThreadGroupInfo& info) {
  const Handle group = checked_group(reference);
  const Handle name = group.get_ref(group_name);
  give(info.parent, group.get_ref(known::group_parent));
  info.name = name ? new_text(string_text(name)) : nullptr;
  info.max_priority = group.get<int32_t>(group_max_priority);
  info.is_daemon = group.get<bool>(group_daemon);
}

void get_group_children(jthreadGroup reference, jint& thread_count, jthread*& threads, jint& group_count,
                        jthreadGroup*& groups) {
  const Handle group = checked_group(reference);
  std::vector<Handle> members = platform_threads();
  std::erase_if(members, [&](Handle thread) { return group_of_thread(thread) != group; });
  give_objects(members, thread_count, threads);
  give_objects(subgroups_of(group), group_count, groups);
}

}  // namespace

void add_thread_group_functions(FunctionTable& table) {
  table.GetTopThreadGroups = entry<get_top_groups, when_live>;
  table.GetThreadGroupInfo = entry<get_group_info, when_live>;
  table.GetThreadGroupChildren = entry<get_group_children, when_live>;
}

}  // namespace vm::jvmti
