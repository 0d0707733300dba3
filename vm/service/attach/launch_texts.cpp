#include "service/attach/launch_texts.hpp"

#include "base/settings/options.hpp"

namespace vm {

std::string given_property(std::string_view name) {
  std::string last;
  for (const auto& [each, value] : options().properties) {
    if (each == name) last = value;
  }
  return last;
}

std::string vm_arguments_text() {
  std::string text;
  for (const std::string& word : options().arguments) text += (text.empty() ? "" : " ") + word;
  return text;
}

}  // namespace vm
