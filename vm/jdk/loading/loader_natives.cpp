// java.lang.ClassLoader, Class.forName and jdk.internal.loader.BootLoader.
#include <algorithm>

#include "base/settings/options.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "jdk/reflect/java_values.hpp"
#include "loader/boot_sources.hpp"
#include "loader/defining.hpp"
#include "loader/jdk_loaders.hpp"
#include "loader/linking.hpp"
#include "loader/loading.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

// The flags of MethodHandleNatives.Constants.
constexpr jint nestmate_class = 1;
constexpr jint hidden_class = 2;
constexpr jint strong_loader_link = 4;
constexpr jint access_vm_annotations = 8;

std::string_view text_or_empty(const char* text) { return text != nullptr ? text : ""; }

Handle mirror_or_null(const Klass* klass) { return klass != nullptr ? klass->mirror() : Handle(); }

ClassSource source_of(const char* name, const jbyte* bytes, jint length, jobject domain) {
  const auto* first = reinterpret_cast<const uint8_t*>(bytes);  // Or else the copy converts them one at a time.
  return {.bytes = {first, first + length}, .name = text_or_empty(name), .protection_domain = handle_of(domain)};
}

// Whether a class comes from the JDK, by the origin that its definer gave. For a class that the library generates, that
// is a fixed word where a program's class would have a URL.
bool is_jdk_origin(LoaderData& loader, std::string_view origin) {
  if (origin == "__dynamic_proxy__" || origin == "__ClassDefiner__" || origin.starts_with("_ClassSpecializer_")) {
    return true;
  }
  const LoaderKind kind = kind_of(loader);
  if (kind == LoaderKind::platform || kind == LoaderKind::application) return origin.starts_with("jrt:/");
  const Klass* type = loader.is_boot() ? nullptr : loader.loader_object().klass();
  return type != nullptr && type->loader().is_boot() && type->name() == "sun/reflect/misc/MethodUtil";
}

// The library defines its generated classes through Lookup, as a program may. So look at who called Lookup.
bool is_called_by_jdk_generator() {
  static constexpr std::string_view generators[] = {
      "java/lang/invoke/ClassSpecializer",         "java/lang/invoke/InnerClassLambdaMetafactory",
      "java/lang/invoke/InvokerBytecodeGenerator", "java/lang/invoke/MethodHandleImpl",
      "java/lang/invoke/MethodHandleProxies",      "java/lang/invoke/StringConcatFactory",
      "java/lang/runtime/SwitchBootstraps"};
  for (FrameIterator frame; !frame.done(); frame.next()) {
    const Klass* holder = frame->method->holder();
    const std::string_view name = holder->name().view();
    if (!holder->loader().is_boot()) return false;
    if (name == "java/lang/ClassLoader" || name.starts_with("java/lang/System$") ||
        name.starts_with("java/lang/invoke/MethodHandles$Lookup")) {
      continue;
    }
    return std::ranges::count(generators, name.substr(0, name.find('$'))) != 0;
  }
  return false;
}

Handle define_through_lookup(Klass* lookup, ClassSource source, jint flags, Handle class_data) {
  source.origin = lookup->name().view();
  source.is_from_jdk = is_called_by_jdk_generator();
  if ((flags & hidden_class) == 0) return define_class(lookup->loader(), std::move(source))->mirror();
  return define_hidden_class(lookup, std::move(source),
                             {.is_nestmate = (flags & nestmate_class) != 0,
                              .is_strong = (flags & strong_loader_link) != 0,
                              .honours_vm_annotations = (flags & access_vm_annotations) != 0,
                              .class_data = class_data});
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_FindPrimitiveClass(JNIEnv*, const char* name) {
  return in_vm([&] {
    for (const char letter : std::string_view("ZCFDBSIJV")) {
      const Klass* klass = primitive_class(basic_type_of(letter));
      if (klass->name() == name) return klass->mirror();
    }
    throw_new(known::ClassNotFoundException, name);
  });
}

JNIEXPORT jobject JVM_FindClassFromBootLoader(JNIEnv*, const char* name) {
  return in_vm([&] { return mirror_or_null(find_boot_class(CountedSymbol(text_or_empty(name)))); });
}

JNIEXPORT jobject JVM_FindClassFromCaller(JNIEnv*, const char* name, jboolean initialize, jobject class_loader,
                                          jclass caller) {
  return in_vm([&] {
    LoaderData& loader = LoaderData::of(handle_of(class_loader));
    Klass* klass = load_class_for_name(loader, CountedSymbol(text_or_empty(name)));
    if (handle_of(caller)) check_package_access(klass_of(caller), loader, klass);
    if (initialize) initialize_class(klass);
    return klass->mirror();
  });
}

JNIEXPORT jobject JVM_FindLoadedClass(JNIEnv*, jobject class_loader, jstring dotted_name) {
  return in_vm([&] {
    const Handle name = handle_of(dotted_name);
    if (!name) return Handle();
    // A tier that resolves a class ahead of time leaves no record in the loader. With a clock, that must not show.
    const auto find = options().schedule.has_clock ? predict_class : find_loaded_class;
    return mirror_or_null(
        find(LoaderData::of(handle_of(class_loader)), CountedSymbol(with_slashes(string_text(name)))));
  });
}

JNIEXPORT jobject JVM_DefineClassWithSource(JNIEnv*, const char* name, jobject class_loader, const jbyte* bytes,
                                            jint length, jobject domain, const char* origin) {
  return in_vm([&] {
    LoaderData& loader = LoaderData::of(handle_of(class_loader));
    ClassSource source = source_of(name, bytes, length, domain);
    source.origin = text_or_empty(origin);
    source.is_from_jdk = is_jdk_origin(loader, source.origin);
    return define_class(loader, std::move(source))->mirror();
  });
}

JNIEXPORT jobject JVM_LookupDefineClass(JNIEnv*, jclass lookup, const char* name, const jbyte* bytes, jint length,
                                        jobject domain, jboolean initialize, jint flags, jobject class_data) {
  return in_vm([&] {
    const Handle mirror =
        define_through_lookup(klass_of(lookup), source_of(name, bytes, length, domain), flags, handle_of(class_data));
    link_class(Klass::of_mirror(mirror));
    if (initialize) initialize_class(Klass::of_mirror(mirror));
    return mirror;
  });
}

JNIEXPORT jobject JVM_GetSystemPackage(JNIEnv*, jstring name) {
  return in_vm([&] {
    const auto location = boot_package_location(CountedSymbol(string_text(require_non_null(handle_of(name)))));
    return location ? new_string(*location) : Handle();
  });
}

JNIEXPORT jobject JVM_GetSystemPackages(JNIEnv*) {
  return in_vm([] { return new_array_from(known::String, boot_packages(), interned_or_null); });
}

}  // extern "C"
}  // namespace vm
