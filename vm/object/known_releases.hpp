#pragma once

#include "object/known_library.hpp"
#include "object/known_reflection.hpp"

// What differs among the supported releases of the class library. No other code names a release, but for the list of
// injected fields. Natives and intrinsics need no row here, since their tables match by name and descriptor.
namespace vm {

// A row that one release replaced. `*row` is the one in use.
template <typename Row>
struct Changed {
  const Row& operator*() const { return change ? later : earlier; }
  const Row& in(int release) const { return change.include(release) ? later : earlier; }

  Row earlier;
  Releases change;
  Row later;
};

namespace known {

// clang-format off

// The launcher.
inline constexpr Changed<const char*> source_launcher{"jdk.compiler/com.sun.tools.javac.launcher.Main", since(25), "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"};
inline constexpr Releases launcher_notes_main_in_bits = only(21);
inline constexpr Releases launcher_notes_main_in_booleans = since(25);

// Classes.
inline constexpr Releases has_security_managers = until(21);
inline constinit Changed<KnownField> class_protection_domain{{Class, "<protectionDomain>"}, since(25), {Class, "protectionDomain"}};
inline constinit Changed<KnownField> class_signers{{Class, "<signers>"}, since(25), {Class, "signers"}};
inline constexpr Releases class_declares_modifiers = since(25);
inline constinit KnownField class_modifiers{Class, "modifiers"};
inline constinit KnownField class_is_primitive{Class, "primitive"};

// Threads. What only a platform thread needs has moved to a holder: see thread_fields().
inline constexpr Releases thread_has_holder = since(21);
inline constinit KnownField thread_holder{Thread, "holder"};
inline constinit KnownClass ThreadHolder{"java/lang/Thread$FieldHolder"};
inline constinit Changed<KnownField> thread_status{{Thread, "threadStatus"}, thread_has_holder, {ThreadHolder, "threadStatus"}};
inline constinit Changed<KnownField> thread_daemon{{Thread, "daemon"}, thread_has_holder, {ThreadHolder, "daemon"}};
inline constinit Changed<KnownField> thread_priority{{Thread, "priority"}, thread_has_holder, {ThreadHolder, "priority"}};
inline constinit Changed<KnownField> thread_stack_size{{Thread, "stackSize"}, thread_has_holder, {ThreadHolder, "stackSize"}};
inline constinit Changed<KnownField> thread_task{{Thread, "target"}, thread_has_holder, {ThreadHolder, "task"}};
inline constexpr Releases threads_can_be_stopped = until(17);
inline constinit KnownField thread_stillborn{Thread, "stillborn"};
inline constexpr Releases groups_list_their_threads = until(17);
inline constinit KnownMethod group_add{ThreadGroup, "add", "(Ljava/lang/Thread;)V"};
inline constexpr Releases sleep_takes_nanoseconds = since(21);
inline constexpr Changed<int64_t> first_thread_id{2, since(25), 4};  // After the main thread's.
inline constexpr Releases has_virtual_threads = since(21);
inline constexpr Releases monitors_pin = until(21);
inline constexpr Releases dumps_show_mounted_threads = since(25);
inline constexpr Releases has_scoped_values = since(21);
inline constinit KnownField thread_scoped_value_cache{Thread, "<scopedValueCache>"};

// Linking. The first two upcalls have lost the index in the constant pool, and the third has gained two names.
inline constexpr Releases bootstrap_takes_pool_index = until(17);
inline constinit Changed<KnownMethod> link_call_site{
    {MethodHandleNatives, "linkCallSite", "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"}, since(21),
    {MethodHandleNatives, "linkCallSite", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"}};
inline constinit Changed<KnownMethod> link_dynamic_constant{
    {MethodHandleNatives, "linkDynamicConstant", "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"}, since(21),
    {MethodHandleNatives, "linkDynamicConstant", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"}};
inline constexpr Releases checks_access_to_natives = since(25);
inline constinit Changed<KnownMethod> loader_find_native{
    {ClassLoader, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"}, checks_access_to_natives,
    {ClassLoader, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"}};
inline constinit Changed<KnownField> resolved_method_vmholder{{ResolvedMethodName, "<vmholder>"}, since(25), {ResolvedMethodName, "vmholder"}};
inline constexpr Releases reflection_uses_method_handles = since(21);
inline constexpr Releases lambda_classes_are_numbered = until(17);
inline constexpr Releases has_foreign_linker = since(21);

// HotSpot's errors, which this VM's follow.
inline constexpr Releases default_conflict_is_abstract_method_error = until(21);
inline constexpr Releases missing_field_is_described = since(21);

// Stacks. A frame was described by a MemberName, and is now by a Class or a ResolvedMethodName, and flags.
inline constexpr Releases frame_info_has_flags = since(25);
inline constinit KnownClass ClassFrameInfo{"java/lang/ClassFrameInfo"};
inline constinit Changed<KnownField> frame_info_member{{StackFrameInfo, "memberName"}, frame_info_has_flags, {ClassFrameInfo, "classOrMemberName"}};
inline constinit KnownField frame_info_flags{ClassFrameInfo, "flags"};
inline constinit KnownField frame_info_name{StackFrameInfo, "name"};
inline constinit KnownField frame_info_type{StackFrameInfo, "type"};
inline constinit KnownMethod format_elements{StackTraceElement, "of", "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;"};

// JNI and the management interface.
inline constexpr Releases heap_dump_path_takes_process_id = since(25);
inline constexpr struct { int32_t version; Releases releases; } later_jni_versions[] = {
    {0x130000, since(21)}, {0x140000, since(21)}, {0x150000, since(21)}, {0x180000, since(25)}};
inline constinit Changed<KnownMethod> direct_buffer_constructor{{DirectByteBuffer, "<init>", "(JI)V"}, since(21), {DirectByteBuffer, "<init>", "(JJ)V"}};
inline constexpr Releases management_has_later_layout = since(21);
inline constexpr Changed<int32_t> management_version{0x20030000, management_has_later_layout, 0x20040000};

// An intrinsic that kept its descriptor and changed its meaning, in the course of 21's updates.
inline constexpr Releases failed_compression_gives_zero = until(17);

// Before this, HotSpot's cbrt and tanh are StrictMath's, so output agrees with it only if ours are too.
inline constexpr Releases has_own_cbrt_and_tanh = since(25);

// clang-format on

}  // namespace known
}  // namespace vm
