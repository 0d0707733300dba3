#include "loader/bootstrap.hpp"

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "loader/boot_sources.hpp"
#include "loader/linking.hpp"
#include "loader/loading.hpp"
#include "loader/mirrors.hpp"
#include "object/known.hpp"
#include "runtime/objects.hpp"

namespace vm {

Klass* load_known_class(Symbol name) {
  Klass* klass = find_boot_class(name);
  if (klass == nullptr) fatal(format("the JDK at {} has no class {}", options().jdk, name.view()));
  link_class(klass);
  return klass;
}

void load_first_classes() {
  set_verbose_class(options().verbose_class);
  open_boot_sources();
  known::Object.get();
  create_first_mirrors(known::Class);
  known::String.get();
  // Before any other array of references, whose subtype checks then find it in one word.
  array_class_of(known::Object);
  array_class_of(primitive_class(BasicType::byte));
}

}  // namespace vm
