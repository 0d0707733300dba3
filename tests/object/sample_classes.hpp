#pragma once

#include <string>
#include <vector>

#include "base/settings/settings.hpp"
#include "classfile/class_builder.hpp"
#include "object/klass.hpp"
#include "object/metadata.hpp"

namespace vm::test {

// The parts up to the object layer, with a few boot classes and no JDK. A process can have only one.
class SampleClasses {
 public:
  SampleClasses();

  // The class's name and supertypes are those of the arguments. No check is made.
  Klass* define(const std::string& name, Klass* super, ClassBuilder builder = {}, std::vector<Klass*> interfaces = {},
                LoaderData& loader = LoaderData::boot());
  Klass* define_interface(const std::string& name, std::vector<Klass*> interfaces = {});
  Klass* array_of(Klass* component);

  Settings settings;  // With a heap of 16 MB.
  Metadata metadata;
  Klass* object = nullptr;
  Klass* node;  // class Node { Node left, right; int value; static void run(Node); }
};

uint32_t offset_of(Klass* klass, const char* field);

}  // namespace vm::test
