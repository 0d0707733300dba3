// JNI: classes, the IDs of their members, reflection and the registration of natives.
#include "base/format.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/ids.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "jdk/reflect/member_objects.hpp"
#include "loader/defining.hpp"
#include "loader/jdk_loaders.hpp"
#include "loader/loading.hpp"
#include "loader/members.hpp"
#include "loader/modules.hpp"
#include "object/known_library.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

// The loader of the native method's class. In JNI_OnLoad and JNI_OnUnload, that of the class that loaded the library.
LoaderData& calling_loader() {
  const FrameIterator frames;
  if (frames.done()) return system_loader();
  Klass* caller = frames->method->holder();
  if (caller->name() == known::NativeLibraries.name() && caller->loader().is_boot()) {
    const Handle library_owner = call_java(known::class_loading_library).handle();
    if (!library_owner) return system_loader();
    caller = Klass::of_mirror(library_owner);
  }
  return caller->loader();
}

jclass find_class(JNIEnv*, const char* name) {
  return static_cast<jclass>(in_vm([&] {
    if (name == nullptr) throw_new(known::NoClassDefFoundError, "No class name given");
    std::string_view spelled = name;
    // Libraries pass descriptors too, since other VMs take them.
    if (spelled.starts_with('L') && spelled.ends_with(';')) spelled = class_name_of_descriptor(spelled);
    Klass* klass = load_class(calling_loader(), CountedSymbol(spelled));
    initialize_class(klass);
    return klass->mirror();
  }));
}

jclass define(JNIEnv*, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  return static_cast<jclass>(in_vm([&] {
    if (length < 0) throw_new(known::ClassFormatError, "the length of a class file cannot be negative");
    ClassSource source{.bytes = std::vector<uint8_t>(bytes, bytes + length), .name = name != nullptr ? name : ""};
    return define_class(LoaderData::of(handle_of(loader)), std::move(source))->mirror();
  }));
}

jclass get_superclass(JNIEnv*, jclass mirror) {
  return static_cast<jclass>(in_vm([&] {
    const Klass* klass = klass_of(mirror);
    return klass->is_interface() || klass->super() == nullptr ? Handle() : klass->super()->mirror();
  }));
}

jboolean is_assignable_from(JNIEnv*, jclass source, jclass target) {
  return in_vm([&] {
    const Klass* from = klass_of(source);
    const Klass* to = klass_of(target);
    return from->is_primitive() || to->is_primitive() ? from == to : from->is_subtype_of(to);
  });
}

jobject get_module(JNIEnv*, jclass mirror) {
  return in_vm([&] { return module_object_of(klass_of(mirror)); });
}

template <bool is_static>
jmethodID get_method_id(JNIEnv*, jclass mirror, const char* name, const char* descriptor) {
  return in_vm([&] {
    Klass* klass = klass_of(mirror);
    initialize_class(klass);
    const CountedSymbol wanted(name != nullptr ? name : "<init>");
    Method* method = klass->is_primitive() ? nullptr : lookup_method(klass, wanted, CountedSymbol(descriptor));
    if (method == nullptr || method->flags().is_static() != is_static)
      throw_new(known::NoSuchMethodError, wanted.view());
    if (wanted.view() == "main")
      vm_events().note_program_found();  // A launcher asks, even if the program is a part of the JDK.
    return id_of(method);
  });
}

template <bool is_static>
jfieldID get_field_id(JNIEnv*, jclass mirror, const char* name, const char* descriptor) {
  return in_vm([&] {
    Klass* klass = klass_of(mirror);
    initialize_class(klass);
    Field* field =
        klass->has_file() ? lookup_field(klass, CountedSymbol(name), CountedSymbol(descriptor), is_static) : nullptr;
    if (field == nullptr) throw_new(known::NoSuchFieldError, name);
    return id_of(field);
  });
}

jmethodID from_reflected_method(JNIEnv*, jobject reflected) {
  return in_vm([&] {
    Method* method = method_of_reflected(require_non_null(handle_of(reflected)));
    initialize_class(method->holder());
    return id_of(method);
  });
}

jfieldID from_reflected_field(JNIEnv*, jobject reflected) {
  return in_vm([&] {
    Field* field = field_of_reflected(require_non_null(handle_of(reflected)));
    initialize_class(field->holder);
    return id_of(field);
  });
}

jobject to_reflected_method(JNIEnv*, jclass, jmethodID id, jboolean) {
  return in_vm([&] { return reflected_method(method_of(id)); });
}

jobject to_reflected_field(JNIEnv*, jclass, jfieldID id, jboolean) {
  return in_vm([&] { return reflected_field(field_of(id)); });
}

// An agent may have put the method in a native's place, and given that one's name a prefix or several.
Method* wrapped_native_of(Method* method) {
  if (!ToolInterface::exists()) return method;
  for (const std::string& prefix : ToolInterface::get().native_prefixes()) {
    Method* wrapped =
        method->holder()->find_method(CountedSymbol(prefix + std::string(method->name().view())), method->descriptor());
    if (wrapped != nullptr) method = wrapped;
  }
  return method;
}

void register_native(Klass* klass, const JNINativeMethod& native) {
  Method* method =
      klass->has_file() ? lookup_method(klass, CountedSymbol(native.name), CountedSymbol(native.signature)) : nullptr;
  if (method != nullptr && !method->flags().is_native()) method = wrapped_native_of(method);
  if (method == nullptr || !method->flags().is_native()) {
    throw_new(known::NoSuchMethodError,
              format("Method {}.{}{} {}", klass->external_name(), native.name, native.signature,
                     method == nullptr ? "does not exist" : "is not declared as native"));
  }
  void* function = native.fnPtr;
  if (function != nullptr) vm_events().native_function_found.post(*method, function);
  ClassLibrary::get().natives.set_jni_function(*method, function);
}

jint register_natives(JNIEnv*, jclass mirror, const JNINativeMethod* natives, jint count) {
  return status_in_vm([&] {
    Klass* klass = klass_of(mirror);
    for (jint i = 0; i < count; i++) register_native(klass, natives[i]);
  });
}

jint unregister_natives(JNIEnv*, jclass mirror) {
  return status_in_vm([&] {
    for (Method& method : klass_of(mirror)->methods()) ClassLibrary::get().natives.set_jni_function(method, nullptr);
  });
}

}  // namespace

void add_class_functions(JniTable& table) {
  table.DefineClass = define;
  table.FindClass = find_class;
  table.GetSuperclass = get_superclass;
  table.IsAssignableFrom = is_assignable_from;
  table.GetModule = get_module;
  table.GetMethodID = get_method_id<false>;
  table.GetStaticMethodID = get_method_id<true>;
  table.GetFieldID = get_field_id<false>;
  table.GetStaticFieldID = get_field_id<true>;
  table.FromReflectedMethod = from_reflected_method;
  table.FromReflectedField = from_reflected_field;
  table.ToReflectedMethod = to_reflected_method;
  table.ToReflectedField = to_reflected_field;
  table.RegisterNatives = register_natives;
  table.UnregisterNatives = unregister_natives;
}

}  // namespace vm
