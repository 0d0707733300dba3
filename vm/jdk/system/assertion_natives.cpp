// What -ea, -da, -esa and -dsa mean for a class.
#include <optional>

#include "base/settings/options.hpp"
#include "jdk/entry.hpp"
#include "jdk/objects/array_building.hpp"
#include "object/known_library.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

std::optional<bool> last_rule_for(std::string_view name, bool is_package) {
  std::optional<bool> enabled;
  for (const AssertionRule& rule : options().assertions) {
    if (rule.is_package == is_package && rule.name == name) enabled = rule.enabled;
  }
  return enabled;
}

bool default_for_user_classes() { return last_rule_for("", false).value_or(false); }

// The class's own rule wins, then that of the nearest enclosing package.
bool wants_assertions(Klass* klass) {
  if (!klass->has_file()) return false;
  if (!options().assertions.empty()) {
    if (const auto own = last_rule_for(with_dots(klass->name().view()), false)) return *own;
    std::string_view package = package_of(klass->name().view());
    do {
      if (const auto inherited = last_rule_for(with_dots(package), true)) return *inherited;
      package = package_of(package);
    } while (!package.empty());
  }
  return klass->loader().is_boot() ? options().system_assertions : default_for_user_classes();
}

void list_rules(Handle directives, bool of_packages, uint32_t names_offset, uint32_t enabled_offset) {
  std::vector<std::string> names;
  std::vector<bool> enabled;
  for (const AssertionRule& rule : options().assertions) {
    if (rule.is_package != of_packages || (!rule.is_package && rule.name.empty())) continue;
    names.push_back(rule.name);
    enabled.push_back(rule.enabled);
  }
  directives.set_ref(names_offset, new_string_array(names));
  const Handle flags = new_array_of(BasicType::boolean, static_cast<int32_t>(enabled.size()));
  std::copy(enabled.begin(), enabled.end(), flags->elements<bool>());
  directives.set_ref(enabled_offset, flags);
}

Handle new_directives() {
  initialize_class(known::AssertionDirectives);
  const Handle directives = new_instance(known::AssertionDirectives);
  list_rules(directives, false, known::directive_classes, known::directive_class_enabled);
  list_rules(directives, true, known::directive_packages, known::directive_package_enabled);
  directives.set<bool>(known::directive_default, default_for_user_classes());
  return directives;
}

}  // namespace

extern "C" {

JNIEXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv*, jclass, jclass asked) {
  return in_vm([&] { return wants_assertions(klass_of(asked)); });
}

JNIEXPORT jobject JVM_AssertionStatusDirectives(JNIEnv*, jclass) { return in_vm(new_directives); }

}  // extern "C"
}  // namespace vm
