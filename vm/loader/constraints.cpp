#include "loader/constraints.hpp"

#include "base/format.hpp"
#include "loader/loader_tables.hpp"

namespace vm {
namespace {

// The first class in a field or method descriptor that can differ between loaders and satisfies `test`; else empty.
template <typename Test>
std::string_view find_unreserved_class(Symbol descriptor, Test test) {
  const std::string_view text = descriptor.view();
  for (size_t start = text.find('L'); start != std::string_view::npos;) {
    const size_t end = text.find(';', start);
    const std::string_view name = text.substr(start + 1, end - start - 1);
    if (!is_reserved_name(name) && test(name)) return name;
    start = text.find('L', end);
  }
  return {};
}

template <typename Occasion>
bool constrain(Klass* first, Klass* second, Symbol descriptor, Effort effort, Occasion occasion) {
  if (&first->loader() == &second->loader()) return true;
  Dictionary& one = LoaderTables::of(first->loader()).classes;
  Dictionary& other = LoaderTables::of(second->loader()).classes;
  const std::string_view disputed = find_unreserved_class(
      descriptor, [&](std::string_view name) { return !Dictionary::constrain(CountedSymbol(name), one, other); });
  if (disputed.empty()) return true;
  fail(effort, known::LinkageError, [&] {
    return format(
        "loader constraint violation: when {}, the class loader {} of {} and the class loader {} of {} have different "
        "Class objects for the type {} ({})",
        occasion(), loader_description(first->loader()), first->external_name(), loader_description(second->loader()),
        second->external_name(), with_dots(disputed), whereabouts(first, second));
  });
  return false;
}

}  // namespace

Klass* record_class(LoaderData& loader, Klass* klass) {
  if (Klass* recorded = LoaderTables::of(loader).classes.record(klass->name(), klass)) return recorded;
  throw_new(
      known::LinkageError,
      format("loader constraint violation: loader {} wants to load {} {}, but shares that name with a loader that "
             "has a different class for it ({})",
             loader_description(loader), klass->is_interface() ? "interface" : "class", klass->external_name(),
             whereabouts(klass)));
}

bool needs_constraints(Symbol descriptor) {
  return !find_unreserved_class(descriptor, [](std::string_view) { return true; }).empty();
}

bool constrain_access(Klass* from, const Field& field, Effort effort) {
  return constrain(from, field.holder, field.descriptor, effort,
                   [&] { return format("resolving field \"{}\"", field.name.view()); });
}

bool constrain_call(Klass* from, const Method& method, Effort effort) {
  return constrain(from, method.holder(), method.descriptor(), effort,
                   [&] { return format("resolving method '{}'", method.to_string()); });
}

void constrain_override(const Method& method, const Method& overridden) {
  constrain(method.holder(), overridden.holder(), method.descriptor(), Effort::full,
            [&] { return format("selecting overriding method '{}'", method.to_string()); });
}

}  // namespace vm
