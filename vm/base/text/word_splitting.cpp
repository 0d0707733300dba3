#include "base/text/word_splitting.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <codecvt>
#include <locale>
#include <optional>
#include <utility>

#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"

namespace vm {
namespace {

constexpr std::string_view white_space = " \t\n\r\f";

bool is_quote(char c) { return c == '"' || c == '\''; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_space(char c) { return white_space.find(c) != std::string_view::npos; }

class WordList {
 public:
  // Starts a word if none is open, since "" is a word.
  std::string& open_word() { return word_ ? *word_ : word_.emplace(); }

  bool is_in_word() const { return word_.has_value(); }

  void end_word() {
    if (word_) words_.push_back(*std::exchange(word_, std::nullopt));
  }

  std::vector<std::string> finish() {
    end_word();
    return std::move(words_);
  }

 private:
  std::vector<std::string> words_;
  std::optional<std::string> word_;
};

char unescaped(char c) {
  switch (c) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'f': return '\f';
    default: return c;
  }
}

// Reads from the opening quote at `at`, and returns the position after the quoted text.
size_t read_quoted(std::string_view text, size_t at, std::string& word) {
  const char quote = text[at++];
  while (at < text.size() && !is_line_end(text[at])) {
    const char c = text[at++];
    if (c == quote) break;
    if (c != '\\' || at == text.size()) {
      word += c;
    } else if (is_line_end(text[at])) {
      at = std::min(text.find_first_not_of(white_space, at), text.size());
    } else {
      word += unescaped(text[at++]);
    }
  }
  return at;
}

// Nothing if a quote is never closed.
std::optional<std::vector<std::string>> split_at_spaces(std::string_view text, bool has_comments) {
  WordList words;
  for (size_t at = 0; at < text.size(); at++) {
    if (is_space(text[at])) {
      words.end_word();
    } else if (has_comments && text[at] == '#' && !words.is_in_word()) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (!is_quote(text[at])) {
      words.open_word() += text[at];
    } else if (const size_t close = text.find(text[at], at + 1); close != std::string_view::npos) {
      words.open_word() += text.substr(at + 1, close - at - 1);
      at = close;
    } else {
      return std::nullopt;
    }
  }
  return words.finish();
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool is_little_endian = bytes.starts_with("\xFF\xFE");
  if (!is_little_endian && !bytes.starts_with("\xFE\xFF")) return std::string(bytes);
  std::u16string units;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto low = static_cast<unsigned char>(bytes[is_little_endian ? i : i + 1]);
    const auto high = static_cast<unsigned char>(bytes[is_little_endian ? i + 1 : i]);
    units += static_cast<char16_t>(high << 8 | low);
  }
  return std::wstring_convert<std::codecvt_utf8_utf16<char16_t>, char16_t>(std::string(bytes)).to_bytes(units);
}

std::vector<std::string> split_variable(std::string_view name, std::string_view text) {
  if (auto words = split_at_spaces(text, false)) return std::move(*words);
  throw OptionError(format("{} has a quote that is never closed.\n    Close it, or unset the variable.", name));
}

std::vector<std::string> split_options_file(std::string_view path, std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  if (text.find('\0') != std::string::npos) {
    throw OptionError(format("{} is not a text file.\n    Check the path, or save it as UTF-8.", printable(path)));
  }
  if (auto words = split_at_spaces(text, true)) return std::move(*words);
  throw OptionError(format("{} has a quote that is never closed.\n    Close it.", printable(path)));
}

std::vector<std::string> split_argument_file(std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  WordList words;
  for (size_t at = 0; at < text.size();) {
    if (is_space(text[at])) {
      words.end_word();
      at++;
    } else if (text[at] == '#') {
      at = text.find_first_of("\r\n", at);
    } else if (is_quote(text[at])) {
      at = read_quoted(text, at, words.open_word());
    } else {
      words.open_word() += text[at++];
    }
  }
  return words.finish();
}

std::vector<std::string> split_at(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::algorithm::split(parts, text, [=](char c) { return c == separator; });
}

}  // namespace vm
