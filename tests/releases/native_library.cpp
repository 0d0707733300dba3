// The C side of ForeignCalls.java, CriticalCalls.java and NewerJni.java.
#include <jni.h>
#include <pthread.h>

#include <cerrno>
#include <cstdarg>
#include <cstdint>

namespace {

struct Ints {
  int64_t a, b;
};
struct Reals {
  double a, b;
};
struct Mixed {
  float a;
  int32_t b;
  double c;
};
struct Large {
  int64_t a, b, c, d, e;
};

using Many = double (*)(int8_t, float, int16_t, double, char16_t, float, int32_t, double, int64_t, float, bool, double,
                        int8_t, float, int64_t, double, int16_t, float, double);

// The build's jni.h may be too old to name these.
template <typename Function>
Function after_get_module(JNIEnv* env, int distance) {
  return reinterpret_cast<const Function*>(&env->functions->GetModule)[distance];
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// More of each kind than there are registers for.
double weigh(int8_t a, float b, int16_t c, double d, char16_t e, float f, int32_t g, double h, int64_t i, float j,
             bool k, double l, int8_t m, float n, int64_t o, double p, int16_t q, float r, double s) {
  const double all[] = {1.0 * a,
                        b,
                        1.0 * c,
                        d,
                        1.0 * e,
                        f,
                        1.0 * g,
                        h,
                        static_cast<double>(i),
                        j,
                        k ? 1.0 : 0.0,
                        l,
                        1.0 * m,
                        n,
                        static_cast<double>(o),
                        p,
                        1.0 * q,
                        r,
                        s};
  double sum = 0;
  for (const double each : all) sum = 3 * sum + each;
  return sum;
}

double call_with_many(Many function) {
  return function(-1, 2.5F, -3, 4.5, 0xfffe, 6.5F, -7, 8.5, -9, 10.5F, true, 12.5, -13, 14.5F, 15, 16.5, -17, 18.5F,
                  19.5);
}

int8_t low_byte(int64_t value) { return static_cast<int8_t>(value); }
float halve(float value) { return value / 2; }

Ints swap_ints(Ints value) { return {value.b, value.a}; }
Reals swap_reals(Reals value) { return {value.b, value.a}; }
Mixed double_mixed(Mixed value) { return {2 * value.a, 2 * value.b, 2 * value.c}; }
Large reverse_large(Large value) { return {value.e, value.d, value.c, value.b, value.a}; }

Ints through_ints(Ints (*function)(Ints), Ints value) { return function(function(function(value))); }
Reals through_reals(Reals (*function)(Reals), Reals value) { return function(function(function(value))); }
Mixed through_mixed(Mixed (*function)(Mixed), Mixed value) { return function(function(function(value))); }
Large through_large(Large (*function)(Large), Large value) { return function(function(function(value))); }

// `pairs` of an int and a double.
double sum_pairs(int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  double sum = 0;
  for (int i = 0; i < pairs; i++) {
    sum = 2 * sum + va_arg(list, int);
    sum += va_arg(list, double);
  }
  va_end(list);
  return sum;
}

int fail_with(int error) {
  errno = error;
  return -1;
}

int apply(int (*function)(int), int value) { return function(value); }

void* on_new_thread(void* (*function)(void*), void* argument) {
  pthread_t thread{};
  pthread_create(&thread, nullptr, function, argument);
  void* result = nullptr;
  pthread_join(thread, &result);
  return result;
}

int count_up(int32_t* numbers, int count, int error) {
  for (int i = 0; i < count; i++) numbers[i] += i;
  return fail_with(error);
}

jint JNI_OnLoad(JavaVM*, void*) { return 0x150000; }

JNIEXPORT jint Java_NewerJni_version(JNIEnv* env, jclass) { return env->GetVersion(); }

JNIEXPORT jint Java_NewerJni_getEnv(JNIEnv* env, jclass, jint version) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  void* found = nullptr;
  return vm->GetEnv(&found, version);
}

JNIEXPORT jboolean Java_NewerJni_isVirtual(JNIEnv* env, jclass, jobject object) {
  return after_get_module<jboolean (*)(JNIEnv*, jobject)>(env, 1)(env, object);
}

JNIEXPORT jlong Java_NewerJni_utfLength(JNIEnv* env, jclass, jstring text) {
  return after_get_module<jlong (*)(JNIEnv*, jstring)>(env, 2)(env, text);
}

JNIEXPORT jobject Java_NewerJni_buffer(JNIEnv* env, jclass) {
  static char bytes[] = "direct";
  return env->NewDirectByteBuffer(bytes, sizeof bytes - 1);
}

}  // extern "C"
#pragma GCC visibility pop
