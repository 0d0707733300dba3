// The natives of JniTour.java.
#include <jni.h>

#include <cstring>
#include <set>
#include <string>
#include <thread>

namespace {

JavaVM* java = nullptr;

// Natives go on after a failure; the first one is what Java sees.
void check(JNIEnv* env, bool condition, int line = __builtin_LINE()) {
  if (condition || env->ExceptionCheck()) return;
  jclass error = env->FindClass("java/lang/AssertionError");
  jstring where = env->NewStringUTF(("jni_tour.cpp:" + std::to_string(line)).c_str());
  env->Throw(static_cast<jthrowable>(
      env->NewObject(error, env->GetMethodID(error, "<init>", "(Ljava/lang/Object;)V"), where)));
}

// Takes the pending exception.
bool threw(JNIEnv* env, const char* class_name) {
  jthrowable thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  return thrown != nullptr && env->IsInstanceOf(thrown, env->FindClass(class_name));
}

std::string text_of(JNIEnv* env, jobject string) {
  const char* characters = env->GetStringUTFChars(static_cast<jstring>(string), nullptr);
  std::string text = characters;
  env->ReleaseStringUTFChars(static_cast<jstring>(string), characters);
  return text;
}

void collect(JNIEnv* env) {
  jclass system = env->FindClass("java/lang/System");
  env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
}

jint answer(JNIEnv*, jclass) { return 42; }
jint other_answer(JNIEnv*, jclass) { return 43; }

}  // namespace

extern "C" {

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void*) {
  java = vm;
  JNIEnv* env = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8);
  const JNINativeMethod native{const_cast<char*>("registered"), const_cast<char*>("()I"),
                               reinterpret_cast<void*>(answer)};
  return env->RegisterNatives(env->FindClass("JniTour"), &native, 1) == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

// More arguments of each kind than there are registers, weighted by position.
JNIEXPORT jdouble Java_JniTour_spilled(JNIEnv*, jclass, jint a, jdouble b, jlong c, jfloat d, jbyte e, jdouble f,
                                       jshort g, jfloat h, jchar i, jdouble j, jboolean k, jdouble l, jobject m,
                                       jdouble n, jint o, jfloat p, jlong q, jdouble r, jfloat s) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l +
         13 * (m != nullptr) + 14 * n + 15 * o + 16 * p + 17 * q + 18 * r + 19 * s;
}

// Leaves bits above the byte in the result register.
JNIEXPORT jint Java_JniTour_narrow(JNIEnv*, jclass, jint value) { return value; }

JNIEXPORT jint Java_JniTour_over_1loaded__I(JNIEnv*, jclass, jint value) { return value; }

JNIEXPORT jint Java_JniTour_over_1loaded___3Ljava_lang_String_2(JNIEnv* env, jclass, jobjectArray values) {
  return env->GetArrayLength(values);
}

JNIEXPORT void Java_JniTour_classes(JNIEnv* env, jclass) {
  jclass sample = env->FindClass("JniTour$Sample");
  jclass base = env->GetSuperclass(sample);
  check(env, env->IsAssignableFrom(sample, base) && !env->IsAssignableFrom(base, sample));
  check(env, env->GetSuperclass(env->FindClass("java/lang/Runnable")) == nullptr);
  check(env, env->IsSameObject(env->GetObjectClass(env->AllocObject(sample)), sample));
  check(env, env->GetModule(sample) != nullptr);
  jmethodID kind = env->GetMethodID(sample, "kind", "()I");
  check(env, env->FromReflectedMethod(env->ToReflectedMethod(sample, kind, JNI_FALSE)) == kind);
  jfieldID field = env->GetFieldID(sample, "i", "I");
  check(env, env->FromReflectedField(env->ToReflectedField(sample, field, JNI_FALSE)) == field);
  if (env->ExceptionCheck()) return;
  const jbyte junk[] = {1, 2, 3, 4};
  check(env, !env->FindClass("no/Such") && threw(env, "java/lang/NoClassDefFoundError") &&
                 !env->GetStaticMethodID(sample, "kind", "()I") && threw(env, "java/lang/NoSuchMethodError") &&
                 !env->GetFieldID(sample, "total", "J") && threw(env, "java/lang/NoSuchFieldError") &&
                 !env->AllocObject(env->FindClass("java/lang/Number")) &&
                 threw(env, "java/lang/InstantiationException") &&
                 !env->DefineClass("Junk", nullptr, junk, sizeof junk) && threw(env, "java/lang/ClassFormatError"));
}

