#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "classfile/byte_reader.hpp"
#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// A method's StackMapTable (JVMS 4.7.4). Frames share the locals they have in common, as they do in the file.
class StackMap {
 public:
  struct Entry {
    uint32_t bci = 0;
    uint32_t last_local = 0;  // Among the nodes.
    uint32_t local_count = 0;
    uint32_t stack_start = 0;
    uint32_t stack_depth = 0;
    bool this_is_uninitialized = false;
  };

  // The state's frame must be the method's first.
  explicit StackMap(const MethodState& state);

  std::span<const Entry> entries() const { return entries_; }
  const Entry* find(uint32_t bci) const;
  std::span<const VerificationType> stack(const Entry& entry) const {
    return std::span(stacks_).subspan(entry.stack_start, entry.stack_depth);
  }
  void expand(const Entry& entry, FrameTypes& frame) const;  // Leaves the locals that the entry has as `top`.

  // Calls `visit` with the index and type of each local that is not `top`, the last first.
  template <typename Visit>
  void for_each_local(const Entry& entry, Visit visit) const {
    for (uint32_t node = locals_[entry.last_local].last_usable; node != 0;) {
      state_.types.budget.spend(1);
      visit(locals_[node].index, locals_[node].type);
      node = locals_[locals_[node].previous].last_usable;
    }
  }

 private:
  struct LocalNode {
    VerificationType type;
    uint32_t index;
    uint32_t previous;
    uint32_t last_usable;  // This node or an earlier one.
  };

  void read_entry(ByteReader& in);
  VerificationType read_type(ByteReader& in);
  void read_locals(ByteReader& in, uint32_t count);
  void read_stack(ByteReader& in, uint32_t count);
  void add_local(VerificationType type);
  void chop_locals(uint32_t count);

  const MethodState& state_;
  Entry latest_;
  std::vector<Entry> entries_;
  std::vector<LocalNode> locals_{LocalNode{}};  // The first stands for none.
  std::vector<VerificationType> stacks_;
};

}  // namespace vm::verify
