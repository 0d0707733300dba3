// java.lang.Class: inner and enclosing classes, nests and permitted subclasses.
#include <algorithm>

#include "base/format.hpp"
#include "jdk/entry.hpp"
#include "jdk/reflect/class_queries.hpp"
#include "jdk/reflect/java_values.hpp"
#include "loader/nests.hpp"
#include "loader/resolution.hpp"

namespace vm {
namespace {

bool names(const Klass* holder, uint16_t index, const Klass* klass) {
  return index != 0 && holder->file().pool.class_name(index) == klass->name();
}

// Anyone may claim to be inside another class, so the outer one must agree.
void check_outer_class_lists(Klass* outer, Klass* inner, bool is_member) {
  const auto lists_inner = [&](const InnerClass& row) {
    return names(outer, row.inner_index, inner) && (is_member ? names(outer, row.outer_index, outer) : true) &&
           resolve_class(outer->first_version(), row.inner_index) == inner;
  };
  const std::vector<InnerClass> rows = outer->has_file() ? inner_classes(outer->file()) : std::vector<InnerClass>();
  if (std::any_of(rows.begin(), rows.end(), lists_inner)) return;
  throw_new(known::IncompatibleClassChangeError,
            format("{} and {} disagree on InnerClasses attribute", outer->external_name(), inner->external_name()));
}

Handle declared_classes(Klass* klass) {
  std::vector<Klass*> members;
  if (!klass->has_file()) return new_class_array(members);
  for (const InnerClass& row : inner_classes(klass->file())) {
    if (row.inner_index != 0 && names(klass, row.outer_index, klass)) {
      members.push_back(resolve_class(klass->first_version(), row.inner_index));
    }
  }
  return new_class_array(members);
}

Handle declaring_class(Klass* klass) {
  const std::optional<InnerClass> row = own_inner_class_row(klass);
  if (!row) return {};
  const bool is_member = row->outer_index != 0;
  const std::optional<EnclosingMethod> enclosing = enclosing_method(klass->file());
  if (!is_member && !enclosing) return {};
  Klass* outer = resolve_class(klass->first_version(), is_member ? row->outer_index : enclosing->class_index);
  check_outer_class_lists(outer, klass, is_member);
  return is_member ? outer->mirror() : Handle();
}

Handle enclosing_method_info(Klass* klass) {
  const std::optional<EnclosingMethod> enclosing = klass->has_file() ? enclosing_method(klass->file()) : std::nullopt;
  if (!enclosing) return {};
  const Handle info = new_array_of(known::Object, 3);
  info.set_element(0, resolve_class(klass->first_version(), enclosing->class_index)->mirror());
  if (enclosing->name_and_type_index != 0) {
    const NameAndType method = klass->file().pool.name_and_type(enclosing->name_and_type_index);
    info.set_element(1, intern_string(method.name.view()));
    info.set_element(2, intern_string(method.descriptor.view()));
  }
  return info;
}

Handle nest_members(Klass* klass) {
  Klass* host = nest_host_of(klass);
  std::vector<Klass*> members{host};
  if (!host->has_file() || host->is_hidden()) return new_class_array(members);
  for (const uint16_t index : nest_member_indices(host->file())) {
    Klass* member = resolve_class_or_null(host, index);
    if (member != nullptr && nest_host_of(member) == host) members.push_back(member);
  }
  return new_class_array(members);
}

Handle permitted_subclasses(Klass* klass) {
  const auto indices = klass->has_file() ? permitted_subclass_indices(klass->file()) : std::nullopt;
  if (!indices) return {};
  std::vector<Klass*> subclasses;
  for (const uint16_t index : *indices) {
    Klass* subclass = resolve_class_or_null(klass, index);
    if (subclass != nullptr && subclass->has_file()) subclasses.push_back(subclass);
  }
  return new_class_array(subclasses);
}

}  // namespace

extern "C" {

JNIEXPORT jobject JVM_GetDeclaredClasses(JNIEnv*, jclass mirror) {
  return in_vm([&] { return declared_classes(klass_of(mirror)); });
}

JNIEXPORT jobject JVM_GetDeclaringClass(JNIEnv*, jclass mirror) {
  return in_vm([&] { return declaring_class(klass_of(mirror)); });
}

JNIEXPORT jobject JVM_GetSimpleBinaryName(JNIEnv*, jclass mirror) {
  return in_vm([&] {
    const Klass* klass = klass_of(mirror);
    const std::optional<InnerClass> row = own_inner_class_row(klass);
    return row && row->name_index != 0 ? intern_string(klass->file().pool.text(row->name_index)) : Handle();
  });
}

JNIEXPORT jobject JVM_GetEnclosingMethodInfo(JNIEnv*, jclass mirror) {
  return in_vm([&] { return enclosing_method_info(klass_of(mirror)); });
}

JNIEXPORT jobject JVM_GetNestHost(JNIEnv*, jclass mirror) {
  return in_vm([&] { return nest_host_of(klass_of(mirror))->mirror(); });
}

JNIEXPORT jobject JVM_GetNestMembers(JNIEnv*, jclass mirror) {
  return in_vm([&] { return nest_members(klass_of(mirror)); });
}

JNIEXPORT jboolean JVM_AreNestMates(JNIEnv*, jclass first, jclass second) {
  return in_vm([&] { return are_nestmates(klass_of(first), klass_of(second)); });
}

JNIEXPORT jobject JVM_GetPermittedSubclasses(JNIEnv*, jclass mirror) {
  return in_vm([&] { return permitted_subclasses(klass_of(mirror)); });
}

}  // extern "C"
}  // namespace vm
