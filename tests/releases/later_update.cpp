// Stands for the libjava.so of a JDK that is newer than the VM.
#include <jni.h>

extern "C" {

void JVM_AddedLater();

JNIEXPORT void Java_java_lang_Object_addedLater() { JVM_AddedLater(); }

}  // extern "C"
