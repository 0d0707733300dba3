#pragma once

#include <cstdint>
#include <vector>

namespace vm::opto {

// The loop nesting forest of a directed graph. A loop that has several entries gets one of them as its header.
class LoopForest {
 public:
  static constexpr uint32_t none = UINT32_MAX;
  static constexpr uint32_t deepest = 63;
  using Successors = std::vector<std::vector<uint32_t>>;

  struct Loop {
    uint32_t header;
    uint32_t parent;
    uint32_t depth;  // From 1.
    uint32_t begin;  // Its range in `order`.
    uint32_t end;
  };

  // Vertex 0 is the entry, and has no predecessor. Throws Refusal if loops nest too deeply.
  explicit LoopForest(const Successors& successors);

  bool contains(const Loop& loop, uint32_t vertex) const {
    return rank[vertex] >= loop.begin && rank[vertex] < loop.end;
  }

  // The reachable vertices. Only edges to a header go backward, and each loop is contiguous.
  std::vector<uint32_t> order;
  std::vector<uint32_t> rank;     // Each vertex's index in `order`.
  std::vector<uint32_t> loop_of;  // Each vertex's innermost loop.
  std::vector<Loop> loops;        // Parents first.

 private:
  struct Search;

  void arrange(uint32_t head, uint32_t loop);
  uint32_t visit(uint32_t vertex, Search& search);

  const Successors& successors_;
  std::vector<uint32_t> number_;
};

}  // namespace vm::opto
