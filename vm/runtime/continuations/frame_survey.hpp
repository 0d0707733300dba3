#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "heap/roots.hpp"
#include "object/klass.hpp"
#include "object/method.hpp"

namespace vm {

// What frames hold that a plain copy of them would get wrong. Each FrameKind adds its own. It names slots and not their
// values, so it stays right across a collection.
class FrameSurvey final : public RootVisitor {
 public:
  void visit(Ref& cell) override {
    if (cell != Ref::null) references.push_back(reinterpret_cast<const Slot*>(&cell));
  }
  void keep_class(Klass* klass) override {
    if (!klass->loader_data().is_pinned()) keep(klass->mirror().ref());
  }
  void keep(Ref object) {
    if (kept.empty() || kept.back().ref() != object) kept.emplace_back(object);
  }
  // Frames are surveyed from the newest to the oldest.
  void add_native_slots(const Slot* begin, const Slot* end) {
    if (native_begin == nullptr) native_begin = begin;
    native_end = end;
  }

  boost::container::small_vector<const Slot*, 96> references;
  boost::container::small_vector<const Slot*, 32> pointers;  // Into either stack.
  boost::container::small_vector<Handle, 32> kept;           // They keep the frames' classes and code alive.
  const Slot* native_begin = nullptr;
  const Slot* native_end = nullptr;
};

}  // namespace vm
