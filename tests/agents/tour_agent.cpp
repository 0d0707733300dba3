// A JVMTI agent that prints what it learns of Toured.java, to be compared with what it prints on HotSpot.
#include <jvmti.h>

#include <algorithm>
#include <cstdio>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

jvmtiEnv* tool;
jrawMonitorID meeting;
bool has_met = false;

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

std::string taken(char* text) {
  const std::string copy = text != nullptr ? text : "-";
  tool->Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

std::string named(jvmtiError error) {
  char* name = nullptr;
  tool->GetErrorName(error, &name);
  return taken(name).substr(sizeof "JVMTI_ERROR");
}

template <typename... Numbers>
std::string numbers(Numbers... each) {
  return ((" " + std::to_string(each)) + ...);
}

std::string name_of(jclass klass) {
  char* name = nullptr;
  tool->GetClassSignature(klass, &name, nullptr);
  return taken(name);
}

std::string name_of(jmethodID method) {
  char* name = nullptr;
  tool->GetMethodName(method, &name, nullptr, nullptr);
  return taken(name);
}

std::string thread_name(jthread thread) {
  jvmtiThreadInfo info{};
  return thread != nullptr && tool->GetThreadInfo(thread, &info) == JVMTI_ERROR_NONE ? taken(info.name) : "-";
}

bool is_toured(jmethodID method) {
  jclass holder = nullptr;
  tool->GetMethodDeclaringClass(method, &holder);
  return name_of(holder).starts_with("LToured");
}

void describe_method(jmethodID method) {
  char* descriptor = nullptr;
  char* generic = nullptr;
  jint modifiers = 0;
  jint locals = 0;
  jint arguments = 0;
  jlocation start = 0;
  jlocation end = 0;
  tool->GetMethodName(method, nullptr, &descriptor, &generic);
  tool->GetMethodModifiers(method, &modifiers);
  tool->GetArgumentsSize(method, &arguments);
  tool->GetMethodLocation(method, &start, &end);
  std::string line = "  " + name_of(method) + taken(descriptor) + " " + taken(generic) + " " +
                     named(tool->GetMaxLocals(method, &locals));
  line += numbers(modifiers, locals, arguments, start, end);
  jint count = 0;
  jvmtiLineNumberEntry* lines = nullptr;
  line += " " + named(tool->GetLineNumberTable(method, &count, &lines));
  for (const jvmtiLineNumberEntry& each : std::span(lines, count))
    line += numbers(each.start_location, each.line_number);
  jvmtiLocalVariableEntry* variables = nullptr;
  count = 0;
  tool->GetLocalVariableTable(method, &count, &variables);
  for (const jvmtiLocalVariableEntry& each : std::span(variables, count))
    line += " " + taken(each.name) + taken(each.signature) + taken(each.generic_signature) +
            numbers(each.slot, each.length);
  say(line);
}

void describe_frames(jthread thread) {
  std::vector<jvmtiFrameInfo> frames(20);
  jint count = 0;
  tool->GetStackTrace(thread, 0, static_cast<jint>(frames.size()), frames.data(), &count);
  for (jint depth = 0; depth < count; depth++) {
    // HotSpot puts a thread that waits for a lock just past its monitorenter.
    if (!is_toured(frames[depth].method) || name_of(frames[depth].method).starts_with("lambda")) continue;
    jint number = 0;
    jlong wide = 0;
    jobject self = nullptr;
    std::string line = "  at " + name_of(frames[depth].method) + numbers(frames[depth].location);
    if (name_of(frames[depth].method) == "measure") {
      line += " " + named(tool->GetLocalInt(thread, depth, 2, &number)) + " " +
              named(tool->GetLocalLong(thread, depth, 3, &wide));
      line += numbers(number, wide);
      line += " " + named(tool->GetLocalInt(thread, depth, 1, &number));
      line += " " + named(tool->GetLocalInt(thread, depth, 9, &number)) + " " +
              named(tool->GetLocalInstance(thread, depth, &self));
    }
    say(line);
  }
}

void JNICALL on_entry(jvmtiEnv*, JNIEnv*, jthread thread, jmethodID method) {
  if (!is_toured(method)) return;
  say("enters " + name_of(method));
  if (name_of(method) == "fail" || name_of(method) == "answer") tool->NotifyFramePop(thread, 0);
}

void JNICALL on_exit(jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jboolean has_thrown, jvalue result) {
  if (!is_toured(method)) return;
  const std::string name = name_of(method);
  say("leaves " + name + numbers(has_thrown) +
      (name == "followed"         ? numbers(result.d)
       : name.ends_with("answer") ? numbers(result.i)
                                  : ""));
}

jvmtiEventCallbacks all_callbacks() {
  jvmtiEventCallbacks callbacks{};
  callbacks.VMStart = [](jvmtiEnv*, JNIEnv*) { say("starts"); };
  callbacks.VMInit = [](jvmtiEnv*, JNIEnv*, jthread thread) { say("lives in " + thread_name(thread)); };
  callbacks.VMDeath = [](jvmtiEnv*, JNIEnv*) { say("dies"); };
  callbacks.ClassLoad = [](jvmtiEnv*, JNIEnv*, jthread, jclass klass) {
    jint count = 0;
    jmethodID* methods = nullptr;
    if (name_of(klass) == "LToured;") say("loads it: " + named(tool->GetClassMethods(klass, &count, &methods)));
  };
  callbacks.ClassPrepare = [](jvmtiEnv*, JNIEnv*, jthread, jclass klass) {
    if (name_of(klass) == "LToured;") say("prepares it");
  };
  callbacks.ThreadStart = [](jvmtiEnv*, JNIEnv*, jthread thread) {
    if (thread_name(thread) == "main" || thread_name(thread) == "contender") say("runs " + thread_name(thread));
  };
  callbacks.ThreadEnd = [](jvmtiEnv*, JNIEnv*, jthread thread) {
    if (thread_name(thread) == "contender") say("ends contender");
  };
  callbacks.MonitorContendedEnter = [](jvmtiEnv*, JNIEnv*, jthread thread, jobject) {
    if (thread_name(thread) == "contender" && has_met) say("contends");
  };
  callbacks.MonitorContendedEntered = [](jvmtiEnv*, JNIEnv*, jthread thread, jobject) {
    if (thread_name(thread) == "contender" && std::exchange(has_met, false)) say("has the lock");
  };
  callbacks.MonitorWait = [](jvmtiEnv*, JNIEnv*, jthread, jobject, jlong limit) { say("waits" + numbers(limit)); };
  callbacks.MonitorWaited = [](jvmtiEnv*, JNIEnv*, jthread, jobject, jboolean is_late) {
    say("waited" + numbers(is_late));
  };
  callbacks.NativeMethodBind = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, void*, void**) {
    if (jni != nullptr && name_of(method) == "misuse") say("binds misuse");
  };
  callbacks.Breakpoint = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jlocation) {
    say("stops in " + name_of(method));
  };
  callbacks.MethodEntry = on_entry;
  callbacks.MethodExit = on_exit;
  callbacks.FramePop = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jboolean has_thrown) {
    say("pops " + name_of(method) + numbers(has_thrown));
  };
  callbacks.Exception = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jlocation at, jobject, jmethodID catcher,
                           jlocation handler) {
    say("throws in " + name_of(method) + numbers(at) + " to " + name_of(catcher) + numbers(handler));
  };
  callbacks.ExceptionCatch = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jlocation at, jobject) {
    say("catches in " + name_of(method) + numbers(at));
  };
  callbacks.FieldAccess = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jlocation, jclass, jobject, jfieldID) {
    say("reads in " + name_of(method));
  };
  callbacks.FieldModification = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jlocation at, jclass, jobject,
                                   jfieldID, char type,
                                   jvalue value) { say("writes in " + name_of(method) + numbers(at, value.i) + type); };
  return callbacks;
}

}  // namespace

