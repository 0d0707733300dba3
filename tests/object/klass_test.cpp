#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <set>

#include "base/format.hpp"
#include "object/sample_classes.hpp"

namespace vm::test {
namespace {

SampleClasses& classes() {
  static auto* const made = new SampleClasses();
  return *made;
}

TEST_CASE("a young collection visits only the loaders that have new roots, oldest first") {
  classes();
  const auto visit_all = [](const LoaderData* stays_young) {
    std::vector<LoaderData*> visited;
    LoaderData::for_each_with_young_roots([&](LoaderData& data) {
      visited.push_back(&data);
      data.may_have_young_roots = &data == stays_young;
    });
    return visited;
  };
  LoaderData& older = LoaderData::create_for_hidden_class(LoaderData::boot());
  LoaderData& newer = LoaderData::create_for_hidden_class(LoaderData::boot());
  visit_all(nullptr);
  for (LoaderData* data : {&newer, &older, &newer}) data->add_root({});
  CHECK(visit_all(&newer) == std::vector{&older, &newer});
  CHECK(visit_all(nullptr) == std::vector{&newer});
  CHECK(visit_all(nullptr).empty());
}

TEST_CASE("a small field fills the gap before a long one") {
  ClassBuilder base;
  base.fields = {{"count", "I"}};
  ClassBuilder derived;
  derived.fields = {{"time", "J"}, {"flag", "Z"}};
  Klass* klass = classes().define("Derived", classes().define("Base", classes().object, base), derived);
  CHECK(offset_of(klass, "flag") == 12);
  CHECK(offset_of(klass, "time") == 16);
  CHECK(klass->instance_size == 24);
}

TEST_CASE("fields are aligned and never overlap, and the collector is told of exactly the references") {
  const auto seed = GENERATE(range(0U, 20U));
  std::mt19937 random(seed);
  const std::vector<std::string> descriptors = {"Z", "B", "C", "S", "I", "F", "J", "D", "LNode;", "[I"};
  std::set<uint32_t> bytes;
  std::set<uint32_t> references;
  Klass* klass = classes().object;
  for (int depth = 0; depth < 4; depth++) {
    ClassBuilder builder;
    for (uint32_t i = random() % 7; i > 0; i--)
      builder.fields.push_back({format("f{}", i), descriptors[random() % 10]});
    klass = classes().define("Layout", klass, builder);
    for (const Field& field : klass->fields()) {
      CHECK(field.offset % size_of(field.type) == 0);
      for (uint32_t i = 0; i < size_of(field.type); i++) CHECK(bytes.insert(field.offset + i).second);
      if (field.type == BasicType::reference) references.insert(field.offset);
    }
    if (!bytes.empty()) CHECK((*bytes.begin() >= Object::header_size && *bytes.rbegin() < klass->instance_size));
    CHECK(std::ranges::equal(klass->reference_offsets(), references));
  }
}

TEST_CASE("the subtype test agrees with a walk of the hierarchy, however deep it is and however many interfaces") {
  const auto seed = GENERATE(range(0U, 5U));
  std::mt19937 random(seed);
  Klass* const object = classes().object;
  classes().array_of(object);
  std::map<Klass*, std::set<Klass*>> supertypes{{object, {object}}};
  std::vector<Klass*> interfaces;
  std::vector<Klass*> chain{object};
  for (int i = 0; i < 80; i++) {
    std::vector<Klass*> direct;
    if (!interfaces.empty()) direct.push_back(interfaces[random() % interfaces.size()]);
    const bool is_interface = random() % 2 == 0;
    Klass* super = is_interface ? object : chain[chain.size() - 1 - random() % std::min<size_t>(chain.size(), 2)];
    Klass* made = is_interface ? classes().define_interface("I", direct) : classes().define("C", super, {}, direct);
    (is_interface ? interfaces : chain).push_back(made);
    supertypes[made] = supertypes[super];
    supertypes[made].insert(made);
    for (Klass* each : direct) supertypes[made].insert(supertypes[each].begin(), supertypes[each].end());
  }
  size_t wrong = 0;
  for (const auto& [sub, above] : supertypes) {
    for (const auto& [super, unused] : supertypes) {
      wrong += sub->is_subtype_of(super) != above.contains(super);
      wrong += classes().array_of(sub)->is_subtype_of(classes().array_of(super)) != above.contains(super);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("an override takes its superclass's place in the vtable, and a new method gets the next") {
  const MethodSpec speak{.name = "speak", .flags = AccessFlags::public_};
  ClassBuilder builder;
  builder.methods = {speak};
  Klass* animal = classes().define("Animal", classes().object, builder);
  builder = {};
  builder.methods = {{.name = "fetch", .flags = AccessFlags::public_}, speak};
  Klass* dog = classes().define("Dog", animal, builder);
  CHECK(dog->vtable_entry(animal->methods()[0].vtable_offset()) == &dog->methods()[1]);
  CHECK(dog->methods()[0].vtable_offset() == animal->vtable_end());
}

}  // namespace
}  // namespace vm::test
