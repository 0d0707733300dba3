// What only libverify imports. This VM has a verifier of its own and never calls that library, so each function
// ignores its arguments, throws, and returns zero, which serves as an int, a boolean or a pointer.
#include "base/format.hpp"
#include "jdk/entry.hpp"

namespace vm {
namespace {

jlong refuse(const char* function) {
  return in_vm([&]() -> jlong {
    throw_new(known::UnsupportedOperationException,
              format("{} does not apply: it serves the JDK's libverify, and this VM has its own verifier", function));
  });
}

}  // namespace

extern "C" {

JNIEXPORT jlong JVM_FindClassFromClass() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPClassNameUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPFieldClassNameUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPFieldModifiers() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPFieldSignatureUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPMethodClassNameUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPMethodModifiers() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPMethodNameUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetCPMethodSignatureUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetClassCPEntriesCount() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetClassCPTypes() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetClassFieldsCount() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetClassMethodsCount() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetClassNameUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetFieldIxModifiers() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxArgsSize() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxByteCode() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxByteCodeLength() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxExceptionIndexes() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxExceptionTableEntry() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxExceptionTableLength() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxExceptionsCount() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxLocalsCount() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxMaxStack() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxModifiers() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxNameUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_GetMethodIxSignatureUTF() { return refuse(__func__); }
JNIEXPORT jlong JVM_IsConstructorIx() { return refuse(__func__); }
JNIEXPORT jlong JVM_IsSameClassPackage() { return refuse(__func__); }
JNIEXPORT jlong JVM_IsVMGeneratedMethodIx() { return refuse(__func__); }
JNIEXPORT jlong JVM_ReleaseUTF() { return refuse(__func__); }

}  // extern "C"
}  // namespace vm
