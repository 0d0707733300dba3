#include "classfile/descriptor.hpp"

#include <algorithm>

namespace vm {
namespace {

constexpr size_t max_dimensions = 255;

bool is_punctuation(char letter) { return letter == '.' || letter == ';' || letter == '[' || letter == '/'; }

// Unqualified names with a slash between each two.
bool is_binary_name(std::string_view name) {
  char previous = '/';
  for (const char letter : name) {
    if (is_punctuation(letter) && (letter != '/' || previous == '/')) return false;
    previous = letter;
  }
  return previous != '/';
}

// The length of the field descriptor that `text` starts with, or 0.
size_t field_descriptor_length(std::string_view text) {
  const size_t element = text.find_first_not_of('[');
  if (element > max_dimensions) return 0;
  if (text[element] != 'L') return basic_type_of(text[element]) < BasicType::reference ? element + 1 : 0;
  const size_t end = text.find(';', element);
  return end != std::string_view::npos && is_binary_name(text.substr(element + 1, end - element - 1)) ? end + 1 : 0;
}

std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::replace(result.begin(), result.end(), from, to);
  return result;
}

}  // namespace

std::string_view class_name_of_descriptor(std::string_view descriptor) {
  return descriptor[0] == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

std::string source_name_of_descriptor(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string name =
      element[0] == 'L' ? with_dots(class_name_of_descriptor(element)) : java_name(basic_type_of(element[0]));
  for (size_t i = 0; i < dimensions; i++) name += "[]";
  return name;
}

std::string source_name_of_class(std::string_view name) {
  return name.starts_with('[') ? source_name_of_descriptor(name) : with_dots(name);
}

std::string_view package_of(std::string_view class_name) {
  const size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string with_dots(std::string_view name) { return replaced(name, '/', '.'); }

std::string with_slashes(std::string_view name) { return replaced(name, '.', '/'); }

bool is_legal_class_name(std::string_view name) {
  return name.starts_with('[') ? is_legal_field_descriptor(name) : is_binary_name(name);
}

bool is_legal_field_name(std::string_view name) {
  return !name.empty() && std::none_of(name.begin(), name.end(), is_punctuation);
}

bool is_legal_method_name(std::string_view name) {
  if (name.starts_with('<')) return name == "<init>" || name == "<clinit>";
  return !name.empty() && std::none_of(name.begin(), name.end(), [](char letter) {
    return is_punctuation(letter) || letter == '<' || letter == '>';
  });
}

bool is_legal_field_descriptor(std::string_view descriptor) {
  return !descriptor.empty() && field_descriptor_length(descriptor) == descriptor.size();
}

bool is_legal_method_descriptor(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return false;
  descriptor.remove_prefix(1);
  while (const size_t length = field_descriptor_length(descriptor)) descriptor.remove_prefix(length);
  return descriptor == ")V" || (descriptor.starts_with(')') && is_legal_field_descriptor(descriptor.substr(1)));
}

}  // namespace vm
