#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace vm::replay {

// Gives small numbers to the references or IDs that native code holds. An event names its result before the call is
// made, since other events come between. Numbers are used again, so that there are no more than things to name.
class Names {
 public:
  uint32_t reserve() {
    if (free_.empty()) return count_++;
    const uint32_t name = free_.back();
    free_.pop_back();
    return name;
  }

  // True if `thing` is not null, and is new since it was last released.
  bool bind(const void* thing, uint32_t name) {
    if (thing == nullptr) {
      free_.push_back(name);
      return false;
    }
    const auto [entry, is_new] = names_.try_emplace(thing);
    clear(entry->second);
    entry->second = name;
    return is_new;
  }

  // For a local reference that is deleted, whose cell the same call may use again.
  void unbind(const void* thing) {
    if (const auto entry = names_.find(thing); entry != names_.end()) clear(entry->second);
  }

  void release(const void* thing) {
    if (auto entry = names_.extract(thing)) clear(entry.mapped());
  }

  std::optional<uint32_t> find(const void* thing) const {
    const auto entry = names_.find(thing);
    return entry != names_.end() ? entry->second : std::nullopt;
  }

 private:
  void clear(std::optional<uint32_t>& name) {
    if (name) free_.push_back(*name);
    name.reset();
  }

  std::unordered_map<const void*, std::optional<uint32_t>> names_;
  std::vector<uint32_t> free_;
  uint32_t count_ = 0;
};

}  // namespace vm::replay
