#include "loader/linking.hpp"

#include <unordered_map>

#include "base/settings/options.hpp"
#include "classfile/verifier.hpp"
#include "loader/access.hpp"
#include "loader/loading.hpp"
#include "loader/override_constraints.hpp"
#include "loader/passed_checks.hpp"
#include "runtime/thread.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

// Loads what the verifier asks about, through the verified class's loader.
class LoadedHierarchy final : public ClassHierarchy {
 public:
  LoadedHierarchy(Klass* verified, const ClassFile& file) : verified_(verified), file_(file), grounds_(verified) {
    hand_out(verified);
  }

  const VerifiedAgainst& grounds() const { return grounds_; }

  const ClassFile& find(Symbol name) override {
    Klass* found = load_class(verified_->loader(), name);
    grounds_.add(found);
    return *hand_out(found);
  }

  const ClassFile* super_of(const ClassFile& file) override {
    const Klass* super = classes_.at(&file)->super();
    return super != nullptr ? hand_out(super) : nullptr;
  }

  bool in_same_runtime_package(const ClassFile& other) override {
    return verified_->in_same_runtime_package(classes_.at(&other));
  }

 private:
  const ClassFile* hand_out(const Klass* klass) {
    return classes_.try_emplace(klass == verified_ ? &file_ : &klass->file(), klass).first->first;
  }

  Klass* verified_;
  const ClassFile& file_;
  VerifiedAgainst grounds_;
  std::unordered_map<const ClassFile*, const Klass*> classes_;
};

void verify_against(LoadedHierarchy& hierarchy, const ClassFile& file) {
  try {
    verify_class(file, hierarchy, options().use_stack_maps ? VerifyMode::by_version : VerifyMode::inference);
  } catch (const ClassFileError& error) {
    throw_new(load_known_class(Symbol::of(error.java_class())), error.what());
  }
}

void run_verifier(Klass* klass) {
  if (VerifiedAgainst::holds_again(klass, [&](Symbol name) { return load_class(klass->loader(), name); })) return;
  LoadedHierarchy hierarchy(klass, klass->file());
  verify_against(hierarchy, klass->file());
  hierarchy.grounds().keep();
}

}  // namespace

// Takes no lock: threads that race do the same checks, and none of them changes the class.
void link_class(Klass* klass) {
  if (klass->state.load(std::memory_order_acquire) != ClassState::loaded) return;
  const bool is_checked = !klass->loader().is_boot() && !is_reflection_accessor(klass);
  if (is_checked && Thread::current().is_native_stack_low()) throw_stack_overflow();
  if (klass->super() != nullptr) link_class(klass->super());
  for (Klass* interface : klass->interfaces()) link_class(interface);
  if (is_checked) {
    const HandleScope scope;
    run_verifier(klass);
    constrain_overrides(klass);
  }
  ClassState loaded = ClassState::loaded;
  if (klass->state.compare_exchange_strong(loaded, ClassState::linked)) vm_events().class_linked.post(*klass);
}

void verify_other_version(Klass* klass, const ClassFile& file) {
  if (is_reflection_accessor(klass)) return;
  LoadedHierarchy hierarchy(klass, file);
  verify_against(hierarchy, file);
}

}  // namespace vm
