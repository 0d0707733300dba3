#include "../../tools/bench/table.hpp"

#include <catch2/catch.hpp>

namespace vm::bench {
namespace {

TEST_CASE("the table marks noise, leaves out what is unknown, and shows hardware counts") {
  Results results;
  results.floor = {{1}};
  results.contenders = {{"folded", {}, true}, {"java", {}, false}};
  results.benchmarks = {
      {"a", 1000, {{{{500, 500, 500}}, 400, {2000, 5000, 3}}, {{{2000, 2000, 2000}}, {}, {}}}},
      {"b", 2000, {{{{3000, 4000, 5000}}, 200, {16000, 10000, 24}}, {{{4400, 4400, 4400}}, {}, {}}}},
  };
  CHECK_THAT(table_of(results), Catch::Contains(R"(
== folded ==
benchmark       ns/bytecode  spread   Mbytecodes/s  dispatches/bytecode  bytecodes
a                     0.500    0.0%           2000                0.400       1000
b                      2.00   25.0%!           500                0.100       2000
geometric mean         1.00                   1000                0.200

benchmark       cycles/bytecode  instructions/bytecode  branch misses/1000 bytecodes
a                          2.00                   5.00                          3.00
b                          8.00                   5.00                          12.0
geometric mean             4.00                   5.00                          6.00

== java ==
benchmark       ns/bytecode  spread   Mbytecodes/s  folded is faster
a                      2.00    0.0%            500             4.00x
b                      2.20    0.0%            455            ~1.10x
geometric mean         2.10                    477             2.10x
)"));
}

}  // namespace
}  // namespace vm::bench
