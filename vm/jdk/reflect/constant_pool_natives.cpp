// jdk.internal.reflect.ConstantPool, whose `constantPoolOop` is the Class here.
#include <algorithm>

#include "jdk/entry.hpp"
#include "jdk/reflect/annotations.hpp"
#include "jdk/reflect/java_values.hpp"
#include "jdk/reflect/member_objects.hpp"
#include "loader/member_resolution.hpp"

namespace vm {
namespace {

using Tags = std::initializer_list<Tag>;
constexpr Tags any_tag = {};
constexpr Tags method_tags = {Tag::method_ref, Tag::interface_method_ref};
constexpr Tags member_tags = {Tag::field_ref, Tag::method_ref, Tag::interface_method_ref};

struct Entry {
  // Null if the effort is speculative and the class is not loaded.
  Klass* class_at(uint16_t class_index, Effort effort) const {
    return effort == Effort::full ? resolve_class(holder->first_version(), class_index)
                                  : try_resolve_class(holder->first_version(), class_index);
  }

  Klass* holder;
  const ConstantPool& pool;
  uint16_t index;
};

template <typename Read>
auto read_entry(jobject mirror, jint index, Tags tags, Read read) {
  return in_vm([&] {
    Klass* holder = klass_of(mirror);
    const ConstantPool& pool = holder->file().pool;
    if (index <= 0 || index >= pool.size()) {
      throw_new(known::IllegalArgumentException, "Constant pool index out of bounds");
    }
    if (!std::empty(tags) && std::find(tags.begin(), tags.end(), pool.tag(index)) == tags.end()) {
      throw_new(known::IllegalArgumentException, "Wrong type at constant pool index");
    }
    return read(Entry{holder, pool, static_cast<uint16_t>(index)});
  });
}

std::optional<AnnotationConstant> added_constant_at(jobject mirror, jint index, Tag tag) {
  const auto added = in_vm([&] { return added_annotation_constant(*klass_of(mirror), index); });
  return added && added->tag == tag ? added : std::nullopt;
}

template <typename Number>
Number number_at(jobject mirror, jint index, Tag tag) {
  if (const auto added = added_constant_at(mirror, index, tag)) return from_slot<Number>(added->bits);
  return read_entry(mirror, index, {tag}, [](Entry entry) { return from_slot<Number>(entry.pool.bits(entry.index)); });
}

jobject class_at(jobject mirror, jint index, Effort effort) {
  return read_entry(mirror, index, {Tag::class_}, [&](Entry entry) {
    const Klass* klass = entry.class_at(entry.index, effort);
    return klass != nullptr ? klass->mirror() : Handle();
  });
}

jobject member_at(jobject mirror, jint index, Tags tags, Effort effort) {
  return read_entry(mirror, index, tags, [&](Entry entry) {
    Klass* named = entry.class_at(entry.pool.class_index(entry.index), effort);
    if (named == nullptr) return Handle();
    const NameAndType member = entry.pool.name_and_type(entry.index);
    const MemberReference reference{nullptr, named, member.name, member.descriptor};
    return entry.pool.tag(entry.index) == Tag::field_ref
               ? reflected_field(resolve_field_reference(reference, Effort::full))
               : reflected_method(resolve_method_reference(reference, named->is_interface(), Effort::full));
  });
}

Handle new_strings(std::initializer_list<Symbol> texts) {
  return new_array_from(known::String, texts, interned_or_null);
}

}  // namespace

extern "C" {

JNIEXPORT jint JVM_ConstantPoolGetSize(JNIEnv*, jobject, jobject mirror) {
  return in_vm([&] { return klass_of(mirror)->file().pool.size(); });
}

JNIEXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return read_entry(mirror, index, any_tag,
                    [](Entry entry) { return static_cast<jbyte>(entry.pool.tag(entry.index)); });
}

JNIEXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return number_at<jint>(mirror, index, Tag::integer);
}

JNIEXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return number_at<jlong>(mirror, index, Tag::long_);
}

JNIEXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return number_at<jfloat>(mirror, index, Tag::float_);
}

JNIEXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return number_at<jdouble>(mirror, index, Tag::double_);
}

JNIEXPORT jobject JVM_ConstantPoolGetUTF8At(JNIEnv*, jobject, jobject mirror, jint index) {
  if (const auto added = added_constant_at(mirror, index, Tag::utf8))
    return in_vm([&] { return new_string(added->text); });
  return read_entry(mirror, index, {Tag::utf8}, [](Entry entry) { return new_string(entry.pool.text(entry.index)); });
}

JNIEXPORT jobject JVM_ConstantPoolGetStringAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return read_entry(mirror, index, {Tag::string},
                    [](Entry entry) { return intern_string(entry.pool.string(entry.index)); });
}

JNIEXPORT jobject JVM_ConstantPoolGetClassAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return class_at(mirror, index, Effort::full);
}

JNIEXPORT jobject JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv*, jobject, jobject mirror, jint index) {
  return class_at(mirror, index, Effort::speculative);
}

JNIEXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return member_at(mirror, index, method_tags, Effort::full);
}

JNIEXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv*, jobject, jobject mirror, jint index) {
  return member_at(mirror, index, method_tags, Effort::speculative);
}

JNIEXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return member_at(mirror, index, {Tag::field_ref}, Effort::full);
}

JNIEXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv*, jobject, jobject mirror, jint index) {
  return member_at(mirror, index, {Tag::field_ref}, Effort::speculative);
}

JNIEXPORT jobject JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return read_entry(mirror, index, member_tags, [](Entry entry) {
    const NameAndType member = entry.pool.name_and_type(entry.index);
    return new_strings({entry.pool.class_name(entry.pool.class_index(entry.index)), member.name, member.descriptor});
  });
}

JNIEXPORT jobject JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return read_entry(mirror, index, {Tag::name_and_type}, [](Entry entry) {
    const NameAndType member = entry.pool.name_and_type(entry.index);
    return new_strings({member.name, member.descriptor});
  });
}

JNIEXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return read_entry(mirror, index, member_tags, [](Entry entry) { return entry.pool.class_index(entry.index); });
}

JNIEXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv*, jobject, jobject mirror, jint index) {
  return read_entry(mirror, index, {Tag::field_ref, Tag::method_ref, Tag::interface_method_ref, Tag::invoke_dynamic},
                    [](Entry entry) { return entry.pool.name_and_type_index(entry.index); });
}

}  // extern "C"
}  // namespace vm
