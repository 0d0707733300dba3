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

using NativeKind = NativeParameter::Kind;

template <typename Result, typename... Arguments>
Result receive_after_pointers(const int* first, const int* second, Arguments... arguments) {
  received = {static_cast<double>(*first), static_cast<double>(*second), static_cast<double>(arguments)...};
  return 7;
}

// Parameter i is a double if its bit of `floating` is set, and the pattern repeats after 64.
template <typename Result, uint64_t floating, size_t... i>
void check_native_call(std::index_sequence<i...> /*parameters*/) {
  const auto is_floating = [](size_t index) { return (floating >> index % 64 & 1) != 0; };
  const std::array<int, 2> pointed{-1, -2};
  std::vector<uint64_t> words;
  std::vector<NativeParameter> parameters;
  for (size_t index = 0; index < sizeof...(i); index++) {
    words.push_back(is_floating(index) ? std::bit_cast<uint64_t>(index + 1.0) : index + 1);
    parameters.push_back(
        {static_cast<uint8_t>(index), is_floating(index) ? NativeKind::floating : NativeKind::integer});
  }
  words.push_back(0);
  auto* function =
      receive_after_pointers<Result, std::conditional_t<(floating >> i % 64 & 1) != 0, double, int64_t>...>;
  const NativeSignature signature(parameters, std::is_floating_point_v<Result>);
  received.clear();
  CHECK(std::bit_cast<Result>(
            signature.call(reinterpret_cast<void*>(function), &pointed[0], &pointed[1], words.data())) == 7);
  CHECK(received == std::vector<double>{-1, -2, i + 1.0 ...});
}

template <uint64_t floating, size_t... counts>
void check_native_calls() {
  (check_native_call<int64_t, floating>(std::make_index_sequence<counts>()), ...);
  (check_native_call<double, floating>(std::make_index_sequence<counts>()), ...);
}

TEST_CASE("a native gets arguments from both register files and the stack") {
  check_native_calls<0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 32, 33, 255>();
  check_native_calls<~uint64_t{0}, 1, 4, 5, 8, 9, 14, 15, 255>();
  check_native_calls<0xaaaaaaaaaaaaaaaa, 2, 4, 5, 8, 9, 13, 20, 40>();
}

TEST_CASE("a native gets the address of a cell, or null for an empty one") {
  const std::array<uint64_t, 2> words{5, uint64_t{1} << 32};
  const std::array<NativeParameter, 2> parameters{{{0, NativeKind::cell}, {1, NativeKind::cell}}};
  auto* function =
      +[](void*, void*, const uint64_t* full, const uint64_t* empty) { return empty == nullptr ? full : nullptr; };
  CHECK(NativeSignature(parameters, false).call(reinterpret_cast<void*>(function), nullptr, nullptr, words.data()) ==
        reinterpret_cast<uintptr_t>(words.data()));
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
