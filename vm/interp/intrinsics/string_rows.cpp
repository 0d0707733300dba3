// The intrinsics of String and of the charsets.
#include "interp/intrinsics/rows.hpp"
#include "interp/intrinsics/strings.hpp"

namespace vm::intrinsic_body {
namespace {

// clang-format off
constexpr Intrinsic string_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/lang/String"),
    {"length",                  "()I",         {"string_length", "value", "coder"}},
    {"charAt",                  "(I)C",        {"string_char_at", "value", "coder"}},
    {"hashCode",                "()I",         {"string_hash_code", "hash"}},
    {"equals",                  "(?)Z",        {},                      cpp<string_equals>},
  of_class("java/lang/StringLatin1"),
    {"hashCode",                "([B)I",       {},                      cpp<latin1_hash_code>},
    {"compareTo",               "([B[BII)I",   {},                      cpp<compare>},
    {"indexOfChar",             "([BIII)I",    {},                      cpp<index_of_char>},
    {"indexOf",                 "([BI[BII)I",  {},                      cpp<index_of>},
    {"inflate",                 "([BI[CII)V",  {},                      cpp<inflate>},
    {"inflate",                 "([BI[BII)V",  {},                      cpp<inflate_to_bytes>},
  of_class("java/lang/StringUTF16"),
    {"hashCode",                "([B)I",       {},                      cpp<utf16_hash_code>},
    {"compress",                "([CI[BII)I",  {},                      cpp<compress>},
    {"compress",                "([BI[BII)I",  {},                      cpp<compress_bytes>},
  of_class("java/lang/StringCoding"),
    {"hasNegatives",            "([BII)Z",     {},                      cpp<has_negatives>},
    {"countPositives",          "([BII)I",     {},                      cpp<count_at_least<0>>},
    {"countNonZeroAsciiLatin1", "([BII)I",     {},                      cpp<count_at_least<1>>},
    {"implEncodeAsciiArray",    "([CI[BII)I",  {},                      cpp<encode<0x7f>>},
  of_class("sun/nio/cs/ISO_8859_1$Encoder"),
    {"implEncodeISOArray",      "([CI[BII)I",  {},                      cpp<encode<0xff>>},
};
// clang-format on

}  // namespace

Rows string_rows() { return string_table; }

}  // namespace vm::intrinsic_body
