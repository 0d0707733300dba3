#pragma once

#include <map>
#include <stdexcept>
#include <vector>

#include "classfile/class_file.hpp"
#include "interp/place.hpp"

namespace vm {

// The copies of a method's subroutines, one for each chain of `jsr` instructions that reaches one.
class Subroutines {
 public:
  static constexpr size_t max_copies = 8192;
  struct TooManyCopies : std::exception {};

  explicit Subroutines(const Code& code) : code_(code) {}

  // Where a jump or an exception from within `copy` arrives. Code that a caller reaches too is the caller's,
  // so leaving a subroutine without `ret` leaves its copy.
  Place place_of(uint16_t copy, uint32_t bci) const;
  // Where the jsr at `call` goes. The first makes the copy, and the second finds it.
  Place enter(Place call);
  Place entered_by(Place call) const;
  Place return_place(uint16_t copy) const;

 private:
  struct Copy {
    Place call;
    uint16_t entry;
  };

  void find_reach(uint16_t entry);

  const Code& code_;
  std::vector<Copy> copies_{Copy{{}, 0}};
  std::map<Place, uint16_t> copy_by_call_;
  std::map<uint16_t, std::vector<bool>> reach_;  // From each entry, stepping over jsr.
};

}  // namespace vm
