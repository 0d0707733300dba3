#pragma once

#include <jni.h>

#include "object/field.hpp"
#include "object/method.hpp"

namespace vm {

// An ID is the member's address, which is valid until its class is unloaded.
inline jmethodID id_of(Method* method) { return reinterpret_cast<jmethodID>(method); }
inline jfieldID id_of(Field* field) { return reinterpret_cast<jfieldID>(field); }
inline Method* method_of(jmethodID id) { return reinterpret_cast<Method*>(id); }
inline Field* field_of(jfieldID id) { return reinterpret_cast<Field*>(id); }

}  // namespace vm
