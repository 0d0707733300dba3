#pragma once

#include "object/known.hpp"

// The rows that the boot, the natives, JNI and the management interface need.
namespace vm::known {

// clang-format off
inline constinit KnownClass System{"java/lang/System"};
inline constinit KnownClass StringConcatHelper{"java/lang/StringConcatHelper"};
inline constinit KnownMethod class_get_simple_name{Class, "getSimpleName", "()Ljava/lang/String;"};
inline constinit KnownMethod init_phase_1{System, "initPhase1", "()V"};
inline constinit KnownMethod init_phase_2{System, "initPhase2", "(ZZ)I"};
inline constinit KnownMethod init_phase_3{System, "initPhase3", "()V"};
inline constinit KnownClass Shutdown{"java/lang/Shutdown"};
inline constinit KnownMethod run_shutdown_hooks{Shutdown, "shutdown", "()V"};
inline constinit KnownClass Signal{"jdk/internal/misc/Signal"};
inline constinit KnownMethod signal_dispatch{Signal, "dispatch", "(I)V"};

inline constinit KnownClass UnsafeConstants{"jdk/internal/misc/UnsafeConstants"};
inline constinit KnownField unsafe_address_size{UnsafeConstants, "ADDRESS_SIZE0"};
inline constinit KnownField unsafe_page_size{UnsafeConstants, "PAGE_SIZE"};
inline constinit KnownField unsafe_big_endian{UnsafeConstants, "BIG_ENDIAN"};
inline constinit KnownField unsafe_unaligned_access{UnsafeConstants, "UNALIGNED_ACCESS"};

inline constinit KnownMethod get_system_class_loader{ClassLoader, "getSystemClassLoader", "()Ljava/lang/ClassLoader;"};
inline constinit KnownClass NativeLibraries{"jdk/internal/loader/NativeLibraries"};
inline constinit KnownMethod class_loading_library{NativeLibraries, "getFromClass", "()Ljava/lang/Class;"};

inline constinit KnownClass ThreadGroup{"java/lang/ThreadGroup"};
inline constinit KnownMethod system_group_constructor{ThreadGroup, "<init>", "()V"};
inline constinit KnownMethod main_group_constructor{ThreadGroup, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
inline constinit KnownField group_parent{ThreadGroup, "parent"};

inline constinit KnownMethod named_thread_constructor{Thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
inline constinit KnownMethod unnamed_thread_constructor{Thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
inline constinit KnownMethod thread_run{Thread, "run", "()V"};
inline constinit KnownMethod thread_exit{Thread, "exit", "()V"};
inline constinit KnownMethod thread_dispatch_uncaught{Thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"};
inline constinit KnownField thread_id{Thread, "tid"};
inline constinit KnownField thread_park_blocker{Thread, "parkBlocker"};
inline constinit KnownClass OwnableSynchronizer{"java/util/concurrent/locks/AbstractOwnableSynchronizer"};
inline constinit KnownField synchronizer_owner{OwnableSynchronizer, "exclusiveOwnerThread"};

inline constinit KnownClass ThreadSnapshot{"jdk/internal/vm/ThreadSnapshot"};
inline constinit KnownField snapshot_name{ThreadSnapshot, "name"};
inline constinit KnownField snapshot_status{ThreadSnapshot, "threadStatus"};
inline constinit KnownField snapshot_carrier{ThreadSnapshot, "carrierThread"};
inline constinit KnownField snapshot_frames{ThreadSnapshot, "stackTrace"};
inline constinit KnownField snapshot_locks{ThreadSnapshot, "locks"};
inline constinit KnownField snapshot_blocker_type{ThreadSnapshot, "blockerTypeOrdinal"};
inline constinit KnownField snapshot_blocker{ThreadSnapshot, "blockerObject"};
inline constinit KnownClass ThreadLock{"jdk/internal/vm/ThreadSnapshot$ThreadLock"};
inline constinit KnownField thread_lock_depth{ThreadLock, "depth"};
inline constinit KnownField thread_lock_object{ThreadLock, "obj"};

inline constinit KnownMethod print_stack_trace{Throwable, "printStackTrace", "()V"};
inline constinit KnownClass StringIndexOutOfBoundsException{"java/lang/StringIndexOutOfBoundsException"};
inline constinit KnownClass IllegalAccessException{"java/lang/IllegalAccessException"};
inline constinit KnownClass ThreadDeath{"java/lang/ThreadDeath"};

inline constinit KnownClass AssertionDirectives{"java/lang/AssertionStatusDirectives"};
inline constinit KnownField directive_classes{AssertionDirectives, "classes"};
inline constinit KnownField directive_class_enabled{AssertionDirectives, "classEnabled"};
inline constinit KnownField directive_packages{AssertionDirectives, "packages"};
inline constinit KnownField directive_package_enabled{AssertionDirectives, "packageEnabled"};
inline constinit KnownField directive_default{AssertionDirectives, "deflt"};


inline constinit KnownClass FileOutputStream{"java/io/FileOutputStream"};
inline constinit KnownField output_stream_descriptor{FileOutputStream, "fd"};
inline constinit KnownClass FileDescriptor{"java/io/FileDescriptor"};
inline constinit KnownField descriptor_number{FileDescriptor, "fd"};

inline constinit KnownClass Buffer{"java/nio/Buffer"};
inline constinit KnownField buffer_address{Buffer, "address"};
inline constinit KnownField buffer_capacity{Buffer, "capacity"};
inline constinit KnownClass ByteBuffer{"java/nio/ByteBuffer"};
inline constinit KnownMethod wrap_bytes{ByteBuffer, "wrap", "([B)Ljava/nio/ByteBuffer;"};
inline constinit KnownClass DirectBuffer{"sun/nio/ch/DirectBuffer"};
inline constinit KnownClass DirectByteBuffer{"java/nio/DirectByteBuffer"};

inline constinit KnownClass NativeEntryPoint{"jdk/internal/foreign/abi/NativeEntryPoint"};
inline constinit KnownField entry_point_stub{NativeEntryPoint, "downcallStubAddress"};
inline constinit KnownClass VMStorage{"jdk/internal/foreign/abi/VMStorage"};
inline constinit KnownField storage_type{VMStorage, "type"};
inline constinit KnownField storage_index{VMStorage, "indexOrOffset"};
inline constinit KnownClass CallRegs{"jdk/internal/foreign/abi/UpcallLinker$CallRegs"};
inline constinit KnownField upcall_argument_storage{CallRegs, "argRegs"};
inline constinit KnownField upcall_result_storage{CallRegs, "retRegs"};

inline constinit KnownClass BeanFactory{"sun/management/ManagementFactoryHelper"};
inline constinit KnownMethod create_pool_bean{BeanFactory, "createMemoryPool", "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;"};
inline constinit KnownMethod create_collector_bean{BeanFactory, "createGarbageCollector", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"};
inline constinit KnownClass MemoryPoolBean{"java/lang/management/MemoryPoolMXBean"};
inline constinit KnownClass MemoryManagerBean{"java/lang/management/MemoryManagerMXBean"};
inline constinit KnownClass MemoryUsage{"java/lang/management/MemoryUsage"};
inline constinit KnownMethod memory_usage_constructor{MemoryUsage, "<init>", "(JJJJ)V"};
inline constinit KnownClass Sensor{"sun/management/Sensor"};
inline constinit KnownMethod sensor_trigger{Sensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V"};
inline constinit KnownMethod sensor_clear{Sensor, "clear", "()V"};
inline constinit KnownClass CollectorBean{"com/sun/management/internal/GarbageCollectorExtImpl"};
inline constinit KnownMethod create_extended_collector_bean{CollectorBean, "createGarbageCollector", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;"};
inline constinit KnownMethod gc_info_builder{CollectorBean, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;"};
inline constinit KnownMethod create_gc_notification{CollectorBean, "createGCNotification", "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};
inline constinit KnownClass GcInfo{"com/sun/management/GcInfo"};
inline constinit KnownMethod gc_info_constructor{GcInfo, "<init>", "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};
inline constinit KnownClass ThreadInfo{"java/lang/management/ThreadInfo"};
inline constinit KnownMethod thread_info_constructor{ThreadInfo, "<init>", "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};
// clang-format on

}  // namespace vm::known