JNIEXPORT void Java_JniTour_fields(JNIEnv* env, jclass, jobject object) {
  jclass sample = env->GetObjectClass(object);
  const auto id = [&](const char* name, const char* type) { return env->GetFieldID(sample, name, type); };
  jfieldID total = env->GetStaticFieldID(sample, "total", "J");
  const bool read = env->GetBooleanField(object, id("z", "Z")) && env->GetByteField(object, id("b", "B")) == -2 &&
                    env->GetCharField(object, id("c", "C")) == 0xffee &&
                    env->GetShortField(object, id("s", "S")) == -3 && env->GetIntField(object, id("i", "I")) == 4 &&
                    env->GetLongField(object, id("j", "J")) == -5 && env->GetFloatField(object, id("f", "F")) == 1.5F &&
                    env->GetDoubleField(object, id("d", "D")) == -2.25 &&
                    text_of(env, env->GetObjectField(object, id("text", "Ljava/lang/String;"))) == "old" &&
                    env->GetStaticLongField(sample, total) == jlong{1} << 40;
  collect(env);
  env->SetBooleanField(object, id("z", "Z"), JNI_FALSE);
  env->SetByteField(object, id("b", "B"), 1);
  env->SetCharField(object, id("c", "C"), 2);
  env->SetShortField(object, id("s", "S"), 3);
  env->SetIntField(object, id("i", "I"), -4);
  env->SetLongField(object, id("j", "J"), 5);
  env->SetFloatField(object, id("f", "F"), 6);
  env->SetDoubleField(object, id("d", "D"), 7);
  env->SetObjectField(object, id("text", "Ljava/lang/String;"), env->NewStringUTF("new"));
  env->SetStaticLongField(sample, total, -1);
  env->SetStaticObjectField(sample, env->GetStaticFieldID(sample, "shared", "Ljava/lang/Object;"), object);
  check(env, read);
}

