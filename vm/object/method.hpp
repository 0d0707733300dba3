#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "base/memory/low_memory.hpp"
#include "classfile/class_file.hpp"
#include "classfile/descriptor.hpp"
#include "object/attachment.hpp"
#include "object/value.hpp"

namespace vm {

class ClassVersion;
class Method;

// Runs a method whose body is C++ or C. `arguments` is the method's frame.
using NativeInvoker = Slot (*)(Slot* arguments, Method* method);

// The signature-polymorphic methods that are tail jumps and leave no frame.
enum class Linker : uint8_t { none, invoke_basic, link_to_static, link_to_special, link_to_virtual, link_to_interface };

// Lives in low memory.
//
// A method that its class was defined with is an *identity*, which vtables, IDs, reflection and call sites hold for
// good. It is also the first *body*. A redefinition that changes the bytecode makes another Method, in which calls
// start from then on. Frames and translated code belong to a body.
class Method : public LowAllocated {
 public:
  static constexpr uint32_t entry_offset = 0;
  static constexpr uint32_t argument_slots_offset = 4;
  static constexpr uint32_t compiled_entry_offset = 8;

  // `info` outlives the method.
  Method(Klass* holder, const MethodInfo& info, Linker linker = Linker::none);
  // A later body.
  Method(Method& identity, ClassVersion& version, const MethodInfo& info);
  ~Method() { std::atomic_ref(identity_).store(0); }

  // Low memory stays mapped, so this may be asked of one whose class has been unloaded.
  bool is_live_identity() const { return identity_ == low_address(this); }
  Method& identity() const { return *from_low<Method>(identity_); }
  Method& current() const { return *from_low<Method>(identity().current_); }
  bool is_obsolete() const { return &current() != this; }
  bool is_redefined() const { return identity().is_obsolete(); }
  // While the world is stopped. Calls start in this body from now on.
  void make_current();

  ClassVersion& version() const { return *version_; }
  const ClassFile& file() const;  // The one that this body is from.
  // How the class's newest version declares the method. Its code is this body's, unless that is obsolete.
  const MethodInfo& newest_info() const;
  Klass* holder() const { return holder_; }
  const MethodInfo& info() const { return *info_; }
  const Code& code() const { return info_->code; }
  const ConstantPool& pool() const;
  Symbol name() const { return info_->name; }
  Symbol descriptor() const { return info_->descriptor; }
  MethodDescriptor signature() const { return MethodDescriptor(descriptor().view()); }
  AccessFlags flags() const { return info_->flags; }
  bool is_constructor() const { return name() == "<init>"_symbol; }
  bool is_object_constructor() const;  // Its return is what makes an object finalizable (JLS 12.6.1).
  Linker linker() const { return linker_; }
  uint32_t argument_slots() const { return argument_slots_; }  // With the receiver.
  uint32_t index() const;                                      // In the holder's methods().
  int line_number_at(int bci) const;                           // -1 when unknown, -2 in a native.
  std::string to_string() const;                               // "void java.lang.Object.wait(long)"

  // The JDK's annotations; they count only where Klass::honours_vm_annotations().
  bool is_hidden() const;  // From stack traces; so is every method of a hidden class.
  bool is_caller_sensitive() const;
  bool is_compiled_lambda_form() const;
  bool is_force_inlined() const;
  bool may_use_reserved_stack() const;
  bool changes_current_thread() const;  // No other method sees Thread.currentThread() change.

  // Whether a class that may have instances has another method in this one's place in its vtable.
  // A constructor counts as overridden once such a class has a finalizer, and is or extends the constructor's.
  bool is_overridden() const { return (identity().finality_ & overridden) != 0; }
  // Each of these two returns true if the other has not been called.
  bool note_overridden() { return (finality_.fetch_or(overridden) & assumed_final) == 0; }
  bool try_to_assume_final() { return (identity().finality_.fetch_or(assumed_final) & overridden) == 0; }
  void forget_assumed_final() { finality_ = overridden; }

  // Where a receiver's Klass holds the override to call; 0 if the method has no place in a vtable.
  uint32_t vtable_offset() const { return vtable_offset_; }
  void set_vtable_offset(uint32_t offset) { vtable_offset_ = offset; }

  // The stream that a call starts in. The identity holds both entries, and an obsolete body cannot change them.
  LowAddress entry() const { return identity().entry_.load(std::memory_order_acquire); }
  void set_entry(LowAddress entry) {
    if (!is_obsolete()) identity().entry_.store(entry, std::memory_order_release);
  }
  // The machine code that a call from compiled code starts in.
  void set_compiled_entry(LowAddress entry) {
    if (!is_obsolete()) identity().compiled_entry_.store(entry, std::memory_order_release);
  }

 private:
  static constexpr uint8_t overridden = 1;
  static constexpr uint8_t assumed_final = 2;

  bool has_vm_annotation(uint8_t which) const;

  std::atomic<LowAddress> entry_;
  uint32_t argument_slots_;
  std::atomic<uintptr_t> compiled_entry_;
  Klass* holder_;
  ClassVersion* version_;
  const MethodInfo* info_;
  LowAddress identity_ = low_address(this);
  LowAddress current_ = low_address(this);
  uint32_t vtable_offset_ = 0;
  Linker linker_;
  mutable std::atomic<uint8_t> vm_annotations_ = 0;
  std::atomic<uint8_t> finality_ = 0;

 public:
  mutable std::atomic<uint16_t> intrinsic_row = 0;  // Remembered by intrinsic_of().
  std::atomic<NativeInvoker> native_invoker = nullptr;
  std::atomic<void*> native_function = nullptr;  // The JDK layer's JniBinding.
  AttachmentSlot translation;                    // The interpreter's.
  AttachmentSlot trace_data;                     // The tracer's.
};

}  // namespace vm
