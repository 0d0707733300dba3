#include "bytecode/flow_graph.hpp"

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <iterator>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "assembled.hpp"
#include "base/format.hpp"
#include "bytecode/subroutines.hpp"

namespace vm::test {
namespace {

// Each block's start, with `@` for a loop header, then `>` before each successor and `!` before each handler.
std::string graph_of(const std::string& source) {
  const Assembled code(source);
  const FlowGraph graph(code);
  std::string text;
  graph.for_each_block([&](const FlowGraph::Block& block) {
    text += vm::format("{}{}{}", text.empty() ? "" : ", ", graph.is_loop_header(block.start) ? "@" : "", block.start);
    graph.for_each_successor(block, [&](uint32_t next) { text += vm::format(" >{}", next); });
    graph.for_each_handler_at(block.start, [&](ExceptionHandler row) { text += vm::format(" !{}", row.handler); });
  });
  return text;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; i++) all += text;
  return all;
}

TEST_CASE("blocks and their edges") {
  CHECK(graph_of("iconst_0; ireturn") == "0");
  CHECK(graph_of("iload_0; ifeq else; iconst_1; goto done; else: iconst_2; done: ireturn") == "0 >8 >4, 4 >9, 8 >9, 9");
  CHECK(graph_of("nop; again: iinc 0 -1; iload_0; ifgt again; return") == "0 >1, @1 >1 >8, 8");
  CHECK(graph_of("spin: goto spin") == "@0 >0");
  CHECK(graph_of("iload_0; lookupswitch b 1 a 2 b; a: nop; b: return") == "0 >29 >28 >29, 28 >29, 29");
  CHECK(graph_of("jsr body; return; body: astore_0; ret 0") == "0 >4, 3, 4");
}

TEST_CASE("a guarded range is whole blocks, and its handlers keep the table's order") {
  CHECK(graph_of(R"(nop; a: nop; b: nop; c: return; inner: athrow; outer: athrow
                    catch b c inner any; catch a outer outer any)") == "0 >1, 1 >2 !5, 2 >3 !4 !5, 3 !5, 4 !5, 5");
}

TEST_CASE("dead code that runs off the end leads nowhere") { CHECK(graph_of("return; nop") == "0, 1"); }

TEST_CASE("subroutines, many branches or many handlers make a method intricate") {
  const auto is_intricate = [](const std::string& source) { return FlowGraph(Assembled(source)).is_intricate(); };
  CHECK(is_intricate("jsr a; a: return"));
  CHECK(!is_intricate(repeated("goto a; ", 128) + "a: return"));
  CHECK(is_intricate(repeated("goto a; ", 129) + "a: return"));
  CHECK(!is_intricate("a: nop; b: return; " + repeated("catch a b b any; ", 32)));
  CHECK(is_intricate("a: nop; b: return; " + repeated("catch a b b any; ", 33)));
}

TEST_CASE("each jsr gets a copy of its subroutine, which returns to it") {
  const Assembled code("jsr body; jsr body; out: return; body: astore_0; iload_1; ifeq out; leave: ret 0");
  const FlowGraph graph(code);
  Subroutines subroutines(graph);
  WorkBudget budget;
  CHECK(subroutines.enter({0, 0}, budget) == Place{1, 7});
  CHECK(subroutines.enter({0, 3}, budget) == Place{2, 7});
  CHECK(subroutines.enter({0, 0}, budget) == Place{1, 7});
  CHECK(subroutines.return_place(1) == Place{0, 3});
  CHECK(subroutines.return_place(2) == Place{0, 6});
  CHECK(subroutines.place_of(2, code.labels.at("leave")) == Place{2, 12});
  CHECK(subroutines.place_of(2, code.labels.at("out")) == Place{0, 6});
}

// A random method, and its edges as the generator meant them. Instruction N has the label N.
struct RandomMethod {
  struct Guard {
    uint32_t start;
    uint32_t end;
    uint32_t handler;
  };

  explicit RandomMethod(std::mt19937& random) : targets(1 + random() % 150), falls_through(targets.size()) {
    const auto count = static_cast<uint32_t>(targets.size());
    for (uint32_t i = 0; i < count; i++) {
      const auto target = [&] { return std::to_string(targets[i].emplace_back(random() % count)); };
      const uint32_t choice = random() % 16;
      falls_through[i] = choice > 3;
      source += vm::format("{}: ", i);
      if (choice == 0) source += "athrow";
      if (choice == 1) source += "goto_w " + target();
      if (choice == 2 || choice == 3) {
        source += (choice == 2 ? "tableswitch " : "lookupswitch ") + target();
        source += " 7 " + target();
      }
      if (choice == 4 || choice == 5) source += "ifnull " + target();
      if (choice > 5) source += std::array{"nop", "bipush 1", "iinc 1 1", "wide; bytes 0x15 1 0"}[random() % 4];
      source += '\n';
    }
    source += vm::format("{}:\n", count);
    for (size_t left = random() % 10; left > 0; left--) {
      Guard& guard = guards.emplace_back();
      guard.start = random() % count;
      guard.end = guard.start + 1 + random() % (count - guard.start);
      guard.handler = random() % count;
      source += vm::format("catch {} {} {} any\n", guard.start, guard.end, guard.handler);
    }
  }

  std::string source;
  std::vector<std::vector<uint32_t>> targets;
  std::vector<bool> falls_through;
  std::vector<Guard> guards;
};

TEST_CASE("the graph of a random method has the edges that were put in, and no needless block") {
  std::mt19937 random(GENERATE(range(0, 100)));
  const RandomMethod method(random);
  INFO(method.source);
  const Assembled code(method.source);
  const FlowGraph graph(code);
  const auto count = static_cast<uint32_t>(method.targets.size());
  const auto bci_of = [&](uint32_t index) { return code.labels.at(std::to_string(index)); };

  std::set<uint32_t> targets;
  std::set<uint32_t> loop_headers;
  std::set<uint32_t> bounds{0};
  for (uint32_t i = 0; i < count; i++) {
    for (const uint32_t target : method.targets[i]) {
      targets.insert(target);
      if (target <= i) loop_headers.insert(target);
    }
    if (!method.targets[i].empty() || !method.falls_through[i]) bounds.insert(i + 1);
  }
  for (const auto& [start, end, handler] : method.guards) {
    bounds.insert({start, end});
    targets.insert(handler);
  }

  uint32_t index = 0;
  graph.for_each_block([&](const FlowGraph::Block& block) {
    for (const Instruction instruction : graph.instructions(block)) {
      const uint32_t bci = instruction.bci();
      REQUIRE(bci == bci_of(index));
      REQUIRE((bci == block.start) == (targets.contains(index) || bounds.contains(index)));
      REQUIRE(graph.is_target(bci) == targets.contains(index));
      REQUIRE(graph.is_loop_header(bci) == loop_headers.contains(index));
      std::vector<uint32_t> expected;
      for (const auto& [start, end, handler] : method.guards) {
        if (start <= index && index < end) expected.push_back(bci_of(handler));
      }
      std::vector<uint32_t> handlers;
      graph.for_each_handler_at(block.start, [&](ExceptionHandler row) { handlers.push_back(row.handler); });
      REQUIRE(handlers == expected);
      index++;
    }
    REQUIRE(block.last == bci_of(index - 1));
    std::vector<uint32_t> expected;
    std::ranges::transform(method.targets[index - 1], std::back_inserter(expected), bci_of);
    if (method.falls_through[index - 1] && index < count) expected.push_back(bci_of(index));
    std::vector<uint32_t> successors;
    graph.for_each_successor(block, [&](uint32_t next) { successors.push_back(next); });
    REQUIRE(successors == expected);
  });
  CHECK(index == count);
}

}  // namespace
}  // namespace vm::test
