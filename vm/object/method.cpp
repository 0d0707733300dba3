#include "object/method.hpp"

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "object/klass.hpp"
#include "object/metadata.hpp"

namespace vm {
namespace {

constexpr uint8_t annotations_read = 1;
constexpr uint8_t hidden = 2;
constexpr uint8_t caller_sensitive = 4;
constexpr uint8_t compiled_lambda_form = 8;
constexpr uint8_t force_inlined = 16;
constexpr uint8_t reserved_stack_access = 32;
constexpr uint8_t changes_thread = 64;

}  // namespace

Method::Method(Klass* holder, const MethodInfo& info, Linker linker)
    : entry_(Metadata::get().first_call_entry),
      argument_slots_(MethodDescriptor(info.descriptor.view()).parameter_slots() + (info.flags.is_static() ? 0 : 1)),
      compiled_entry_(Metadata::get().interpreted_entry),
      holder_(holder),
      version_(&holder->first_version()),
      info_(&info),
      linker_(linker) {
  guarantee(low_address(&entry_) == low_address(this) + entry_offset &&
                low_address(&argument_slots_) == low_address(this) + argument_slots_offset &&
                low_address(&compiled_entry_) == low_address(this) + compiled_entry_offset,
            "generated code has the wrong offsets for a Method");
}

Method::Method(Method& identity, ClassVersion& version, const MethodInfo& info) : Method(identity.holder(), info) {
  version_ = &version;
  identity_ = low_address(&identity);
  vtable_offset_ = identity.vtable_offset_;
}

void Method::make_current() {
  identity().current_ = low_address(this);
  set_entry(Metadata::get().first_call_entry);
  set_compiled_entry(Metadata::get().interpreted_entry);
}

const ClassFile& Method::file() const { return version_->file(); }

const ConstantPool& Method::pool() const { return version_->pool(); }

const MethodInfo& Method::newest_info() const {
  const ClassVersion& newest = holder_->newest_version();
  const MethodInfo* info = &newest != version_ ? newest.file().find_method(name(), descriptor()) : nullptr;
  return info != nullptr ? *info : *info_;
}

bool Method::is_object_constructor() const { return holder_->super() == nullptr && is_constructor(); }

uint32_t Method::index() const { return static_cast<uint32_t>(&identity() - holder_->methods().data()); }

int Method::line_number_at(int bci) const {
  return flags().is_native() ? -2 : vm::line_number_at(pool(), code(), bci < 0 ? 0 : bci);
}

std::string Method::to_string() const {
  std::string parameters;
  const std::string_view result = signature().for_each_parameter([&](std::string_view parameter) {
    parameters += (parameters.empty() ? "" : ", ") + source_name_of_descriptor(parameter);
  });
  return format("{} {}.{}({})", source_name_of_descriptor(result), holder_->external_name(), name().view(), parameters);
}

bool Method::is_hidden() const {
  // Of the VM's stand-ins for signature-polymorphic methods, only linkToNative has a frame.
  const bool is_stand_in = flags().is_native() && info_->attributes.table == nullptr;
  const bool is_switch = flags().is_native() && holder_->name() == "jdk/internal/vm/Continuation"_symbol &&
                         (name() == "enterSpecial"_symbol || name() == "doYield"_symbol);
  return holder_->is_hidden() || is_stand_in || is_switch || has_vm_annotation(hidden);
}

bool Method::is_caller_sensitive() const { return has_vm_annotation(caller_sensitive); }

bool Method::is_compiled_lambda_form() const { return has_vm_annotation(compiled_lambda_form); }

bool Method::is_force_inlined() const { return has_vm_annotation(force_inlined); }

bool Method::may_use_reserved_stack() const { return has_vm_annotation(reserved_stack_access); }

bool Method::changes_current_thread() const { return has_vm_annotation(changes_thread); }

bool Method::has_vm_annotation(uint8_t which) const {
  uint8_t found = vm_annotations_.load(std::memory_order_relaxed);
  if (found == 0) {
    const auto has = [&](std::string_view type) {
      return holder_->honours_vm_annotations() && has_annotation(pool(), info_->attributes, type);
    };
    found = annotations_read;
    if (has("Ljdk/internal/vm/annotation/Hidden;")) found |= hidden;
    if (has("Ljdk/internal/reflect/CallerSensitive;")) found |= caller_sensitive;
    if (has("Ljava/lang/invoke/LambdaForm$Compiled;")) found |= compiled_lambda_form;
    if (has("Ljdk/internal/vm/annotation/ForceInline;")) found |= force_inlined;
    if (has("Ljdk/internal/vm/annotation/ReservedStackAccess;")) found |= reserved_stack_access;
    if (has("Ljdk/internal/vm/annotation/ChangesCurrentThread;")) found |= changes_thread;
    vm_annotations_.store(found, std::memory_order_relaxed);
  }
  return (found & which) != 0;
}

}  // namespace vm
