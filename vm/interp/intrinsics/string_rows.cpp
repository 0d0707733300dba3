// The intrinsics of String and of the charsets.
#include "interp/intrinsics/rows.hpp"
#include "interp/intrinsics/string_coding.hpp"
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
    {"equals",                  "(?)Z",        {},                      cpp<string_equals>,           E::equality},
    {"compareTo",               "(Ljava/lang/String;)I", {},            cpp<compare_strings>},
    {"startsWith",              "(?I)Z",       {},                      cpp<starts_with>},
    {"regionMatches",           "(I?II)Z",     {},                      cpp<region_matches>},
    {"decodeASCII",             "([BI[CII)I",  {},                      cpp<decode_ascii>},
    {"decodeUTF8_UTF16",        "([BII[BIZ)I", {},                      cpp<utf8_to_utf16>},
    {"encodeUTF8_UTF16",        "([BZ)[B",     {},                      cpp<utf16_to_utf8>},
  of_class("java/lang/StringLatin1"),
    {"hashCode",                "([B)I",       {},                      cpp<string_hash_code<Latin1>>},
    {"compareTo",               "([B[BII)I",   {},                      cpp<compare_starts<Latin1, Latin1>>},
    {"compareToUTF16Values",    "([B[BII)I",   {},                      cpp<compare_starts<Latin1, Utf16>>},
    {"indexOfChar",             "([BIII)I",    {},                      cpp<index_of_char<Latin1>>},
    {"indexOf",                 "([BI[BII)I",  {},                      cpp<index_of<Latin1, Latin1>>},
    {"lastIndexOf",             "([BII)I",     {},                      cpp<last_index_of_char<Latin1>>},
    {"lastIndexOf",             "([BI[BII)I",  {},                      cpp<last_index_of<Latin1, Latin1>>},
    {"inflate",                 "([BI[CII)V",  {},                      cpp<inflate<char16_t>>},
    {"inflate",                 "([BI[BII)V",  {},                      cpp<inflate<uint8_t>>},
  of_class("java/lang/StringUTF16"),
    {"getChar",                 "([BI)C",      {},                      {},                           E::utf16_access},
    {"putChar",                 "([BII)V",     {},                      {},                           E::utf16_access},
    {"hashCode",                "([B)I",       {},                      cpp<string_hash_code<Utf16>>},
    {"compareValues",           "([B[BII)I",   {},                      cpp<compare_starts<Utf16, Utf16>>},
    {"contentEquals",           "([B[BI)Z",    {},                      cpp<latin1_equals_utf16>},
    {"indexOfChar",             "([BIII)I",    {},                      cpp<index_of_char<Utf16>>},
    {"indexOfUnsafe",           "([BI[BII)I",  {},                      cpp<index_of<Utf16, Utf16>>},
    {"indexOfLatin1Unsafe",     "([BI[BII)I",  {},                      cpp<index_of<Utf16, Latin1>>},
    {"lastIndexOf",             "([BII)I",     {},                      cpp<last_index_of_char<Utf16>>},
    {"lastIndexOf",             "([BI[BII)I",  {},                      cpp<last_index_of<Utf16, Utf16>>},
    {"lastIndexOfLatin1",       "([BI[BII)I",  {},                      cpp<last_index_of<Utf16, Latin1>>},
    {"compress",                "([CI[BII)I",  {},                      cpp<compress<char16_t>>},
    {"compress",                "([BI[BII)I",  {},                      cpp<compress<uint8_t>>},
    {"getChars",                "([BII[CI)V",  {},                      cpp<get_chars>},
    {"putChars",                "([BI[CII)V",  {},                      cpp<put_chars>},
    {"toBytes",                 "([CII)[B",    {},                      cpp<chars_to_utf16>},
  of_class("java/lang/StringCoding"),
    {"hasNegatives",            "([BII)Z",     {},                      cpp<has_negatives>},
    {"countPositives",          "([BII)I",     {},                      cpp<count_at_least<0>>},
    {"countNonZeroAsciiLatin1", "([BII)I",     {},                      cpp<count_at_least<1>>},
    {"implEncodeAsciiArray",    "([CI[BII)I",  {},                      cpp<encode<0x7f, char16_t>>},
    {"implEncodeISOArray",      "([BI[BII)I",  {},                      cpp<encode<0xff, uint8_t>>},
  of_class("sun/nio/cs/ISO_8859_1$Encoder"),
    {"implEncodeISOArray",      "([CI[BII)I",  {},                      cpp<encode<0xff, char16_t>>},
};
// clang-format on

}  // namespace

Rows string_rows() { return string_table; }

}  // namespace vm::intrinsic_body
