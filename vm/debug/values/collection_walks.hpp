#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_set>

#include "debug/values/peek.hpp"

// One function for each data structure that the library's collections use. Each goes in the order of the iterator.
namespace vm::debugger {

struct CollectionItem {
  Evaluated value;
  Evaluated key = {TypedValue::of(Ref::null)};  // In a map.
};

// Takes the items of a walk, and keeps it from going round in circles.
class ItemSink {
 public:
  // It returns false when it has had enough.
  using Visit = std::function<bool(const CollectionItem&)>;

  ItemSink(size_t skipped, Visit visit) : skipped_(skipped), visit_(std::move(visit)) {}

  bool is_full() const { return is_full_; }
  size_t passed() const { return passed_; }  // The skipped ones too.

  void add(const CollectionItem& item);
  // Takes no time for those that are skipped.
  void add_each(size_t count, const std::function<Evaluated(size_t)>& item_at);
  // Whether the walk goes on to this node: not if it is null, or has been seen.
  bool enters(Peek node) { return !is_full_ && node && seen_.insert(node.ref()).second; }

  // If it is set, a hash table gives only the bucket for this hashCode().
  std::optional<int32_t> only_hash;

 private:
  size_t skipped_;
  Visit visit_;
  size_t passed_ = 0;
  bool is_full_ = false;
  std::unordered_set<Ref> seen_;
};

// The names of the fields that a walk starts from. Each function says what they are.
using WalkFields = std::array<std::string_view, 2>;
using CollectionWalk = void (*)(Peek collection, const WalkFields& fields, ItemSink& sink);

namespace walks {

void nothing(Peek collection, const WalkFields& fields, ItemSink& sink);
void few(Peek collection, const WalkFields& fields, ItemSink& sink);       // An element, and perhaps a second.
void copies(Peek collection, const WalkFields& fields, ItemSink& sink);    // The element, and how many.
void one_pair(Peek collection, const WalkFields& fields, ItemSink& sink);  // The key and the value.

void array(Peek collection, const WalkFields& fields, ItemSink& sink);  // It, and its used length if that is less.
void probed_keys(Peek collection, const WalkFields& fields, ItemSink& sink);   // An array with gaps.
void probed_pairs(Peek collection, const WalkFields& fields, ItemSink& sink);  // The same, of keys and values in turn.
void array_deque(Peek collection, const WalkFields& fields, ItemSink& sink);
void array_queue(Peek collection, const WalkFields& fields, ItemSink& sink);
void enum_set(Peek collection, const WalkFields& fields, ItemSink& sink);
void enum_map(Peek collection, const WalkFields& fields, ItemSink& sink);

void linked_list(Peek collection, const WalkFields& fields, ItemSink& sink);
void linked_queue(Peek collection, const WalkFields& fields, ItemSink& sink);  // A node at or near the front.
void hash_map(Peek collection, const WalkFields& fields, ItemSink& sink);
void linked_hash_map(Peek collection, const WalkFields& fields, ItemSink& sink);
void hashtable(Peek collection, const WalkFields& fields, ItemSink& sink);
void weak_hash_map(Peek collection, const WalkFields& fields, ItemSink& sink);
void concurrent_hash_map(Peek collection, const WalkFields& fields, ItemSink& sink);
void tree_map(Peek collection, const WalkFields& fields, ItemSink& sink);
void skip_list(Peek collection, const WalkFields& fields, ItemSink& sink);

}  // namespace walks
}  // namespace vm::debugger
