#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "opto/graph/control_flow.hpp"

namespace vm::opto {

// An object is made later only where that runs less than this share of the times that it would have been made.
inline constexpr float rare_share = 0.6F;

// One thing that is done with an object, directly or through a cast.
struct ObjectUse {
  enum class Kind : uint8_t {
    load,
    store,   // To it.
    query,   // Of its class or its length.
    test,    // A comparison or a type test.
    site,    // A stateful node whose frame state has it, or at which it is locked.
    merge,   // It is an input of a phi.
    lock,    // A lock whose releases are all known.
    unlock,  // The lock_mismatch that comes before one of those.
    escape,  // Anything else, which needs the object itself.
  };

  Kind kind;
  Node* user;
  size_t index;             // Of the user's input.
  const BasicBlock* block;  // Null if the user floats. For a phi, it is the predecessor.
  HeldLocks locks{};        // At a site.
};

// The nodes that release one lock.
struct LockReleases {
  std::vector<Node*> mismatches;
  std::vector<const BasicBlock*> held_in;  // The blocks that start while it is held.
};

// All the uses of a new object under one name: an allocation, or a phi that the object has passed through.
class ObjectUses {
 public:
  // `exact_type` has the object's class and length. Each node that is visited is added to `work`.
  ObjectUses(const ControlFlow& flow, Node& object, const Type& exact_type, size_t& work);

  const ControlFlow& flow() const { return flow_; }
  const BasicBlock* home() const { return flow_.block_of(name->op == Op::phi ? name->control() : name); }
  // The blocks at whose start the name is still needed.
  const std::unordered_set<const BasicBlock*>& live_blocks();

  Node* name;
  std::vector<ObjectUse> uses;
  std::vector<Node*> casts;
  std::unordered_map<const Node*, LockReleases> releases;  // By lock.

 private:
  void add_uses_of(Node& value);
  ObjectUse::Kind kind_of(const Edge& use) const;
  bool is_own_place(const AccessNode& access) const;
  void add_sites_of(const Node& state);
  ObjectUse& site(Node& node);
  bool follow_lock(LockNode& lock);

  const ControlFlow& flow_;
  Type type_;
  size_t& work_;
  std::unordered_set<const Node*> seen_states_;
  std::unordered_map<const Node*, size_t> sites_;  // Where each is in `uses`.
  std::unordered_set<const BasicBlock*> live_blocks_;
  bool has_live_blocks_ = false;
};

// The offset in its object of an access that has no index, or a constant one.
uint32_t constant_offset_of(const AccessNode& access);
// Whether it is an allocation, or a phi that one may reach in a few steps.
bool may_be_new(Node* value);

}  // namespace vm::opto
