#include "loader/redefinition.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "loader/defining.hpp"
#include "loader/linkage.hpp"
#include "loader/linking.hpp"
#include "loader/transformation.hpp"
#include "object/known_reflection.hpp"
#include "object/known_releases.hpp"
#include "object/metadata.hpp"
#include "runtime/frames.hpp"
#include "runtime/uncounted_scope.hpp"

namespace vm {
namespace {

using Reason = RedefinitionRefused::Reason;

struct CheckedFile {
  Klass* klass;
  std::unique_ptr<ClassFile> file;
  std::optional<std::vector<uint8_t>> untransformed;
};

std::unique_ptr<ClassFile> parse_replacement(std::vector<uint8_t> bytes) {
  try {
    return parse_class_file(std::move(bytes), parse_options_of_run());
  } catch (const ClassFileError& error) {
    const bool is_version = std::string_view(error.java_class()).ends_with("UnsupportedClassVersionError");
    throw RedefinitionRefused{is_version ? Reason::unsupported_version : Reason::malformed};
  }
}

void verify_replacement(Klass* klass, const ClassFile& file) {
  try {
    link_class(klass);
    verify_other_version(klass, file);
  } catch (const JavaException&) {
    const Handle error = take_pending_exception();
    if (!error.klass()->is_subtype_of(known::LinkageError)) throw_exception(error);
    throw RedefinitionRefused{Reason::unverifiable};
  }
}

CheckedFile check_change(const ClassChange& change) {
  const HandleScope scope;
  Klass* klass = change.klass;
  const TransformedClass subject{klass->loader(), klass->name().view(),
                                 klass->mirror().get_ref(*known::class_protection_domain), klass};
  const ClassVersion& newest = klass->newest_version();
  std::vector<uint8_t> bytes = change.file ? *change.file : newest.untransformed.value_or(newest.file().bytes);
  Transformation made = change.file ? transform_class_file(subject, bytes) : retransform_class_file(subject, bytes);
  CheckedFile checked{klass, parse_replacement(made.changed ? std::move(*made.changed) : std::move(bytes)),
                      std::move(made.untransformed)};
  if (const ShapeChange found = shape_change_between(klass->file(), *checked.file); found != ShapeChange::none)
    throw RedefinitionRefused{Reason::shape, found};
  verify_replacement(klass, *checked.file);
  return checked;
}

// A method whose code is the same keeps its body, and with that all that has been translated or compiled from it.
void add_version(CheckedFile checked, MethodSet& changed) {
  Klass* klass = checked.klass;
  const uint32_t number = klass->newest_version().number() + 1;
  ClassVersion& version =
      *klass->later_versions.emplace_back(std::make_unique<ClassVersion>(klass, std::move(checked.file), number));
  version.untransformed = std::move(checked.untransformed);
  for (Method& identity : klass->methods()) {
    const Method& before = identity.current();
    const MethodInfo& after = identity.newest_info();
    if (is_same_code(before.file(), before.code(), version.file(), after.code)) continue;
    version.bodies.emplace_back(std::make_unique<Method>(identity, version, after))->make_current();
    changed.insert(&identity);
  }
}

// Reflection keeps what it has read of a class, with inherited members, until that count changes.
void outdate_reflection(std::span<Klass* const> redefined) {
  LoaderData::for_each([&](LoaderData& data) {
    for (const Klass* klass : data.classes()) {
      const auto is_supertype = [&](const Klass* each) { return klass->is_subtype_of(each); };
      if (klass->has_mirror() && std::ranges::any_of(redefined, is_supertype))
        klass->mirror()->field<int32_t>(known::class_redefined_count)++;
    }
  });
}

void free_unused_versions(std::span<Klass* const> classes) {
  std::unordered_set<const ClassVersion*> running;
  Thread::for_each([&](const Thread& thread) {
    for (FrameIterator frame(StackView::whole(thread)); !frame.done(); frame.next())
      running.insert(&frame->method->version());
  });
  for (Klass* klass : classes) {
    const ClassVersion* newest = &klass->newest_version();
    std::erase_if(klass->later_versions, [&](const auto& version) {
      const bool is_used = version.get() == newest || version->is_pinned() || running.contains(version.get()) ||
                           !std::ranges::all_of(version->bodies, &Method::is_obsolete);
      if (!is_used) Linkage::of(*version).remove_roots();
      return !is_used;
    });
  }
}

}  // namespace

bool is_modifiable(const Klass& klass) { return klass.has_file() && !klass.is_hidden(); }

void redefine_classes(std::span<const ClassChange> changes) {
  const UncountedScope uncounted;
  std::vector<Klass*> classes;
  for (const ClassChange& change : changes) {
    if (!is_modifiable(*change.klass)) throw RedefinitionRefused{Reason::unmodifiable};
    classes.push_back(change.klass);
  }
  std::vector<CheckedFile> files;
  for (const ClassChange& change : changes) files.push_back(check_change(change));

  stop_the_world([&] {
    const UnfailingAllocation unfailing("while classes were redefined");
    MethodSet changed;
    for (CheckedFile& file : files) add_version(std::move(file), changed);
    Metadata::get().dependencies.give_up_bodies(changed);
    outdate_reflection(classes);
    for (Klass* klass : classes) vm_events().class_redefined.post(*klass);
    // The counts of a run with a clock are kept with the bodies that ran.
    if (!options().schedule.has_clock) free_unused_versions(classes);
  });
}

}  // namespace vm