JNIEXPORT void Java_JniTour_calls(JNIEnv* env, jclass) {
  jclass sample = env->FindClass("JniTour$Sample");
  jclass base = env->GetSuperclass(sample);
  jobject object = env->NewObject(sample, env->GetMethodID(sample, "<init>", "(Ljava/lang/String;)V"), nullptr);
  jmethodID kind = env->GetMethodID(base, "kind", "()I");
  jmethodID all = env->GetMethodID(sample, "all", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
  const jvalue values[] = {{.z = 1},  {.b = -1}, {.c = 65535}, {.s = -2},     {.i = 3},
                           {.j = -4}, {.f = 5},  {.d = 6},     {.l = nullptr}};
  const std::string expected = "true -1 65535 -2 3 -4 5.0 6.0 null";
  jmethodID length = env->GetMethodID(env->FindClass("java/lang/CharSequence"), "length", "()I");
  check(env, env->CallIntMethod(object, kind) == 2 && env->CallNonvirtualIntMethod(object, base, kind) == 1 &&
                 env->functions->CallNonvirtualIntMethod(env, object, base, kind) == 1 &&
                 env->CallIntMethod(env->NewStringUTF("four"), length) == 4 &&
                 env->CallStaticFloatMethod(sample, env->GetStaticMethodID(sample, "half", "(F)F"), 3.0F) == 1.5F &&
                 text_of(env, env->CallObjectMethodA(object, all, values)) == expected &&
                 text_of(env, env->functions->CallObjectMethod(env, object, all, 1, -1, 65535, -2, 3, jlong{-4}, 5.0F,
                                                               6.0, nullptr)) == expected);
}

JNIEXPORT void Java_JniTour_strings(JNIEnv* env, jclass, jstring wide) {
  jchar units[2]{};
  env->GetStringRegion(wide, 1, 2, units);
  char bytes[8] = "xxxxxxx";
  env->GetStringUTFRegion(env->NewStringUTF("caf\xc3\xa9s"), 2, 2, bytes);
  const jchar* critical = env->GetStringCritical(wide, nullptr);
  const jchar last = critical[2];
  env->ReleaseStringCritical(wide, critical);
  const bool read = env->GetStringLength(wide) == 3 && env->GetStringUTFLength(wide) == 6 && last == 0x20ac &&
                    text_of(env, env->NewString(units, 2)) == "\xc0\x80\xe2\x82\xac" &&
                    std::strcmp(bytes, "f\xc3\xa9") == 0;
  env->GetStringRegion(wide, 2, 2, units);
  check(env, threw(env, "java/lang/StringIndexOutOfBoundsException") && read);
}

JNIEXPORT void Java_JniTour_arrays(JNIEnv* env, jclass, jintArray values) {
  const jint ten = 10;
  env->SetIntArrayRegion(values, 0, 1, &ten);
  jint* elements = env->GetIntArrayElements(values, nullptr);
  collect(env);
  elements[1] = 20;
  env->ReleaseIntArrayElements(values, elements, JNI_COMMIT);
  elements[3] = 40;
  env->ReleaseIntArrayElements(values, elements, JNI_ABORT);
  auto* critical = static_cast<jint*>(env->GetPrimitiveArrayCritical(values, nullptr));
  critical[2] = 30;
  env->ReleasePrimitiveArrayCritical(values, critical, 0);

  jdouble zero = 1;
  env->GetDoubleArrayRegion(env->NewDoubleArray(2), 1, 1, &zero);
  jobjectArray strings = env->NewObjectArray(2, env->FindClass("java/lang/String"), env->NewStringUTF("x"));
  const bool filled = zero == 0 && text_of(env, env->GetObjectArrayElement(strings, 1)) == "x";
  env->SetObjectArrayElement(strings, 0, values);
  const bool checks_stores = threw(env, "java/lang/ArrayStoreException");
  env->SetIntArrayRegion(values, 4, 1, &ten);
  check(env, threw(env, "java/lang/ArrayIndexOutOfBoundsException") && checks_stores && filled);
}

JNIEXPORT void Java_JniTour_exceptions(JNIEnv* env, jclass) {
  jclass sample = env->FindClass("JniTour$Sample");
  jclass wrong_argument = env->FindClass("java/lang/IllegalArgumentException");
  jintArray array = env->NewIntArray(1);
  jint* elements = env->GetIntArrayElements(array, nullptr);
  env->CallStaticVoidMethod(sample, env->GetStaticMethodID(sample, "fail", "()V"));
  env->ReleaseIntArrayElements(array, elements, 0);  // Allowed meanwhile, and must keep the exception.
  if (threw(env, "java/lang/IllegalStateException")) env->ThrowNew(wrong_argument, "from C");
}

JNIEXPORT void Java_JniTour_references(JNIEnv* env, jclass) {
  env->PushLocalFrame(4);
  jobject kept = env->NewStringUTF("kept");
  jweak dying = env->NewWeakGlobalRef(env->NewStringUTF("dying"));
  jobject global = env->NewGlobalRef(env->NewStringUTF("global"));
  jweak living = env->NewWeakGlobalRef(global);
  kept = env->PopLocalFrame(kept);
  collect(env);
  check(env, text_of(env, kept) == "kept" && text_of(env, env->NewLocalRef(living)) == "global" &&
                 env->IsSameObject(dying, nullptr) && env->GetObjectRefType(kept) == JNILocalRefType &&
                 env->GetObjectRefType(global) == JNIGlobalRefType &&
                 env->GetObjectRefType(living) == JNIWeakGlobalRefType);
  env->DeleteGlobalRef(global);
  env->DeleteWeakGlobalRef(living);
  env->DeleteWeakGlobalRef(dying);
}

// Deletes each reference after making the next, so the deleted one is never the newest.
JNIEXPORT jlong Java_JniTour_walk(JNIEnv* env, jclass, jobject first, jlong steps) {
  jfieldID next = env->GetFieldID(env->GetObjectClass(first), "next", "LJniTour$Link;");
  jobject link = env->NewLocalRef(first);
  std::set<jobject> cells;
  jlong taken = 0;
  for (; taken < steps && cells.size() < 1000; taken++) {
    jobject following = env->GetObjectField(link, next);
    env->DeleteLocalRef(link);
    link = following != nullptr ? following : env->NewLocalRef(first);
    cells.insert(link);
  }
  return taken;
}

JNIEXPORT void Java_JniTour_registerAnother(JNIEnv* env, jclass self) {
  const JNINativeMethod native{const_cast<char*>("registered"), const_cast<char*>("()I"),
                               reinterpret_cast<void*>(other_answer)};
  env->RegisterNatives(self, &native, 1);
}

// Returns what Java makes of the link, or with Java's exception pending. It leaves a local frame and a deleted
// reference behind.
JNIEXPORT jobject Java_JniTour_passBack(JNIEnv* env, jclass self, jint round, jobject link) {
  static jmethodID unwrap = env->GetStaticMethodID(self, "unwrap", "(ILJniTour$Link;)LJniTour$Link;");
  env->DeleteLocalRef(env->NewLocalRef(self));
  if (round % 2 == 0) env->PushLocalFrame(1);
  return env->CallStaticObjectMethod(self, unwrap, round, link);
}

JNIEXPORT void Java_JniTour_monitors(JNIEnv* env, jclass, jobject lock) {
  jclass thread = env->FindClass("java/lang/Thread");
  jmethodID holds_lock = env->GetStaticMethodID(thread, "holdsLock", "(Ljava/lang/Object;)Z");
  check(env, env->MonitorEnter(lock) == JNI_OK && env->CallStaticBooleanMethod(thread, holds_lock, lock) &&
                 env->MonitorExit(lock) == JNI_OK && env->MonitorExit(lock) != JNI_OK &&
                 threw(env, "java/lang/IllegalMonitorStateException"));
}

JNIEXPORT jobject Java_JniTour_directBuffer(JNIEnv* env, jclass self) {
  static char bytes[] = {1, 2, 3};
  jobject buffer = env->NewDirectByteBuffer(bytes, sizeof bytes);
  check(env, env->GetDirectBufferAddress(buffer) == bytes && env->GetDirectBufferCapacity(buffer) == 3 &&
                 env->GetDirectBufferCapacity(self) == -1);
  return buffer;
}

JNIEXPORT jstring Java_JniTour_nameOfAttachedThread(JNIEnv* env, jclass) {
  std::string name;
  std::thread([&] {
    JNIEnv* own = nullptr;
    if (java->GetEnv(reinterpret_cast<void**>(&own), JNI_VERSION_1_8) != JNI_EDETACHED) return;
    JavaVMAttachArgs arguments{JNI_VERSION_1_8, const_cast<char*>("visitor"), nullptr};
    java->AttachCurrentThread(reinterpret_cast<void**>(&own), &arguments);
    jclass tour = own->FindClass("JniTour");
    name = text_of(
        own, own->CallStaticObjectMethod(tour, own->GetStaticMethodID(tour, "currentName", "()Ljava/lang/String;")));
    java->DetachCurrentThread();
  }).join();
  return env->NewStringUTF(name.c_str());
}

}  // extern "C"