extern "C" {

JNIEXPORT void Java_Toured_describeClass(JNIEnv* jni, jclass, jclass klass) {
  constexpr jint super_flag = 0x20;  // HotSpot 25 gives it to every class.
  char* generic = nullptr;
  char* source = nullptr;
  jint status = 0;
  jint modifiers = 0;
  jint count = 0;
  jclass* interfaces = nullptr;
  tool->GetClassSignature(klass, nullptr, &generic);
  tool->GetClassStatus(klass, &status);
  tool->GetClassModifiers(klass, &modifiers);
  tool->GetImplementedInterfaces(klass, &count, &interfaces);
  const std::string outcome = named(tool->GetSourceFileName(klass, &source));
  say(name_of(klass) + " " + taken(generic) + " " + outcome + " " + taken(source) +
      numbers(status, modifiers & ~super_flag, count));
  jfieldID* fields = nullptr;
  tool->GetClassFields(klass, &count, &fields);
  for (jfieldID field : std::span(fields, count)) {
    char* name = nullptr;
    tool->GetFieldName(klass, field, &name, nullptr, &generic);
    tool->GetFieldModifiers(klass, field, &modifiers);
    const bool is_static = (modifiers & 8) != 0;
    say("  " + taken(name) + " " + taken(generic) +
        numbers(modifiers & 0xff, is_static ? jni->GetStaticIntField(klass, field) : 0));
  }
  jmethodID* methods = nullptr;
  tool->GetClassMethods(klass, &count, &methods);
  std::ranges::for_each(std::span(methods, count), describe_method);
}

JNIEXPORT void Java_Toured_describeThread(JNIEnv* jni, jclass, jthread thread, jobject monitor) {
  jvmtiThreadInfo info{};
  jvmtiThreadGroupInfo group{};
  jvmtiMonitorUsage usage{};
  jint state = 0;
  jint owned = 0;
  jvmtiMonitorStackDepthInfo* depths = nullptr;
  jobject wanted = nullptr;
  tool->GetThreadInfo(thread, &info);
  tool->GetThreadGroupInfo(info.thread_group, &group);
  tool->GetThreadState(thread, &state);
  tool->GetOwnedMonitorStackDepthInfo(thread, &owned, &depths);
  tool->GetCurrentContendedMonitor(thread, &wanted);
  tool->GetObjectMonitorUsage(monitor, &usage);
  say(taken(info.name) + " of " + taken(group.name) +
      numbers(info.priority, info.is_daemon, state & ~JVMTI_THREAD_STATE_IN_NATIVE, owned,
              owned != 0 ? depths->stack_depth : -1, jni->IsSameObject(wanted, monitor)) +
      ", monitor of " + thread_name(usage.owner) + numbers(usage.entry_count, usage.waiter_count));
  describe_frames(thread);
  if (wanted == nullptr) return;
  for (const auto change :
       {&jvmtiEnv::SuspendThread, &jvmtiEnv::SuspendThread, &jvmtiEnv::ResumeThread, &jvmtiEnv::ResumeThread}) {
    const std::string outcome = named((tool->*change)(thread));
    tool->GetThreadState(thread, &state);
    say("  " + outcome + numbers(state & JVMTI_THREAD_STATE_SUSPENDED));
  }
}

JNIEXPORT void Java_Toured_misuse(JNIEnv* jni, jclass toured, jthread unstarted) {
  jint number = 0;
  jlong tag = 0;
  jmethodID method = jni->GetStaticMethodID(toured, "answer", "()I");
  jlocation location = 0;
  char* text = nullptr;
  for (const jvmtiError error : {tool->GetClassStatus(static_cast<jclass>(unstarted), &number),
                                 tool->GetClassStatus(toured, nullptr),
                                 tool->GetMethodModifiers(nullptr, &number),
                                 tool->GetFrameCount(unstarted, &number),
                                 tool->GetFrameCount(toured, &number),
                                 tool->GetObjectHashCode(nullptr, &number),
                                 tool->GetTag(toured, &tag),
                                 tool->SetBreakpoint(method, 1000),
                                 tool->ClearBreakpoint(method, 0),
                                 tool->SetBreakpoint(method, 0),
                                 tool->SetBreakpoint(method, 0),
                                 tool->ClearBreakpoint(method, 0),
                                 tool->GetFrameLocation(nullptr, 99, &method, &location),
                                 tool->GetFrameLocation(nullptr, -1, &method, &location),
                                 tool->NotifyFramePop(nullptr, 0),
                                 tool->GetLocalInt(nullptr, 0, 0, &number),
                                 tool->SetSystemProperty("a", "b"),
                                 tool->GetSystemProperty("absent", &text),
                                 tool->RawMonitorExit(meeting),
                                 tool->RawMonitorEnter(nullptr),
                                 tool->SetEventNotificationMode(JVMTI_ENABLE, static_cast<jvmtiEvent>(1), nullptr),
                                 tool->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_OBJECT_ALLOC, nullptr),
                                 tool->SetHeapSamplingInterval(1),
                                 tool->AddToBootstrapClassLoaderSearch("/absent.jar")}) {
    say("  " + named(error));
  }
}

