#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_set>
#include <vector>

#include "heap/roots.hpp"
#include "object/method.hpp"

namespace vm {

// The classes that one virtual call has met: the first two, and how often any other.
struct ReceiverCounts {
  struct Row {
    LowAddress address;
    uint32_t count;
  };

  uint64_t total() const { return uint64_t{classes[0].count} + classes[1].count + others; }

  std::array<Row, 2> classes;
  uint32_t others;
};

// What a warm method has done, for the compiler or for tuning. Streams count in it without locks, so racing threads
// lose counts.
class Profile {
 public:
  // A call is worth this many rounds of a loop.
  static constexpr int32_t rounds_per_call = 8;

  // Until the compiler is asked.
  struct Countdowns {
    int32_t calls_left;
    int32_t rounds_left;
  };

  explicit Profile(const Code& code);
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile();

  Countdowns& counts() const { return *countdowns_; }
  // Null unless a block starts there, or a virtual call is there.
  uint32_t* counter_of(uint32_t bci) const;
  ReceiverCounts* receivers_at(uint32_t bci) const;
  uint64_t runs_of(uint32_t bci) const { return counter_of(bci) != nullptr ? *counter_of(bci) : 0; }

 private:
  friend class ProfileRegistry;

  size_t size() const;
  uint32_t* counters() const { return reinterpret_cast<uint32_t*>(countdowns_ + 1); }
  std::span<ReceiverCounts> receivers() const {
    return {reinterpret_cast<ReceiverCounts*>(counters() + blocks_.size()), calls_.size()};
  }

  std::vector<uint16_t> blocks_;
  std::vector<uint16_t> calls_;
  Countdowns* countdowns_;  // In low memory, before the counters and the receivers.
};

// All the profiles. They name classes without keeping them alive, so they must be told of unloading.
class ProfileRegistry final : public RootSource {
 public:
  void add(const Profile* profile);
  void remove(const Profile* profile);
  // Forgets the classes that were unloaded.
  void after_collection() override;

 private:
  std::mutex mutex_;
  std::unordered_set<const Profile*> profiles_;
  uint64_t unloaded_classes_ = 0;  // At the last call.
};

// Null until the method is warm.
const Profile* find_profile(const Method& method);

}  // namespace vm
