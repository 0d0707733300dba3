// JVMTI: what a class says of itself.
#include <algorithm>

#include "classfile/attributes.hpp"
#include "jdk/jni/ids.hpp"
#include "loader/constant_values.hpp"
#include "loader/modifiers.hpp"
#include "loader/redefinition.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

const ClassFile& newest_file_of(Klass& klass) {
  require(klass.has_file(), JVMTI_ERROR_ABSENT_INFORMATION);
  return klass.newest_version().file();
}

// A hidden class has a dot before its suffix.
std::string signature_of(Klass& klass) {
  if (klass.is_primitive()) return {descriptor_letter(klass.element_type)};
  std::string signature(klass.name().view());
  if (klass.element_class()->is_hidden()) signature[signature.rfind('+')] = '.';
  return klass.is_array() ? signature : 'L' + signature + ';';
}

void get_class_signature(Klass& klass, char** signature, char** generic) {
  if (signature != nullptr) *signature = new_text(signature_of(klass));
  if (generic == nullptr) return;
  const Symbol text =
      klass.has_file() ? generic_signature(newest_file_of(klass).pool, newest_file_of(klass).attributes) : Symbol();
  *generic = text ? new_text(text.view()) : nullptr;
}

void get_class_status(const Klass& klass, jint& status) {
  const ClassState state = klass.state;
  if (!klass.has_file()) {
    status = klass.is_array() ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
    return;
  }
  status = (state >= ClassState::linked ? JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED : 0) |
           (state == ClassState::initialized ? JVMTI_CLASS_STATUS_INITIALIZED : 0) |
           (state == ClassState::failed ? JVMTI_CLASS_STATUS_ERROR : 0);
}

void get_source_file_name(Klass& klass, char*& name) {
  const Symbol found = source_file(newest_file_of(klass));
  require(static_cast<bool>(found), JVMTI_ERROR_ABSENT_INFORMATION);
  name = new_text(found.view());
}

void get_source_map(Klass& klass, char*& text) {
  const ClassFile& file = newest_file_of(klass);
  const std::optional<Bytes> body = file.attributes.find(file.pool, "SourceDebugExtension");
  if (!body) throw Error{JVMTI_ERROR_ABSENT_INFORMATION};
  text = new_text({reinterpret_cast<const char*>(body->data()), body->size()});
}

void get_class_modifiers(Klass& klass, jint& modifiers) {
  modifiers = modifiers_of(&klass) | (klass.has_file() ? klass.flags().bits & AccessFlags::super : 0);
}

void require_prepared(const Klass& klass) {
  require(klass.state >= ClassState::linked, JVMTI_ERROR_CLASS_NOT_PREPARED);
}

void get_class_methods(Klass& klass, jint& count, jmethodID*& methods) {
  require_prepared(klass);
  const std::span<const MethodInfo> infos =
      klass.has_file() ? newest_file_of(klass).methods : std::span<const MethodInfo>();
  give_list(infos, count, methods,
            [&](const MethodInfo& info, jmethodID& id) { id = id_of(klass.find_method(info.name, info.descriptor)); });
}

void get_class_fields(Klass& klass, jint& count, jfieldID*& fields) {
  require_prepared(klass);
  // Unlike JNI's, these IDs come without initialising the class.
  if (klass.state == ClassState::linked && !options().schedule.has_clock)
    set_constant_values(&klass, Statics::final_ones);
  give_list(klass.fields().first(klass.has_file() ? klass.file().fields.size() : 0), count, fields,
            [](const Field& field, jfieldID& id) { id = id_of(const_cast<Field*>(&field)); });
}

void get_interfaces(const Klass& klass, jint& count, jclass*& interfaces) {
  require_prepared(klass);
  give_list(klass.has_file() ? klass.interfaces() : std::span<Klass* const>(), count, interfaces,
            [](const Klass* each, jclass& place) { give(place, each->mirror()); });
}

void get_class_version(Klass& klass, jint& minor, jint& major) {
  minor = newest_file_of(klass).minor_version;
  major = newest_file_of(klass).major_version;
}

void get_pool_bytes(Klass& klass, jint& count, jint& size, unsigned char*& bytes) {
  const ConstantPool& pool = newest_file_of(klass).pool;
  count = pool.size();
  give_list(pool.entries(), size, bytes, [](uint8_t byte, unsigned char& place) { place = byte; });
}

void is_interface_class(const Klass& klass, jboolean& result) { result = klass.is_interface(); }
void is_array_class(const Klass& klass, jboolean& result) { result = klass.is_array(); }
void is_modifiable_class(const Klass& klass, jboolean& result) { result = is_modifiable(klass); }
void get_class_loader(const Klass& klass, jobject& loader) { give(loader, klass.loader().loader_object()); }

}  // namespace

void add_class_functions(FunctionTable& table) {
  table.GetClassSignature = entry<get_class_signature, after_start>;
  table.GetClassStatus = entry<get_class_status, after_start>;
  table.GetSourceFileName = entry<get_source_file_name, after_start, Capability::get_source_file_name>;
  table.GetSourceDebugExtension = entry<get_source_map, after_start, Capability::get_source_debug_extension>;
  table.GetClassModifiers = entry<get_class_modifiers, after_start>;
  table.GetClassMethods = entry<get_class_methods, after_start>;
  table.GetClassFields = entry<get_class_fields, after_start>;
  table.GetImplementedInterfaces = entry<get_interfaces, after_start>;
  table.GetClassVersionNumbers = entry<get_class_version, after_start>;
  table.GetConstantPool = entry<get_pool_bytes, after_start, Capability::get_constant_pool>;
  table.IsInterface = entry<is_interface_class, after_start>;
  table.IsArrayClass = entry<is_array_class, after_start>;
  table.IsModifiableClass = entry<is_modifiable_class, after_start>;
  table.GetClassLoader = entry<get_class_loader, after_start>;
}

}  // namespace vm::jvmti
