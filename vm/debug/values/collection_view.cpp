#include "debug/values/collection_view.hpp"

#include <algorithm>

namespace vm::debugger {

struct CollectionView::Layout {
  enum Kind { sequence, map };

  std::string_view name;  // After java/util/. A row also serves the subclasses that have none.
  Kind kind;
  CollectionWalk walk;
  WalkFields fields = {};
  std::string_view size = {};  // The field that saves counting the items.
};

namespace {

using CollectionLayout = CollectionView::Layout;

// clang-format off
constexpr CollectionLayout collection_layouts[] = {
    {"ArrayList",                         CollectionLayout::sequence, walks::array, {"elementData", "size"}},
    {"Vector",                            CollectionLayout::sequence, walks::array, {"elementData", "elementCount"}},
    {"PriorityQueue",                     CollectionLayout::sequence, walks::array, {"queue", "size"}},
    {"Arrays$ArrayList",                  CollectionLayout::sequence, walks::array, {"a"}},
    {"ArrayDeque",                        CollectionLayout::sequence, walks::array_deque},
    {"LinkedList",                        CollectionLayout::sequence, walks::linked_list, {}, "size"},
    {"RegularEnumSet",                    CollectionLayout::sequence, walks::enum_set},
    {"JumboEnumSet",                      CollectionLayout::sequence, walks::enum_set},
    {"HashMap",                           CollectionLayout::map,      walks::hash_map, {}, "size"},
    {"LinkedHashMap",                     CollectionLayout::map,      walks::linked_hash_map, {}, "size"},
    {"TreeMap",                           CollectionLayout::map,      walks::tree_map, {}, "size"},
    {"Hashtable",                         CollectionLayout::map,      walks::hashtable, {}, "count"},
    {"IdentityHashMap",                   CollectionLayout::map,      walks::probed_pairs, {"table"}, "size"},
    {"WeakHashMap",                       CollectionLayout::map,      walks::weak_hash_map},
    {"EnumMap",                           CollectionLayout::map,      walks::enum_map},
    {"ImmutableCollections$List12",       CollectionLayout::sequence, walks::few, {"e0", "e1"}},
    {"ImmutableCollections$ListN",        CollectionLayout::sequence, walks::array, {"elements"}},
    {"ImmutableCollections$Set12",        CollectionLayout::sequence, walks::few, {"e0", "e1"}},
    {"ImmutableCollections$SetN",         CollectionLayout::sequence, walks::probed_keys, {"elements"}, "size"},
    {"ImmutableCollections$Map1",         CollectionLayout::map,      walks::one_pair, {"k0", "v0"}},
    {"ImmutableCollections$MapN",         CollectionLayout::map,      walks::probed_pairs, {"table"}, "size"},
    {"Collections$EmptyList",             CollectionLayout::sequence, walks::nothing},
    {"Collections$EmptySet",              CollectionLayout::sequence, walks::nothing},
    {"Collections$EmptyMap",              CollectionLayout::map,      walks::nothing},
    {"Collections$SingletonList",         CollectionLayout::sequence, walks::few, {"element"}},
    {"Collections$SingletonSet",          CollectionLayout::sequence, walks::few, {"element"}},
    {"Collections$SingletonMap",          CollectionLayout::map,      walks::one_pair, {"k", "v"}},
    {"Collections$CopiesList",            CollectionLayout::sequence, walks::copies, {"element", "n"}},
    {"concurrent/CopyOnWriteArrayList",   CollectionLayout::sequence, walks::array, {"array"}},
    {"concurrent/PriorityBlockingQueue",  CollectionLayout::sequence, walks::array, {"queue", "size"}},
    {"concurrent/ArrayBlockingQueue",     CollectionLayout::sequence, walks::array_queue},
    {"concurrent/LinkedBlockingQueue",    CollectionLayout::sequence, walks::linked_queue, {"head"}},
    {"concurrent/LinkedBlockingDeque",    CollectionLayout::sequence, walks::linked_queue, {"first"}, "count"},
    {"concurrent/LinkedTransferQueue",    CollectionLayout::sequence, walks::linked_queue, {"head"}},
    {"concurrent/ConcurrentLinkedQueue",  CollectionLayout::sequence, walks::linked_queue, {"head"}},
    {"concurrent/ConcurrentLinkedDeque",  CollectionLayout::sequence, walks::linked_queue, {"head"}},
    {"concurrent/ConcurrentHashMap",      CollectionLayout::map,      walks::concurrent_hash_map, {}, "baseCount"},
    {"concurrent/ConcurrentSkipListMap",  CollectionLayout::map,      walks::skip_list},
};
// clang-format on

// A collection whose items are in another, or in an array.
struct CollectionWrapper {
  enum Part { all, keys, values, sublist };

