#include "jdk/management/flag_text.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"

namespace vm {
namespace {

const char* origin_label(const ManagedFlag& flag) {
  if (flag.changer) return flag.changer == Requester::bean ? "{management}" : "{attach}";
  switch (flag.origin) {
    case FlagOrigin::command_line: return "{command line}";
    case FlagOrigin::environment: return "{environment}";
    case FlagOrigin::flags_file: return "{config file}";
    case FlagOrigin::by_default: break;
  }
  return flag.is_ergonomic ? "{ergonomic}" : "{default}";
}

}  // namespace

std::string flag_as_words(const ManagedFlag& flag) {
  if (const bool* is_on = std::get_if<bool>(&flag.value)) return format("-XX:{}{}", *is_on ? '+' : '-', flag.name);
  std::string text;
  for (const std::string& item : split_at(flag.text, '\n')) {
    text += format("{}-XX:{}={}", text.empty() ? "" : " ", flag.name, printable(item));
  }
  return text;
}

std::string flags_as_command_line(std::span<const ManagedFlag> flags) {
  std::string text;
  for (const ManagedFlag& flag : flags) {
    if (flag.origin != FlagOrigin::by_default || flag.is_ergonomic || flag.changer) text += flag_as_words(flag) + ' ';
  }
  return text + '\n';
}

std::string flags_as_table(std::span<const ManagedFlag> flags) {
  std::string text = "[Global flags]\n";
  for (const ManagedFlag& flag : flags) {
    text += format("{:>9} {:<40} = {:<30} {:>20} {}\n", flag.type_label, flag.name, printable(flag.text),
                   flag.class_label, origin_label(flag));
  }
  return text;
}

}  // namespace vm
