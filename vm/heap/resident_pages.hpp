#pragma once

#include <algorithm>
#include <cstddef>

#include "heap/spaces.hpp"
#include "heap/workers.hpp"

namespace vm {

// Which pages of the spaces have been touched, and giving those back to the system that will not be needed soon.
class ResidentPages {
 public:
  explicit ResidentPages(Spaces& spaces) : spaces_(spaces), untouched_old_(spaces.old.begin) {}

  // After the old space has grown. Returns the offset from which it was zero before.
  size_t note_old_top();
  // Workers that copy side by side would all wait for the same fresh page. Here each waits for another.
  void touch_old_ahead(size_t size, Workers& workers);
  // Keeps that many bytes from its start, which take in all its objects.
  void release_old_beyond(size_t size);

  void note_wider_eden(size_t size) { touched_eden_ = std::max(touched_eden_, size); }
  // These are for an empty eden.
  void release_young_beyond(size_t eden_size, size_t survivors_size);
  // Gives pages back if it has shrunk by much, so that a heap that is nearly full stays near -Xmx.
  void note_eden_size(size_t size);

 private:
  Spaces& spaces_;
  size_t untouched_old_;     // The old space is zero from here on.
  size_t touched_eden_ = 0;  // Its largest size since it last gave pages back.
};

}  // namespace vm
