#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "debug/places/catalog.hpp"
#include "debug/protocol/location.hpp"

namespace vm::debugger {

// Or a catch, or a watch. A front may change the last three members.
struct Breakpoint {
  uint32_t number = 0;
  std::string text;  // As the user gave it, and not escaped.
  std::string condition;
  CheckedPlace checked;
  std::optional<Location> watched;
  uint64_t hits = 0;  // How often a move has met it with its condition true, in either direction.

  uint64_t ignores = 0;       // It lets that many more hits pass.
  bool is_temporary = false;  // It is deleted once it has stopped a move.
  bool is_enabled = true;
};

class Breakpoints {
 public:
  Breakpoint& add(Breakpoint added);
  // These three throw BadCommand if there is no such number.
  Breakpoint& at(uint64_t number);
  void remove(uint64_t number);
  // Empty for none. It throws too if that is no expression.
  void set_condition(uint64_t number, const std::string& condition);
  void clear() { all_.clear(); }

  const std::map<uint32_t, Breakpoint>& all() const { return all_; }

 private:
  std::map<uint32_t, Breakpoint> all_;
  uint32_t last_number_ = 0;
};

}  // namespace vm::debugger
