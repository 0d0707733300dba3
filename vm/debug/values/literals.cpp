#include "debug/values/literals.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "base/text/printable.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger {
namespace {

[[noreturn]] void reject_literal(std::string_view written, std::string_view complaint) {
  throw BadCommand(format("{} {}.", printable(written), complaint));
}

size_t number_literal_length(std::string_view text) {
  const std::string_view exponents = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
  size_t length = 1;
  for (; length < text.size(); length++) {
    const auto letter = static_cast<unsigned char>(text[length]);
    const bool is_sign = (letter == '+' || letter == '-') && exponents.find(text[length - 1]) != std::string_view::npos;
    if (std::isalnum(letter) == 0 && letter != '_' && letter != '.' && !is_sign) break;
  }
  return length;
}

template <typename Float>
Slot floating_literal_bits(std::string_view written, std::string_view digits, int base) {
  Float value = 0;
  const auto style = base == 16 ? std::chars_format::hex : std::chars_format::general;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, style);
  if (error == std::errc::result_out_of_range) reject_literal(written, "is out of the range of its type");
  if (error != std::errc() || stop != digits.data() + digits.size()) reject_literal(written, "is not a number");
  return to_slot(value);
}

TypedValue floating_literal(std::string_view written, std::string_view digits, int base) {
  const bool is_float = digits.ends_with('f');
  if (is_float || digits.ends_with('d')) digits.remove_suffix(1);
  if (is_float) return {BasicType::float_, floating_literal_bits<float>(written, digits, base)};
  return {BasicType::double_, floating_literal_bits<double>(written, digits, base)};
}

TypedValue integer_literal(std::string_view written, std::string_view digits, int base, bool follows_minus) {
  const bool is_long = digits.ends_with('l');
  if (is_long) digits.remove_suffix(1);
  if (base == 10 && digits.size() > 1 && digits.starts_with('0')) base = 8;
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error == std::errc::invalid_argument || stop != digits.data() + digits.size())
    reject_literal(written, "is not a number");
  // Only a decimal literal must leave the sign bit alone.
  const uint64_t all_bits = is_long ? UINT64_MAX : UINT32_MAX;
  const uint64_t most = base == 10 ? all_bits / 2 + (follows_minus ? 1 : 0) : all_bits;
  if (error != std::errc() || value > most)
    reject_literal(written, is_long ? "is too large for a long" : "is too large for an int. A long ends in L");
  return {is_long ? BasicType::long_ : BasicType::int_, value};
}

// From after the backslash.
char16_t take_escape(std::string_view& rest) {
  constexpr std::string_view letters = "btnfrs\"'\\";
  constexpr std::string_view meanings = "\b\t\n\f\r \"'\\";
  if (const size_t found = letters.find(rest[0]); found != std::string_view::npos) {
    rest.remove_prefix(1);
    return meanings[found];
  }
  const bool is_unicode = rest[0] == 'u';
  const std::string_view digits = is_unicode ? rest.substr(1, 4) : rest.substr(0, rest[0] <= '3' ? 3 : 2);
  uint16_t unit = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), unit, is_unicode ? 16 : 8);
  if (error != std::errc() || (is_unicode && stop != digits.data() + 4))
    throw BadCommand("a backslash must begin one of Java's escapes, such as \\n or \\u00e9.");
  rest.remove_prefix(stop - rest.data());
  return unit;
}

}  // namespace

TypedValue take_number_literal(std::string_view& rest, bool follows_minus) {
  const std::string_view written = rest.substr(0, number_literal_length(rest));
  rest.remove_prefix(written.size());
  std::string digits;
  for (const unsigned char letter : written) {
    if (letter != '_') digits += static_cast<char>(std::tolower(letter));
  }
  const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : 10;
  if (base != 10) digits.erase(0, 2);
  const bool is_real = base != 2 && digits.find_first_of(base == 16 ? "p" : ".efd") != std::string::npos;
  return is_real ? floating_literal(written, digits, base) : integer_literal(written, digits, base, follows_minus);
}

std::u16string take_quoted_literal(std::string_view& rest) {
  const std::string_view written = rest;
  const char stops[] = {rest[0], '\\', '\0'};
  rest.remove_prefix(1);
  for (std::u16string text;; text += take_escape(rest)) {
    const size_t stop = rest.find_first_of(stops);
    const bool is_closed = stop != std::string_view::npos && rest[stop] != '\\';
    if (stop == std::string_view::npos || (!is_closed && stop + 1 == rest.size()))
      reject_literal(written, "lacks its closing quote");
    text += decode_modified_utf8(rest.substr(0, stop));
    rest.remove_prefix(stop + 1);
    if (is_closed) return text;
  }
}

std::string string_literal_of(std::u16string_view text) {
  std::string literal = "\"";
  for (const char letter : escaped(encode_modified_utf8(text))) {
    if (letter == '"') literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

}  // namespace vm::debugger
