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
  // A place between two frames at which the stack can be cut in pieces.
  struct Cut {
    Slot* java_frame;   // Of the newer one.
    Slot* return_slot;  // Of the older one, if both are in one run of compiled frames. Otherwise null.
    // How much of each belongs to the newer frames.
    size_t references;
    size_t pointers;
    size_t kept;
    size_t native_slots;
  };

  static constexpr size_t smallest_piece = 3;  // In frames.
  static constexpr size_t largest_piece = 48;

  explicit FrameSurvey(size_t first_piece) : piece_size(first_piece) {}

  void visit(Ref& cell) override {
    if (cell != Ref::null) references.push_back(reinterpret_cast<const Slot*>(&cell));
  }
  void keep_class(Klass* klass) override {
    if (!klass->loader_data().is_pinned()) keep(klass->mirror().ref());
  }
  void keep(Ref object) {
    const size_t in_newer_pieces = cuts.empty() ? 0 : cuts.back().kept;
    if (kept.size() == in_newer_pieces || kept.back().ref() != object) kept.emplace_back(object);
  }
  // Frames are surveyed from the newest to the oldest, and the native ones lie together.
  void add_native_slots(Slot* begin, Slot* end) {
    if (native_begin == nullptr) native_begin = begin;
    native_end = end;
  }
  // Between two frames, before the link from the newer one is added.
  void pass_boundary(Slot* java_frame, Slot* return_slot) {
    if (++frames_since_cut < piece_size) return;
    // The newest frames are the ones that will soon be copied again. Older pieces are larger, which saves memory.
    if (piece_size > smallest_piece || cuts.size() > 2) piece_size = std::min(2 * piece_size, largest_piece);
    frames_since_cut = 0;
    const Slot* end = return_slot != nullptr ? return_slot : native_end;
    cuts.push_back({java_frame, return_slot, references.size(), pointers.size(), kept.size(),
                    static_cast<size_t>(end - native_begin)});
  }

  boost::container::small_vector<const Slot*, 96> references;
  boost::container::small_vector<const Slot*, 32> pointers;  // Into either stack.
  boost::container::small_vector<Handle, 32> kept;           // They keep the frames' classes and code alive.
  Slot* native_begin = nullptr;
  Slot* native_end = nullptr;
  boost::container::small_vector<Cut, 4> cuts;
  size_t piece_size;
  size_t frames_since_cut = 0;
};

}  // namespace vm
