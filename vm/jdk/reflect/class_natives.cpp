// java.lang.Class: what a class says of itself.
#include "base/settings/options.hpp"
#include "jdk/entry.hpp"
#include "jdk/reflect/annotations.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/java_values.hpp"
#include "object/known_releases.hpp"

namespace vm {
namespace {

// Null for an array or a primitive.
template <typename Read>
jobject from_class_file(jclass mirror, Read read) {
  return in_vm([&] {
    Klass* klass = klass_of(mirror);
    const ClassVersion::Pin pin = klass->newest_version().pin();
    return klass->has_file() ? read(klass->newest_version()) : Handle();
  });
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_InitClassName(JNIEnv*, jclass mirror) {
  return in_vm([&] { return name_string_of(klass_of(mirror)); });
}

JNIEXPORT jboolean JVM_IsInterface(JNIEnv*, jclass mirror) {
  return in_vm([&] { return klass_of(mirror)->is_interface(); });
}

JNIEXPORT jboolean JVM_IsArrayClass(JNIEnv*, jclass mirror) {
  return in_vm([&] { return klass_of(mirror)->is_array(); });
}

JNIEXPORT jboolean JVM_IsPrimitiveClass(JNIEnv*, jclass mirror) {
  return in_vm([&] { return klass_of(mirror)->is_primitive(); });
}

JNIEXPORT jboolean JVM_IsHiddenClass(JNIEnv*, jclass mirror) {
  return in_vm([&] { return klass_of(mirror)->is_hidden(); });
}

JNIEXPORT jboolean JVM_IsRecord(JNIEnv*, jclass mirror) {
  return in_vm([&] { return is_record(klass_of(mirror)); });
}

JNIEXPORT jint JVM_GetClassModifiers(JNIEnv*, jclass mirror) {
  return in_vm([&] { return modifiers_of(klass_of(mirror)); });
}

JNIEXPORT jint JVM_GetClassAccessFlags(JNIEnv*, jclass mirror) {
  return in_vm([&] { return klass_of(mirror)->flags().bits; });
}

// The minor version is the high half. The library asks only about classes and primitives.
JNIEXPORT jint JVM_GetClassFileVersion(JNIEnv*, jclass mirror) {
  return in_vm([&] {
    const Klass* klass = klass_of(mirror);
    if (!klass->has_file()) return class_version_of(options().release);
    return klass->file().minor_version << 16 | klass->file().major_version;
  });
}

JNIEXPORT jobject JVM_GetClassInterfaces(JNIEnv*, jclass mirror) {
  return in_vm([&] { return new_class_array(klass_of(mirror)->interfaces()); });
}

JNIEXPORT jobject JVM_GetClassSigners(JNIEnv*, jclass mirror) {
  return in_vm([&] {
    const Handle signers = handle_of(mirror).get_ref(*known::class_signers);
    return signers ? clone_object(signers) : signers;
  });
}

JNIEXPORT void JVM_SetClassSigners(JNIEnv*, jclass mirror, jobjectArray signers) {
  in_vm([&] {
    if (klass_of(mirror)->has_file()) handle_of(mirror).set_ref(*known::class_signers, handle_of(signers));
  });
}

JNIEXPORT jobject JVM_GetProtectionDomain(JNIEnv*, jclass mirror) {
  return in_vm([&] { return require_non_null(handle_of(mirror)).get_ref(*known::class_protection_domain); });
}

JNIEXPORT jobject JVM_GetClassSignature(JNIEnv*, jclass mirror) {
  return from_class_file(mirror, [](const ClassVersion& version) {
    return interned_or_null(generic_signature(version.pool(), version.file().attributes));
  });
}

JNIEXPORT jobject JVM_GetClassAnnotations(JNIEnv*, jclass mirror) {
  return from_class_file(
      mirror, [](const ClassVersion& version) { return raw_annotations(version, version.file().attributes); });
}

JNIEXPORT jobject JVM_GetClassTypeAnnotations(JNIEnv*, jclass mirror) {
  return from_class_file(
      mirror, [](const ClassVersion& version) { return raw_type_annotations(version, version.file().attributes); });
}

JNIEXPORT jobject JVM_GetClassConstantPool(JNIEnv*, jclass mirror) {
  return from_class_file(mirror, [](const ClassVersion& version) {
    const Handle pool = new_blank(known::ReflectedConstantPool);
    pool.set_ref(known::constant_pool_holder, version.klass()->mirror());
    return pool;
  });
}

}  // extern "C"
}  // namespace vm
