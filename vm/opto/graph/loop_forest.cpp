// A loop is a strongly connected component. With the edges to its header removed, the components that remain in it are
// its inner loops.
#include "opto/graph/loop_forest.hpp"

#include <algorithm>
#include <span>

#include "opto/graph/graph.hpp"

namespace vm::opto {

// One run of Tarjan's algorithm, over the body of one loop.
struct LoopForest::Search {
  uint32_t head;
  uint32_t loop;
  uint32_t visited = 0;
  std::vector<uint32_t> open{};     // Tarjan's stack.
  std::vector<uint32_t> members{};  // Of the components, in reverse topological order. Each ends with its root.
  std::vector<size_t> starts{};     // Where each component begins in `members`.
};

LoopForest::LoopForest(const Successors& successors)
    : rank(successors.size(), none),
      loop_of(successors.size(), none),
      successors_(successors),
      number_(successors.size()) {
  arrange(0, none);
}

// Returns the vertex's low link.
uint32_t LoopForest::visit(uint32_t vertex, Search& search) {
  uint32_t lowest = number_[vertex] = ++search.visited;
  search.open.push_back(vertex);
  for (auto next = successors_[vertex].rbegin(); next != successors_[vertex].rend(); ++next) {
    if (*next == search.head || loop_of[*next] != search.loop) continue;
    lowest = std::min(lowest, number_[*next] == 0 ? visit(*next, search) : number_[*next]);
  }
  if (lowest != number_[vertex]) return lowest;
  search.starts.push_back(search.members.size());
  do {
    search.members.push_back(search.open.back());
    search.open.pop_back();
    number_[search.members.back()] = none;
  } while (search.members.back() != vertex);
  return none;
}

void LoopForest::arrange(uint32_t head, uint32_t loop) {
  Search search{head, loop};
  visit(head, search);
  for (std::span<const uint32_t> rest = search.members; !rest.empty(); search.starts.pop_back()) {
    const std::span<const uint32_t> component = rest.subspan(search.starts.back());
    rest = rest.first(search.starts.back());
    const uint32_t first = component.back();
    const auto here = static_cast<uint32_t>(order.size());
    if (component.size() == 1 && (first == head || std::ranges::count(successors_[first], first) == 0)) {
      rank[first] = here;
      order.push_back(first);
      continue;
    }
    const auto inner = static_cast<uint32_t>(loops.size());
    const uint32_t depth = loop == none ? 1 : loops[loop].depth + 1;
    if (depth > deepest) throw Refusal{"its loops nest too deeply"};
    loops.push_back({first, loop, depth, here, here + static_cast<uint32_t>(component.size())});
    for (const uint32_t member : component) {
      loop_of[member] = inner;
      number_[member] = 0;
    }
    arrange(first, inner);
  }
}

}  // namespace vm::opto
