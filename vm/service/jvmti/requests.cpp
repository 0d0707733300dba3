#include "service/jvmti/requests.hpp"

#include "jdk/binding/boundary.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "loader/loader.hpp"
#include "loader/loader_tables.hpp"
#include "loader/loading.hpp"
#include "loader/redefinition.hpp"
#include "runtime/strings.hpp"
#include "service/jvmti/agents.hpp"
#include "service/jvmti/call.hpp"

namespace vm::jvmti {
namespace {

jvmtiError error_for(ShapeChange change) {
  switch (change) {
    case ShapeChange::name: return JVMTI_ERROR_NAMES_DONT_MATCH;
    case ShapeChange::supertypes: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    case ShapeChange::class_flags: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    case ShapeChange::class_attribute: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    case ShapeChange::method_flags: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
    case ShapeChange::method_added: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    case ShapeChange::method_deleted: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    default: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
  }
}

jvmtiError error_for(const RedefinitionRefused& refusal) {
  switch (refusal.reason) {
    case RedefinitionRefused::Reason::unmodifiable: return JVMTI_ERROR_UNMODIFIABLE_CLASS;
    case RedefinitionRefused::Reason::malformed: return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    case RedefinitionRefused::Reason::unsupported_version: return JVMTI_ERROR_UNSUPPORTED_VERSION;
    case RedefinitionRefused::Reason::unverifiable: return JVMTI_ERROR_FAILS_VERIFICATION;
    default: return error_for(refusal.change);
  }
}

std::vector<uint8_t> bytes_in(Handle array) {
  return {array->elements<uint8_t>(), array->elements<uint8_t>() + array.length()};
}

Handle change_classes(Handle classes, Handle files) {
  std::vector<ClassChange> changes;
  for (int32_t i = 0; i < classes.length(); i++) {
    changes.push_back({Klass::of_mirror(classes.element(i)), {}});
    if (files) changes.back().file = bytes_in(files.element(i));
  }
  try {
    redefine_classes(changes);
    return {};
  } catch (const RedefinitionRefused& refusal) {
    const Handle error = new_array_of(BasicType::int_, 1);
    error->elements<int32_t>()[0] = error_for(refusal);
    return error;
  }
}

// A class whose thread lost the race to define it is not found by its name.
template <typename Wants>
Handle list_classes(Wants wants) {
  std::vector<Handle> mirrors;
  LoaderData::for_each([&](LoaderData& data) {
    for (Klass* klass : data.classes()) {
      if (!klass->is_primitive() && klass->has_mirror() && wants(*klass)) mirrors.emplace_back(klass->mirror().ref());
    }
  });
  return new_array_with(known::Class, mirrors);
}

bool is_known_to(LoaderData& loader, Klass& klass) { return find_loaded_class(loader, klass.name()) == &klass; }

Handle find_named_module(Handle loader, Handle package) {
  const ModuleRecord& module = module_of_package(LoaderData::of(loader), CountedSymbol(string_text(package)));
  return module.is_named() ? Handle(module.object().ref()) : Handle();
}

Handle serve_in_vm(Request request, Handle first, Handle second) {
  switch (request) {
    case Request::want_events: Registry::get().wanted_events = first->elements<EventSet>()[0]; break;
    case Request::change_classes: return change_classes(first, second);
    case Request::list_classes:
      return list_classes(
          [](Klass& klass) { return klass.element_class()->is_hidden() || is_known_to(klass.loader(), klass); });
    case Request::list_classes_of:
      return list_classes([&loader = LoaderData::of(first)](Klass& klass) { return is_known_to(loader, klass); });
    case Request::find_module: return find_named_module(first, second);
    case Request::load_boot_class: find_boot_class(CountedSymbol(string_text(first))); break;
    case Request::append_boot_jar: {
      const std::vector<uint8_t> path = bytes_in(first);
      Loader::get().boot_sources.append({path.begin(), path.end()});
      break;
    }
    case Request::set_native_prefixes: {
      std::vector<std::string> prefixes;
      for (int32_t i = 0; i < first.length(); i++) prefixes.push_back(string_text(first.element(i)));
      Agents::get().set_native_prefixes(std::move(prefixes));
      break;
    }
  }
  return {};
}

}  // namespace

JNIEnv& current_jni() { return JniThread::current().env; }

void require_no_exception(JNIEnv& jni) {
  if (!jni.ExceptionCheck()) return;
  const bool is_memory = jni.IsInstanceOf(
      [&] {
        jthrowable thrown = jni.ExceptionOccurred();
        jni.ExceptionClear();
        return thrown;
      }(),
      static_cast<jclass>(jobject_at(known::OutOfMemoryError->mirror().cell())));
  throw Error{is_memory ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_INTERNAL};
}

jbyteArray new_java_bytes(Bytes bytes) {
  JNIEnv& jni = current_jni();
  const auto length = static_cast<jsize>(bytes.size());
  jbyteArray array = jni.NewByteArray(length);
  if (array != nullptr) jni.SetByteArrayRegion(array, 0, length, reinterpret_cast<const jbyte*>(bytes.data()));
  return array;
}

jobject ask_vm(Request request, jobject first, jobject second) {
  JNIEnv& jni = current_jni();
  require_no_exception(jni);
  jobject result = Boundary::exists() ? Boundary::get().serve_agent(&jni, static_cast<jint>(request), first, second)
                                      : serve_request(request, first, second);
  require_no_exception(jni);
  return result;
}

jobject serve_request(Request request, jobject first, jobject second) {
  return in_vm([&] { return serve_in_vm(request, handle_of(first), handle_of(second)); });
}

void publish_wanted_events(EventSet events) {
  if (events == Registry::get().wanted_events) return;
  if (!Boundary::exists() || Thread::current_or_null() == nullptr || !Boundary::get().is_outside()) {
    Registry::get().wanted_events = events;
    return;
  }
  const LocalFrame frame;
  jlongArray array = current_jni().NewLongArray(1);
  const auto bits = static_cast<jlong>(events);
  if (array != nullptr) current_jni().SetLongArrayRegion(array, 0, 1, &bits);
  ask_vm(Request::want_events, array);
}

}  // namespace vm::jvmti
