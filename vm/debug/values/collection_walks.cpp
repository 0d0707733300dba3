#include "debug/values/collection_walks.hpp"

#include <algorithm>
#include <vector>

#include "debug/values/loaded_classes.hpp"

namespace vm::debugger {

void ItemSink::add(const CollectionItem& item) {
  if (!is_full_ && passed_++ >= skipped_) is_full_ = !visit_(item);
}

void ItemSink::add_each(size_t count, const std::function<Evaluated(size_t)>& item_at) {
  size_t index = std::min(count, skipped_ - std::min(skipped_, passed_));
  passed_ += index;
  for (; index < count && !is_full_; index++) add({item_at(index)});
}

namespace walks {
namespace {

// Some collections store an object of their own, which a static holds, in place of null.
Ref sentinel(Klass* klass, std::string_view name) {
  const std::optional<Evaluated> found = klass != nullptr ? static_field(*klass, name) : std::nullopt;
  return found ? found->value.ref() : Ref::null;
}

Evaluated unmasked(Evaluated kept, Ref mask) {
  if (kept.value.ref() == mask) kept.value = TypedValue::of(Ref::null);
  return kept;
}

void ring(Peek elements, size_t start, size_t count, ItemSink& sink) {
  const size_t length = elements.length();
  sink.add_each(std::min(count, length), [&](size_t i) { return elements.element((start + i) % length); });
}

void entry_chain(Peek node, std::string_view link, ItemSink& sink) {
  for (; sink.enters(node); node = node[link]) sink.add({node.field("value"), node.field("key")});
}

// HashMap and ConcurrentHashMap fold a hash's high half into the low one, and their tables' lengths are powers of two.
void for_each_bucket(Peek table, ItemSink& sink, const std::function<void(size_t)>& visit) {
  if (sink.only_hash && table.length() != 0) {
    const auto hash = static_cast<uint32_t>(*sink.only_hash);
    return visit((hash ^ hash >> 16) & (table.length() - 1));
  }
  for (size_t i = 0; i < table.length() && !sink.is_full(); i++) visit(i);
}

void concurrent_bucket(Peek table, size_t index, ItemSink& sink) {
  Peek node = table.at(index);
  // A negative hash marks a node that is no entry: the root of a tree, a reservation, or a bucket that has moved.
  if (node.number("hash") < 0) {
    if (const Peek larger = node["nextTable"]; larger.length() > table.length()) {
      concurrent_bucket(larger, index, sink);
      concurrent_bucket(larger, index + table.length(), sink);
    }
    node = node["first"];
  }
  for (; sink.enters(node); node = node["next"]) sink.add({node.field("val"), node.field("key")});
}

}  // namespace

void nothing(Peek /*collection*/, const WalkFields& /*fields*/, ItemSink& /*sink*/) {}

void few(Peek collection, const WalkFields& fields, ItemSink& sink) {
  sink.add({collection.field(fields[0])});
  const Peek second = collection[fields[1]];
  if (second && second.ref() != sentinel(loaded_outer_class(collection.klass()), "EMPTY"))
    sink.add({collection.field(fields[1])});
}

void copies(Peek collection, const WalkFields& fields, ItemSink& sink) {
  sink.add_each(collection.count(fields[1]), [&](size_t) { return collection.field(fields[0]); });
}

void one_pair(Peek collection, const WalkFields& fields, ItemSink& sink) {
  sink.add({collection.field(fields[1]), collection.field(fields[0])});
}

void array(Peek collection, const WalkFields& fields, ItemSink& sink) {
  const Peek elements = collection[fields[0]];
  ring(elements, 0, fields[1].empty() ? elements.length() : collection.count(fields[1]), sink);
}

void probed_keys(Peek collection, const WalkFields& fields, ItemSink& sink) {
  const Peek table = collection[fields[0]];
  for (size_t i = 0; i < table.length() && !sink.is_full(); i++) {
    if (table.at(i)) sink.add({table.element(i)});
  }
}

void probed_pairs(Peek collection, const WalkFields& fields, ItemSink& sink) {
  const Peek table = collection[fields[0]];
  const Ref null_key = sentinel(&collection.klass(), "NULL_KEY");
  for (size_t i = 0; i < table.length() && !sink.is_full(); i += 2) {
    if (table.at(i)) sink.add({table.element(i + 1), unmasked(table.element(i), null_key)});
  }
}

void array_deque(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek elements = collection["elements"];
  const size_t head = collection.count("head");
  const size_t tail = collection.count("tail");
  // The ends meet when it is empty, and also when it is full and about to grow.
  const bool wraps = tail < head || (tail == head && elements.at(head));
  ring(elements, head, tail - head + (wraps ? elements.length() : 0), sink);
}

void array_queue(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  ring(collection["items"], collection.count("takeIndex"), collection.count("count"), sink);
}

void enum_set(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek universe = collection["universe"];
  const Peek words = collection["elements"];
  for (size_t i = 0; i < universe.length(); i++) {
    const uint64_t word = words ? words.element(i / 64).value.bits : collection.number("elements");
    if ((word >> i % 64 & 1) != 0) sink.add({{universe.element(i).value}});
  }
}

void enum_map(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek keys = collection["keyUniverse"];
  const Peek values = collection["vals"];
  const Ref null_value = sentinel(&collection.klass(), "NULL");
  for (size_t i = 0; i < values.length(); i++) {
    if (values.at(i)) sink.add({unmasked(values.element(i), null_value), {keys.element(i).value}});
  }
}

void linked_list(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  for (Peek node = collection["first"]; sink.enters(node); node = node["next"]) sink.add({node.field("item")});
}

void linked_queue(Peek collection, const WalkFields& fields, ItemSink& sink) {
  // ConcurrentLinkedDeque lets its head lag behind the first node.
  Peek node = collection[fields[0]];
  for (std::unordered_set<Ref> seen; node["prev"] && seen.insert(node.ref()).second;) node = node["prev"];
  for (; sink.enters(node); node = node["next"]) {
    // A node without an item is a dummy or has been taken. LinkedTransferQueue also has nodes for waiting takers.
    const Peek item = node["item"];
    const bool is_taker = node.has("isData") && node.number("isData") == 0;
    if (item && item.ref() != node.ref() && !is_taker) sink.add({node.field("item")});
  }
}

void hash_map(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek table = collection["table"];
  for_each_bucket(table, sink, [&](size_t i) { entry_chain(table.at(i), "next", sink); });
}

void linked_hash_map(Peek collection, const WalkFields& fields, ItemSink& sink) {
  if (sink.only_hash) return hash_map(collection, fields, sink);
  entry_chain(collection["head"], "after", sink);
}

void hashtable(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek table = collection["table"];
  for (size_t i = table.length(); i > 0 && !sink.is_full(); i--) entry_chain(table.at(i - 1), "next", sink);
}

void weak_hash_map(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek table = collection["table"];
  const Ref null_key = sentinel(&collection.klass(), "NULL_KEY");
  for (size_t i = table.length(); i > 0 && !sink.is_full(); i--) {
    for (Peek node = table.at(i - 1); sink.enters(node); node = node["next"]) {
      if (node["referent"]) sink.add({node.field("value"), unmasked(node.field("referent"), null_key)});
    }
  }
}

void concurrent_hash_map(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  const Peek table = collection["table"];
  for_each_bucket(table, sink, [&](size_t i) { concurrent_bucket(table, i, sink); });
}

void tree_map(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  std::vector<Peek> path;
  for (Peek node = collection["root"];; path.pop_back()) {
    for (; sink.enters(node); node = node["left"]) path.push_back(node);
    if (path.empty()) return;
    sink.add({path.back().field("value"), path.back().field("key")});
    node = path.back()["right"];
  }
}

void skip_list(Peek collection, const WalkFields& /*fields*/, ItemSink& sink) {
  // The header, markers and deleted nodes have no value.
  for (Peek node = collection["head"]["node"]; sink.enters(node); node = node["next"]) {
    if (node["val"]) sink.add({node.field("val"), node.field("key")});
  }
}

}  // namespace walks
}  // namespace vm::debugger
