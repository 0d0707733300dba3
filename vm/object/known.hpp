#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "base/settings/releases.hpp"
#include "base/symbol.hpp"
#include "object/class_provider.hpp"

namespace vm {

// A class of the library that the VM names. The first use loads it, which can allocate.
class KnownClass {
 public:
  explicit constexpr KnownClass(const char* name) : name_(name) {}

  const char* name() const { return name_; }
  Klass* get() const {
    Klass* klass = klass_.load(std::memory_order_acquire);
    return klass != nullptr ? klass : load();
  }
  operator Klass*() const { return get(); }  // NOLINT(google-explicit-constructor)
  Klass* operator->() const { return get(); }
  // For the collector, which cannot load a class. Null until the class has been used or bound.
  Klass* if_known() const { return klass_.load(std::memory_order_acquire); }
  void bind(Klass* klass) const { klass_.store(klass, std::memory_order_release); }

 private:
  Klass* load() const;

  const char* name_;
  mutable std::atomic<Klass*> klass_ = nullptr;
};

// Converts to the field's offset, found by name. That allocates nothing once the holder is loaded.
class KnownField {
 public:
  constexpr KnownField(const KnownClass& holder, const char* name) : holder_(holder), name_(name) {}

  operator uint32_t() const {  // NOLINT(google-explicit-constructor)
    const uint32_t offset = offset_.load(std::memory_order_relaxed);
    return offset != 0 ? offset : find();
  }
  // The loader may not know a class yet that is still being made.
  void bind(Klass* holder) const;

 private:
  uint32_t find() const;

  const KnownClass& holder_;
  const char* name_;
  mutable std::atomic<uint32_t> offset_ = 0;
};

class KnownMethod {
 public:
  constexpr KnownMethod(const KnownClass& holder, const char* name, const char* descriptor)
      : holder_(holder), name_(name), descriptor_(descriptor) {}

  Method* get() const;
  operator Method*() const { return get(); }  // NOLINT(google-explicit-constructor)