JNIEXPORT void Java_Toured_rendezvous(JNIEnv*, jclass, jthread agents) {
  const jvmtiStartFunction body = [](jvmtiEnv*, JNIEnv*, void*) {
    jthread self = nullptr;
    tool->GetCurrentThread(&self);
    tool->RawMonitorEnter(meeting);
    say("meets " + thread_name(self));
    has_met = true;
    tool->RawMonitorNotify(meeting);
    tool->RawMonitorExit(meeting);
  };
  tool->RawMonitorEnter(meeting);
  tool->RawMonitorEnter(meeting);
  tool->RunAgentThread(agents, body, nullptr, JVMTI_THREAD_NORM_PRIORITY);
  while (!has_met) tool->RawMonitorWait(meeting, 0);
  jthread self = nullptr;
  tool->GetCurrentThread(&self);
  tool->InterruptThread(self);
  say(named(tool->RawMonitorWait(meeting, 0)));
  for (int time = 0; time < 3; time++) say(named(tool->RawMonitorExit(meeting)));
}

JNIEXPORT void Java_Toured_follow(JNIEnv* jni, jclass toured, jboolean is_on) {
  jthread self = nullptr;
  tool->GetCurrentThread(&self);
  tool->SetFieldAccessWatch(toured, jni->GetStaticFieldID(toured, "watched", "I"));
  tool->SetFieldModificationWatch(toured, jni->GetStaticFieldID(toured, "watched", "I"));
  for (const jvmtiEvent event : {JVMTI_EVENT_METHOD_ENTRY, JVMTI_EVENT_FRAME_POP, JVMTI_EVENT_EXCEPTION,
                                 JVMTI_EVENT_EXCEPTION_CATCH, JVMTI_EVENT_FIELD_ACCESS, JVMTI_EVENT_FIELD_MODIFICATION,
                                 JVMTI_EVENT_MONITOR_WAIT, JVMTI_EVENT_MONITOR_WAITED, JVMTI_EVENT_METHOD_EXIT}) {
    tool->SetEventNotificationMode(is_on ? JVMTI_ENABLE : JVMTI_DISABLE, event, self);
  }
}

