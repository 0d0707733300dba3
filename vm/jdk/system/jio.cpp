// The printf family that the JDK's C libraries import.
#include <jni.h>

#include <cstdarg>
#include <cstdio>

extern "C" {

// Unlike vsnprintf, this fails when the text does not fit.
JNIEXPORT int jio_vsnprintf(char* buffer, size_t size, const char* pattern, va_list arguments) {
  const int length = std::vsnprintf(buffer, size, pattern, arguments);
  return length >= 0 && static_cast<size_t>(length) < size ? length : -1;
}

JNIEXPORT int jio_snprintf(char* buffer, size_t size, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = jio_vsnprintf(buffer, size, pattern, arguments);
  va_end(arguments);
  return length;
}

JNIEXPORT int jio_vfprintf(FILE* file, const char* pattern, va_list arguments) {
  return std::vfprintf(file, pattern, arguments);
}

JNIEXPORT int jio_fprintf(FILE* file, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = std::vfprintf(file, pattern, arguments);
  va_end(arguments);
  return length;
}

}  // extern "C"