 private:
  const KnownClass& holder_;
  const char* name_;
  const char* descriptor_;
  mutable std::atomic<Method*> method_ = nullptr;
};

// Storage that the VM adds to a class of the library.
struct InjectedField {
  const KnownClass& holder;
  const char* name;
  const char* descriptor;
  Releases releases = {};
};

std::span<const InjectedField> injected_fields();
// Notes the offsets that the collector reads, as their boot class is made.
void bind_collector_fields(Klass* klass);

// The rows that the lower layers need. known_reflection.hpp and known_library.hpp hold the others,
// and known_releases.hpp those that differ by release.
namespace known {

// clang-format off
inline constinit KnownClass Object{"java/lang/Object"};
inline constinit KnownClass Cloneable{"java/lang/Cloneable"};
inline constinit KnownClass Serializable{"java/io/Serializable"};

inline constinit KnownClass Class{"java/lang/Class"};
inline constinit KnownField class_klass{Class, "<klass>"};  // A LowAddress.
inline constinit KnownField class_size{Class, "<size>"};
inline constinit KnownField class_static_references{Class, "<staticReferences>"};

inline constinit KnownClass String{"java/lang/String"};
inline constinit KnownField string_value{String, "value"};
inline constinit KnownField string_coder{String, "coder"};

inline constinit KnownClass ClassLoader{"java/lang/ClassLoader"};
inline constinit KnownField loader_data{ClassLoader, "<data>"};  // A LoaderData*.
inline constinit KnownClass Module{"java/lang/Module"};
inline constinit KnownField module_record{Module, "<record>"};  // A pointer, the loader layer's.

inline constinit KnownClass Thread{"java/lang/Thread"};
inline constinit KnownField thread_eetop{Thread, "eetop"};  // A vm::Thread*.
inline constinit KnownField thread_interrupted{Thread, "interrupted"};
inline constinit KnownField thread_name{Thread, "name"};

inline constinit KnownClass Reference{"java/lang/ref/Reference"};
inline constinit KnownField reference_referent{Reference, "referent"};
inline constinit KnownField reference_next{Reference, "next"};
inline constinit KnownField reference_discovered{Reference, "discovered"};
inline constinit KnownClass SoftReference{"java/lang/ref/SoftReference"};
inline constinit KnownField soft_reference_clock{SoftReference, "clock"};
inline constinit KnownField soft_reference_timestamp{SoftReference, "timestamp"};
inline constinit KnownClass Finalizer{"java/lang/ref/Finalizer"};
inline constinit KnownMethod finalizer_register{Finalizer, "register", "(Ljava/lang/Object;)V"};

inline constinit KnownClass MethodHandle{"java/lang/invoke/MethodHandle"};
inline constinit KnownField method_handle_form{MethodHandle, "form"};
inline constinit KnownClass LambdaForm{"java/lang/invoke/LambdaForm"};
inline constinit KnownField lambda_form_vmentry{LambdaForm, "vmentry"};
inline constinit KnownClass MemberName{"java/lang/invoke/MemberName"};
inline constinit KnownField member_name_method{MemberName, "method"};
inline constinit KnownField member_name_vmindex{MemberName, "<vmindex>"};  // A field's offset, or a dispatch_word().
inline constinit KnownClass ResolvedMethodName{"java/lang/invoke/ResolvedMethodName"};
inline constinit KnownField resolved_method_vmtarget{ResolvedMethodName, "<vmtarget>"};  // A Method's LowAddress.

inline constinit KnownClass Throwable{"java/lang/Throwable"};
inline constinit KnownField throwable_backtrace{Throwable, "backtrace"};
inline constinit KnownField throwable_depth{Throwable, "depth"};
inline constinit KnownField throwable_message{Throwable, "detailMessage"};
inline constinit KnownField throwable_cause{Throwable, "cause"};
inline constinit KnownMethod throwable_init_cause{Throwable, "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;"};

inline constinit KnownClass AbstractMethodError{"java/lang/AbstractMethodError"};
inline constinit KnownClass ArithmeticException{"java/lang/ArithmeticException"};
inline constinit KnownClass ArrayIndexOutOfBoundsException{"java/lang/ArrayIndexOutOfBoundsException"};
inline constinit KnownClass ArrayStoreException{"java/lang/ArrayStoreException"};
inline constinit KnownClass BootstrapMethodError{"java/lang/BootstrapMethodError"};
inline constinit KnownClass ClassCastException{"java/lang/ClassCastException"};
inline constinit KnownClass ClassCircularityError{"java/lang/ClassCircularityError"};
inline constinit KnownClass ClassFormatError{"java/lang/ClassFormatError"};
inline constinit KnownClass ClassNotFoundException{"java/lang/ClassNotFoundException"};
inline constinit KnownClass CloneNotSupportedException{"java/lang/CloneNotSupportedException"};
inline constinit KnownClass Error{"java/lang/Error"};
inline constinit KnownClass ExceptionInInitializerError{"java/lang/ExceptionInInitializerError"};
inline constinit KnownClass IllegalAccessError{"java/lang/IllegalAccessError"};
inline constinit KnownClass IllegalArgumentException{"java/lang/IllegalArgumentException"};
inline constinit KnownClass IllegalMonitorStateException{"java/lang/IllegalMonitorStateException"};
inline constinit KnownClass IllegalStateException{"java/lang/IllegalStateException"};
inline constinit KnownClass IncompatibleClassChangeError{"java/lang/IncompatibleClassChangeError"};
inline constinit KnownClass IndexOutOfBoundsException{"java/lang/IndexOutOfBoundsException"};
inline constinit KnownClass InstantiationError{"java/lang/InstantiationError"};
inline constinit KnownClass InstantiationException{"java/lang/InstantiationException"};
inline constinit KnownClass InternalError{"java/lang/InternalError"};
inline constinit KnownClass InterruptedException{"java/lang/InterruptedException"};
inline constinit KnownClass LinkageError{"java/lang/LinkageError"};
inline constinit KnownClass NegativeArraySizeException{"java/lang/NegativeArraySizeException"};
inline constinit KnownClass NoClassDefFoundError{"java/lang/NoClassDefFoundError"};
inline constinit KnownClass NoSuchFieldError{"java/lang/NoSuchFieldError"};
inline constinit KnownClass NoSuchMethodError{"java/lang/NoSuchMethodError"};
inline constinit KnownClass NullPointerException{"java/lang/NullPointerException"};
inline constinit KnownClass OutOfMemoryError{"java/lang/OutOfMemoryError"};
inline constinit KnownClass StackOverflowError{"java/lang/StackOverflowError"};
inline constinit KnownClass UnsatisfiedLinkError{"java/lang/UnsatisfiedLinkError"};
inline constinit KnownClass UnsupportedOperationException{"java/lang/UnsupportedOperationException"};
// clang-format on

}  // namespace known
}  // namespace vm