  std::string_view name;
  std::string_view inner;
  Part part = all;
};

constexpr CollectionWrapper collection_wrappers[] = {
    {"HashSet", "map", CollectionWrapper::keys},
    {"TreeSet", "m", CollectionWrapper::keys},
    {"Properties", "map"},
    {"ArrayList$SubList", "root", CollectionWrapper::sublist},
    {"AbstractList$SubList", "root", CollectionWrapper::sublist},
    {"ImmutableCollections$SubList", "root", CollectionWrapper::sublist},
    {"HashMap$KeySet", "this$0", CollectionWrapper::keys},
    {"HashMap$Values", "this$0", CollectionWrapper::values},
    {"HashMap$EntrySet", "this$0"},
    {"LinkedHashMap$LinkedKeySet", "this$0", CollectionWrapper::keys},
    {"LinkedHashMap$LinkedValues", "this$0", CollectionWrapper::values},
    {"LinkedHashMap$LinkedEntrySet", "this$0"},
    {"TreeMap$KeySet", "m", CollectionWrapper::keys},
    {"TreeMap$Values", "this$0", CollectionWrapper::values},
    {"TreeMap$EntrySet", "this$0"},
    {"Hashtable$KeySet", "this$0", CollectionWrapper::keys},
    {"Hashtable$ValueCollection", "this$0", CollectionWrapper::values},
    {"IdentityHashMap$KeySet", "this$0", CollectionWrapper::keys},
    {"IdentityHashMap$Values", "this$0", CollectionWrapper::values},
    {"WeakHashMap$KeySet", "this$0", CollectionWrapper::keys},
    {"WeakHashMap$Values", "this$0", CollectionWrapper::values},
    {"EnumMap$KeySet", "this$0", CollectionWrapper::keys},
    {"EnumMap$Values", "this$0", CollectionWrapper::values},
    {"Collections$UnmodifiableCollection", "c"},
    {"Collections$SynchronizedCollection", "c"},
    {"Collections$CheckedCollection", "c"},
    {"Collections$UnmodifiableMap", "m"},
    {"Collections$SynchronizedMap", "m"},
    {"Collections$CheckedMap", "m"},
    {"Collections$SetFromMap", "m", CollectionWrapper::keys},
    {"Collections$AsLIFOQueue", "q"},
    {"concurrent/CopyOnWriteArraySet", "al"},
    {"concurrent/CopyOnWriteArrayList$COWSubList", "expectedArray", CollectionWrapper::sublist},
    {"concurrent/DelayQueue", "q"},
    {"concurrent/ConcurrentHashMap$KeySetView", "map", CollectionWrapper::keys},
    {"concurrent/ConcurrentHashMap$ValuesView", "map", CollectionWrapper::values},
    {"concurrent/ConcurrentHashMap$EntrySetView", "map"},
    {"concurrent/ConcurrentSkipListSet", "m", CollectionWrapper::keys},
    {"concurrent/ConcurrentSkipListMap$KeySet", "m", CollectionWrapper::keys},
    {"concurrent/ConcurrentSkipListMap$Values", "m", CollectionWrapper::values},
    {"concurrent/atomic/AtomicIntegerArray", "array"},
    {"concurrent/atomic/AtomicLongArray", "array"},
    {"concurrent/atomic/AtomicReferenceArray", "array"},
};

// A wrapper that is made to wrap itself must not hold the debugger up.
constexpr int most_collection_wrappers = 64;

template <typename Row, size_t count>
const Row* collection_row(const Row (&rows)[count], const Klass& klass) {
  constexpr std::string_view package = "java/util/";
  const std::string_view name = klass.name().view();
  if (!name.starts_with(package)) return nullptr;
  const Row* row = std::ranges::find(rows, name.substr(package.size()), &Row::name);
  return row == std::end(rows) ? nullptr : row;
}

// As the nearest of its classes that has a row. Null if none has.
Peek as_known_collection(Peek object) {
  for (Klass* klass = object ? &object.klass() : nullptr; klass != nullptr; klass = klass->super()) {
    if (klass->is_array() || collection_row(collection_layouts, *klass) || collection_row(collection_wrappers, *klass))
      return {object.ref(), *klass};
  }
  return {};
}

}  // namespace

std::optional<CollectionView> CollectionView::of(const TypedValue& value) {
  CollectionView view;
  Peek object(value);
  for (int wrappers = 0; wrappers < most_collection_wrappers; wrappers++) {
    object = as_known_collection(object);
    // Since JDK 21, a view of a LinkedHashMap may run backward.
    if (!object || object.number("reversed") != 0) return {};
    const CollectionWrapper* wrapper = collection_row(collection_wrappers, object.klass());
    if (wrapper == nullptr) {
      view.base_ = object;
      view.layout_ = collection_row(collection_layouts, object.klass());
      return view;
    }
    if (wrapper->part == CollectionWrapper::keys) view.side_ = Side::keys;
    if (wrapper->part == CollectionWrapper::values) view.side_ = Side::values;
    if (wrapper->part == CollectionWrapper::sublist) {
      view.offset_ += object.count("offset");
      if (!view.length_) view.length_ = object.count("size");
    }
    object = object[wrapper->inner];
  }
  return {};
}

bool CollectionView::is_map() const {
  return layout_ != nullptr && layout_->kind == Layout::map && side_ == Side::whole;
}

bool CollectionView::is_identity_map() const { return is_map() && layout_->name == "IdentityHashMap"; }

size_t CollectionView::size() const {
  if (length_) return *length_;
  if (layout_ == nullptr) return base_.length();
  // Only ConcurrentHashMap has the cells.
  if (!layout_->size.empty()) return std::max<int64_t>(base_.striped_sum(layout_->size, "counterCells"), 0);
  ItemSink counter(SIZE_MAX, {});
  layout_->walk(base_, layout_->fields, counter);
  return counter.passed();
}

std::vector<CollectionItem> CollectionView::items(size_t first, size_t most) const {
  if (length_) most = std::min(most, *length_ - std::min(*length_, first));
  std::vector<CollectionItem> found;
  if (most == 0) return found;
  ItemSink sink(offset_ + first, [&](const CollectionItem& item) {
    found.push_back(side_ == Side::keys ? CollectionItem{item.key} : item);
    return found.size() < most;
  });
  if (layout_ == nullptr) {
    sink.add_each(base_.length(), [&](size_t i) { return base_.element(i); });
  } else {
    layout_->walk(base_, layout_->fields, sink);
  }
  return found;
}

void CollectionView::for_each_entry(std::optional<int32_t> hash, const ItemSink::Visit& visit) const {
  ItemSink sink(0, visit);
  sink.only_hash = hash;
  layout_->walk(base_, layout_->fields, sink);
}

}  // namespace vm::debugger
