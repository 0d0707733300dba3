#include "bytecode/method_descriptor.hpp"

namespace vm {

std::vector<std::string_view> MethodDescriptor::parameters() const {
  std::vector<std::string_view> all;
  for_each_parameter([&](std::string_view parameter) { all.push_back(parameter); });
  return all;
}

// A class name may hold a parenthesis, so the result is found by walking.
std::string_view MethodDescriptor::result() const {
  return for_each_parameter([](std::string_view) {});
}

uint32_t MethodDescriptor::parameter_slots() const {
  uint32_t slots = 0;
  for_each_parameter([&](std::string_view parameter) { slots += parameter[0] == 'J' || parameter[0] == 'D' ? 2 : 1; });
  return slots;
}

}  // namespace vm
