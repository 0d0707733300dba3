#include "object/sample_classes.hpp"

namespace vm::test {
namespace {

Options with_small_heap() {
  Options options;
  options.release = supported_releases.front();
  options.max_heap = 16 * megabyte;
  return options;
}

}  // namespace

SampleClasses::SampleClasses() : settings(with_small_heap()) {
  object = define("java/lang/Object", nullptr);
  ClassBuilder members;
  members.fields = {{"left", "LNode;"}, {"right", "LNode;"}, {"value", "I"}};
  members.methods = {{.name = "run", .descriptor = "(LNode;)V"}};
  node = define("Node", object, members);
}

Klass* SampleClasses::define(const std::string& name, Klass* super, ClassBuilder builder,
                             std::vector<Klass*> interfaces, LoaderData& loader) {
  builder.name = name;
  builder.super_name = super != nullptr ? super->name().view() : "";
  return Klass::create_class(loader, {builder.parse(), CountedSymbol(name), super, std::move(interfaces)});
}

Klass* SampleClasses::define_interface(const std::string& name, std::vector<Klass*> interfaces) {
  ClassBuilder builder;
  builder.flags |= AccessFlags::interface | AccessFlags::abstract;
  return define(name, object, builder, std::move(interfaces));
}

Klass* SampleClasses::array_of(Klass* component) {
  if (component->array_class == nullptr) component->array_class = Klass::create_array(component, object, {});
  return component->array_class;
}

uint32_t offset_of(Klass* klass, const char* field) { return klass->find_field(Symbol::of(field))->offset; }

}  // namespace vm::test
