// Calls to and from C, held against what the compiler does.
#include <bit>
#include <catch2/catch.hpp>

#include "arch/foreign_code.hpp"
#include "arch/native_call.hpp"
#include "with_code_cache.hpp"

namespace vm::test {
namespace {

// Ten of each kind, which is more than there are registers.
constexpr int pairs = 10;
using Pairs = double (*)(int64_t, double, int64_t, double, int64_t, double, int64_t, double, int64_t, double, int64_t,
                         double, int64_t, double, int64_t, double, int64_t, double, int64_t, double);

std::vector<double> received;

template <typename... Arguments>
double receive(Arguments... arguments) {
  received = {static_cast<double>(arguments)...};
  return 0.125;
}

void* receiver() { return reinterpret_cast<void*>(Pairs{receive}); }

// 1, 1.5, 2, 2.5 and so on.
std::vector<double> sent() {
  std::vector<double> values;
  for (int i = 2; i < 2 + 2 * pairs; i++) values.push_back(i / 2.0);
  return values;
}

std::vector<uint64_t> sent_words() {
  std::vector<uint64_t> words;
  for (const double value : sent()) {
    words.push_back(words.size() % 2 == 0 ? static_cast<uint64_t>(value) : std::bit_cast<uint64_t>(value));
  }
  return words;
}

// Where the class library would put them.
std::vector<ForeignMove> moves_of_pairs() {
#ifdef __x86_64__
  const std::vector<int32_t> integers = {7, 6, 2, 1, 8, 9};
#else
  const std::vector<int32_t> integers = {0, 1, 2, 3, 4, 5, 6, 7};
#endif
  std::vector<ForeignMove> moves;
  int32_t stack = -foreign_word;
  for (uint32_t word = 0; word < 2 * pairs; word++) {
    const uint32_t nth = word / 2;
    if (word % 2 == 0 && nth < integers.size()) {
      moves.push_back({word, {storage_types.integer, integers[nth]}});
    } else if (word % 2 == 1 && nth < 8) {
      moves.push_back({word, {storage_types.vector, static_cast<int32_t>(nth)}});
    } else {
      moves.push_back({word, {storage_types.stack, stack += foreign_word}});
    }
  }
  return moves;
}

TEST_CASE("a native gets arguments from both register files and the stack") {
  std::vector<NativeArgument> arguments;
  for (const uint64_t word : sent_words()) arguments.push_back({word, arguments.size() % 2 == 1});
  received.clear();
  CHECK(std::bit_cast<double>(call_native(receiver(), arguments, true)) == 0.125);
  CHECK(received == sent());
}

TEST_CASE_METHOD(WithCodeCache, "a downcall gets arguments from both register files and the stack") {
  ForeignRegisters results{};
  received.clear();
  generate_downcall_stub(moves_of_pairs())(receiver(), sent_words().data(), &results);
  CHECK(std::bit_cast<double>(results[{storage_types.vector, 0}]) == 0.125);
  CHECK(received == sent());
}

TEST_CASE_METHOD(WithCodeCache, "an upcall's handler gets its cell and every argument, and gives the result") {
  std::array<std::vector<uint64_t>, 240> seen;
  std::vector<void*> cells;
  for (auto& words : seen) cells.push_back(&words);
  const std::vector<void*> stubs = generate_upcall_stubs(cells, [](void* cell, ForeignRegisters* registers) {
    for (const ForeignMove& move : moves_of_pairs()) {
      static_cast<std::vector<uint64_t>*>(cell)->push_back((*registers)[move.to]);
    }
    (*registers)[{storage_types.vector, 0}] = std::bit_cast<uint64_t>(0.25);
  });
  const auto last = reinterpret_cast<Pairs>(stubs.back());
  CHECK(last(1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 7.5, 8, 8.5, 9, 9.5, 10, 10.5) == 0.25);
  CHECK(seen.back() == sent_words());
  CHECK(seen.front().empty());
}

#ifdef __aarch64__
TEST_CASE_METHOD(WithCodeCache, "a structure comes back in four vector registers, or where x8 points") {
  using Four = std::array<double, 4>;
  using Large = std::array<int64_t, 3>;
  const ForeignStorage x8{storage_types.integer, 8};
  ForeignRegisters results{};

  generate_downcall_stub({})(reinterpret_cast<void*>(+[] { return Four{1, 2, 3, 4}; }), nullptr, &results);
  CHECK(std::bit_cast<double>(results[{storage_types.vector, 3}]) == 4);

  Large large{};
  const auto place = reinterpret_cast<uint64_t>(&large);
  generate_downcall_stub(std::array{ForeignMove{0, x8}})(reinterpret_cast<void*>(+[] {
                                                           return Large{5, 6, 7};
                                                         }),
                                                         &place, &results);
  CHECK(large == Large{5, 6, 7});

  const std::array<void*, 2> cells{nullptr, &large};
  const std::vector<void*> stubs = generate_upcall_stubs(cells, [](void* source, ForeignRegisters* registers) {
    if (source != nullptr) *std::bit_cast<Large*>(registers->integers[8]) = *static_cast<Large*>(source);
    for (int i = 0; i < 4; i++) registers->vectors[i] = std::bit_cast<uint64_t>(i + 0.5);
  });
  CHECK(reinterpret_cast<Four (*)()>(stubs[0])() == Four{0.5, 1.5, 2.5, 3.5});
  CHECK(reinterpret_cast<Large (*)()>(stubs[1])() == large);
}
#endif

}  // namespace
}  // namespace vm::test
