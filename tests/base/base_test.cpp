#include <algorithm>
#include <catch2/catch.hpp>
#include <cstring>

#include "base/memory/low_memory.hpp"
#include "base/symbol.hpp"
#include "base/text/modified_utf8.hpp"
#include "base/text/printable.hpp"

namespace vm {
namespace {

TEST_CASE("equal texts are one symbol, however many there are") {
  const Symbol first = Symbol::of("name0");
  for (int i = 1; i < 50'000; i++) Symbol::of("name" + std::to_string(i));
  CHECK(Symbol::of("name0").c_str() == first.c_str());
  CHECK("name0"_symbol.c_str() == first.c_str());
  CHECK(Symbol::of("name49999").view() == "name49999");
}

TEST_CASE("modified UTF-8 writes zero in two bytes and each surrogate in three") {
  const std::u16string text(u"a\0\u00e9\U0001F600", 5);
  const std::string bytes = "a\xC0\x80\xC3\xA9\xED\xA0\xBD\xED\xB8\x80";
  CHECK(encode_modified_utf8(text) == bytes);
  CHECK(decode_modified_utf8(bytes) == text);
  CHECK(decode_modified_utf8("\xF0\x9F\x98\x80") == u"\U0001F600");
  CHECK(decode_modified_utf8("a\xE2") == u"a\uFFFD");
}

TEST_CASE("low memory lies below 4 GB, and is zeroed again when it is reused") {
  const size_t size = GENERATE(1, 24, 512, 513, 70'000);
  auto* block = static_cast<uint8_t*>(allocate_low(size));
  CHECK(from_low<uint8_t>(low_address(block)) == block);
  std::memset(block, 0xFF, size);
  free_low(block, size);
  auto* again = static_cast<uint8_t*>(allocate_low(size));
  CHECK(again == block);
  CHECK(static_cast<size_t>(std::count(again, again + size, 0)) == size);
}

TEST_CASE("discarding memory zeroes exactly the range") {
  const Mapping mapping(4 * page_size());
  std::memset(mapping.begin(), 1, mapping.size());
  discard_memory(mapping.begin() + 10, mapping.end() - 20);
  CHECK(std::count(mapping.begin(), mapping.end(), 1) == 30);
}

TEST_CASE("control characters are shown, and accents kept") {
  CHECK(printable("caf\xC3\xA9\x1B[2J\n\xC2\x9B") == "caf\xC3\xA9\\x1b[2J\\x0a\\u009b");
}

}  // namespace
}  // namespace vm
