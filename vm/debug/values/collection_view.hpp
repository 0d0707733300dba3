#pragma once

#include <optional>
#include <vector>

#include "debug/values/collection_walks.hpp"

namespace vm::debugger {

// An array, or one of the library's lists, sets, queues and maps, read from its fields.
class CollectionView {
 public:
  // Nothing for any other value, nor for a wrapper around a collection whose layout is not known.
  static std::optional<CollectionView> of(const TypedValue& value);

  bool is_map() const;
  bool is_identity_map() const;  // Its keys may be equal, and yet differ.
  // While it is being changed, there may be more or fewer items than this.
  size_t size() const;
  std::vector<CollectionItem> items(size_t first, size_t most) const;
  // Of a map. With a hash, entries that have another hashCode() may be left out.
  void for_each_entry(std::optional<int32_t> hash, const ItemSink::Visit& visit) const;

  struct Layout;
  // What a view of a map shows.
  enum class Side { whole, keys, values };

 private:
  CollectionView() = default;

  Peek base_;                       // What is left when all wrappers are taken off.
  const Layout* layout_ = nullptr;  // Null for an array.
  Side side_ = Side::whole;
  // Of a sublist.
  size_t offset_ = 0;
  std::optional<size_t> length_;
};

}  // namespace vm::debugger