JNIEXPORT void Java_Toured_readThroughJni(JNIEnv* jni, jclass toured) {
  jni->GetStaticIntField(toured, jni->GetStaticFieldID(toured, "watched", "I"));
}

JNIEXPORT void Java_Toured_stopAtEnd(JNIEnv* jni, jclass, jobject reflected, jboolean is_on) {
  jmethodID method = jni->FromReflectedMethod(reflected);
  jlocation start = 0;
  jlocation end = 0;
  tool->GetMethodLocation(method, &start, &end);
  is_on ? tool->SetBreakpoint(method, end) : tool->ClearBreakpoint(method, end);
}

// The function of `wrapped_answer`, by the name that it had before it was wrapped.
JNIEXPORT jint Java_Toured_answer(JNIEnv*, jclass) { return 41; }

JNIEXPORT jint Agent_OnLoad(JavaVM* vm, char* options, void*) {
  if (options == nullptr || vm->GetEnv(reinterpret_cast<void**>(&tool), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  jvmtiCapabilities wanted{};
  wanted.can_access_local_variables = wanted.can_get_line_numbers = wanted.can_get_source_file_name = 1;
  wanted.can_get_owned_monitor_stack_depth_info = wanted.can_get_current_contended_monitor =
      wanted.can_get_monitor_info = 1;
  wanted.can_generate_method_entry_events = wanted.can_generate_method_exit_events =
      wanted.can_generate_frame_pop_events = 1;
  wanted.can_generate_exception_events = wanted.can_generate_monitor_events = wanted.can_generate_breakpoint_events = 1;
  wanted.can_generate_field_access_events = wanted.can_generate_field_modification_events = wanted.can_suspend = 1;
  wanted.can_generate_native_method_bind_events = wanted.can_set_native_method_prefix = wanted.can_signal_thread = 1;
  wanted.can_maintain_original_method_order = 1;
  if (tool->AddCapabilities(&wanted) != JVMTI_ERROR_NONE) return JNI_ERR;
  const jvmtiEventCallbacks callbacks = all_callbacks();
  tool->SetEventCallbacks(&callbacks, sizeof callbacks);
  for (const jvmtiEvent event :
       {JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_CLASS_LOAD,
        JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END, JVMTI_EVENT_NATIVE_METHOD_BIND,
        JVMTI_EVENT_MONITOR_CONTENDED_ENTER, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, JVMTI_EVENT_BREAKPOINT}) {
    tool->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
  tool->CreateRawMonitor("meeting", &meeting);
  tool->SetNativeMethodPrefix("wrapped_");
  jint count = 0;
  jthread* threads = nullptr;
  say("loaded: " + named(tool->SetSystemProperty("tour.set", options)) + " " +
      named(tool->GetAllThreads(&count, &threads)));
  return JNI_OK;
}

JNIEXPORT void Agent_OnUnload(JavaVM*) { say("unloaded"); }

}  // extern "C"
