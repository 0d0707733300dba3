#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <cstdio>
#include <new>
#include <random>
#include <set>

#include "base/memory/free_blocks.hpp"
#include "base/memory/low_memory.hpp"
#include "base/memory/memory.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/shared_slots.hpp"
#include "base/symbol.hpp"
#include "support/scratch.hpp"

namespace vm::test {
namespace {

[[noreturn]] void use_up_low_memory() noexcept {
  try {
    for (;;) allocate_low(megabyte);
  } catch (const std::bad_alloc&) {
    std::fputs("refused\n", stderr);
  }
  const UnfailingAllocation unfailing("in a test");
  allocate_low(megabyte);
  std::fputs("granted\n", stderr);
  for (;;) allocate_low(megabyte);
}

TEST_CASE("the end of low memory is kept for work that cannot fail, which then ends the process with a message") {
  const Scratch folder;
  const pid_t child = fork();
  if (child == 0) {
    dup2(creat((folder / "errors").c_str(), S_IRUSR | S_IWUSR), STDERR_FILENO);
    use_up_low_memory();
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WEXITSTATUS(status) == 1);
  CHECK_THAT(read_file(folder / "errors"),
             Catch::StartsWith("refused\ngranted\nvm: native memory ran out in a test.\n"));
}

TEST_CASE("free blocks are split for a smaller request, and merged for a larger one") {
  alignas(FreeBlocks::unit) std::array<uint8_t, 8 * kilobyte> memory{};
  const auto at = [&](size_t kilobytes) -> void* { return &memory[kilobytes * kilobyte]; };
  FreeBlocks ranges;
  for (const size_t place : {2, 6, 0, 3, 1, 5}) ranges.add(at(place), kilobyte);
  CHECK(ranges.take(5 * kilobyte) == nullptr);
  CHECK(ranges.take(3 * kilobyte) == at(0));
  CHECK(ranges.take(kilobyte) == at(3));
  CHECK(ranges.take(kilobyte) == at(5));
  CHECK(ranges.take(kilobyte) == at(6));
  CHECK(ranges.take(FreeBlocks::unit) == nullptr);
}

TEST_CASE("low memory that was freed in blocks of one size is reused for another") {
  constexpr size_t batch = 4 * megabyte;
  std::set<LowAddress> megabytes_used;
  for (size_t size = kilobyte; size < megabyte; size += size / 4) {
    std::vector<void*> blocks(batch / size);
    for (void*& block : blocks) megabytes_used.insert(low_address(block = allocate_low(size)) / megabyte);
    for (void* block : blocks) free_low(block, size);
  }
  CHECK(megabytes_used.size() <= 2 * batch / megabyte);
}

TEST_CASE("a symbol goes with its last holder, and the others are still found") {
  const size_t before = Symbol::count();
  std::mt19937 random(7);
  std::vector<CountedSymbol> held(30000);
  for (int round = 0; round < 120000; round++) {
    const size_t index = random() % held.size();
    const CountedSymbol again("held" + std::to_string(index));
    if (held[index] && held[index] != again) FAIL("two symbols have the text " << again.view());
    held[index] = random() % 3 == 0 ? CountedSymbol() : again;
  }
  const Symbol kept = Symbol::of("held5");
  held.clear();
  CHECK(Symbol::count() == before + 1);
  CHECK(kept == "held5");
}

TEST_CASE("copies of shared slots change and merge as separate arrays would") {
  constexpr uint32_t size = 1000;
  std::mt19937 random(11);
  std::vector<SharedSlots<int>> copies(4);
  std::vector<std::vector<int>> models(4, std::vector<int>(size));
  const auto lower = [](int one, int other) { return std::min(one, other); };
  for (int round = 0; round < 3000; round++) {
    const size_t one = random() % 4;
    const size_t other = random() % 4;
    const std::vector<int> before = models[one];
    if (const uint32_t action = random() % 8, index = random() % 25 * 40; action > 1) {
      copies[one].set(index, models[one][index] = static_cast<int>(random() % 4));
    } else if (action == 1) {
      copies[one] = copies[other];
      models[one] = models[other];
    } else {
      std::transform(before.begin(), before.end(), models[other].begin(), models[one].begin(), lower);
      REQUIRE(copies[one].merge(copies[other], lower) == (models[one] != before));
    }
    std::vector<int> seen(size);
    copies[other].for_each([&](uint32_t index, int value) { seen[index] = value; });
    REQUIRE(seen == models[other]);
  }
}

}  // namespace
}  // namespace vm::test
