#include "service/attach/command_arguments.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <vector>

#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm {
namespace {

using ParameterForm = CommandParameter::Form;

struct CommandWord {
  std::string key() const { return text.substr(0, equals); }
  std::string value() const { return equals == std::string::npos ? "" : text.substr(equals + 1); }
  // Not a file's name, "-" or a negative number.
  bool looks_like_option() const {
    return !is_quoted && text.size() > 1 && text[0] == '-' && std::isalpha(static_cast<unsigned char>(text[1])) != 0;
  }

  std::string text;  // Without its quotes.
  size_t equals = std::string::npos;
  bool is_quoted = false;
};

bool is_command_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

// Takes one word from the front of `rest`. A quote counts only at the start of the word or of its value.
CommandWord take_command_word(std::string_view& rest) {
  CommandWord word;
  while (!rest.empty() && !is_command_space(rest[0])) {
    const bool is_at_start = word.text.empty() || word.equals == word.text.size() - 1;
    if (is_at_start && (rest[0] == '"' || rest[0] == '\'')) {
      const size_t end = rest.find(rest[0], 1);
      if (end == std::string_view::npos) throw CommandError(format("The quote in {} is not closed.", printable(rest)));
      word.is_quoted |= word.text.empty();
      word.text += rest.substr(1, end - 1);
      rest.remove_prefix(end + 1);
      continue;
    }
    if (rest[0] == '=' && word.equals == std::string::npos) word.equals = word.text.size();
    word.text += rest[0];
    rest.remove_prefix(1);
  }
  return word;
}

std::vector<CommandWord> command_words(std::string_view text) {
  std::vector<CommandWord> words;
  while (!text.empty()) {
    if (is_command_space(text[0])) {
      text.remove_prefix(1);
    } else {
      words.push_back(take_command_word(text));
    }
  }
  return words;
}

std::optional<int64_t> integer_in(std::string_view text) {
  int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

CommandArguments::CommandArguments(std::span<const CommandParameter> parameters, std::string_view text)
    : parameters_(parameters) {
  for (const CommandWord& word : command_words(text)) {
    const auto named = std::ranges::find_if(parameters, [&](const CommandParameter& each) {
      return word.key() == each.name && (each.form == ParameterForm::option || word.equals != std::string::npos);
    });
    const auto next = std::ranges::find_if(parameters, [&](const CommandParameter& each) {
      return each.form != ParameterForm::option && !has(each.name);
    });
    if (named != parameters.end()) {
      set(*named, word.value());
    } else if (next != parameters.end() && !word.looks_like_option()) {
      set(*next, word.text);
    } else {
      throw CommandError(format("Unknown argument '{}' in diagnostic command.", printable(word.text)));
    }
  }
  for (const CommandParameter& parameter : parameters) {
    if (parameter.form == ParameterForm::required && !has(parameter.name)) {
      throw CommandError(format("The argument '{}' is mandatory.", parameter.name));
    }
  }
}

void CommandArguments::set(const CommandParameter& parameter, std::string value) {
  const auto refuse = [&](const char* wanted) {
    return CommandError(format("The argument '{}' cannot be '{}'. Give {}.", parameter.name, printable(value), wanted));
  };
  if (has(parameter.name)) throw CommandError(format("The argument '{}' is given twice.", parameter.name));
  if (parameter.type == CommandParameter::Type::boolean) {
    std::ranges::transform(value, value.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (value.empty()) value = "true";
    if (value != "true" && value != "false") throw refuse("true or false");
  }
  if (parameter.type == CommandParameter::Type::integer && !integer_in(value)) throw refuse("a whole number");
  given_[parameter.name] = std::move(value);
}

std::string CommandArguments::text(std::string_view name) const {
  if (const auto given = given_.find(name); given != given_.end()) return given->second;
  const auto parameter = std::ranges::find(parameters_, name, &CommandParameter::name);
  return parameter != parameters_.end() && parameter->default_value != nullptr ? parameter->default_value : "";
}

int64_t CommandArguments::number(std::string_view name) const { return integer_in(text(name)).value_or(0); }

}  // namespace vm
