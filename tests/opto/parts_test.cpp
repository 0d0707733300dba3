// Properties of the compiler's small algorithms.
#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "opto/allocation/parallel_moves.hpp"
#include "opto/graph/loop_forest.hpp"

namespace vm::opto {
namespace {

TEST_CASE("parallel moves give every place its source's old value") {
  constexpr uint32_t places = 8;
  const auto location = [](uint32_t place) {
    return Location{place < places / 2 ? Location::reg : Location::slot, place};
  };
  const auto key = [&](Location where) { return where.kind == Location::scratch ? places : where.index; };
  for (uint32_t seed = 0; seed < 2000; seed++) {
    std::mt19937 random(seed);
    std::vector<uint32_t> contents(places + 1);
    std::iota(contents.begin(), contents.end(), 0);
    std::vector<uint32_t> sources(contents.begin(), contents.end() - 1);
    std::shuffle(sources.begin(), sources.end(), random);
    for (uint32_t i = 0; i < seed % 4; i++) sources[random() % places] = random() % places;
    std::vector<MachineInstruction> moves;
    for (uint32_t to = 0; to < places; to++)
      moves.push_back(MachineInstruction::move(location(to), location(sources[to]), BasicType::int_));
    std::vector<MachineInstruction> instructions;
    append_parallel_moves(moves, instructions);
    for (const MachineInstruction& instruction : instructions)
      contents[key(instruction.result)] = contents[key(instruction.operands[0])];
    contents.pop_back();
    CAPTURE(seed);
    REQUIRE(contents == sources);
  }
}

TEST_CASE("in a loop forest's order, an edge goes backward only to the header of a loop that holds it") {
  for (uint32_t seed = 0; seed < 1000; seed++) {
    std::mt19937 random(seed);
    LoopForest::Successors successors(2 + seed % 20);
    for (auto& next : successors) {
      for (uint32_t i = 1 + random() % 2; i != 0; i--) next.push_back(1 + random() % (successors.size() - 1));
    }
    const LoopForest forest(successors);
    CAPTURE(seed);
    for (const uint32_t from : forest.order) {
      for (const uint32_t to : successors[from]) {
        REQUIRE(forest.rank[to] != LoopForest::none);
        if (forest.rank[to] > forest.rank[from]) continue;
        const LoopForest::Loop& loop = forest.loops.at(forest.loop_of[to]);
        REQUIRE((loop.header == to && forest.contains(loop, from)));
      }
    }
  }
}

}  // namespace
}  // namespace vm::opto
