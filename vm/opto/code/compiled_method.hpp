#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "codegen/code_blob.hpp"
#include "opto/back_end.hpp"
#include "opto/code/site_table.hpp"

namespace vm::opto {

// Where a running frame is to be replaced.
struct LoopEntry {
  uint32_t bci = 0;
  uint32_t lock_count = 0;
  std::vector<Klass*> classes;  // Of the objects in its locals, when it asked.
};

// Weak roots for the objects and classes that some code names. Without a clock, a frame of the code keeps them
// alive.
class WeakCells {
 public:
  WeakCells() = default;
  WeakCells(WeakCells&&) = default;
  WeakCells& operator=(WeakCells&&) = default;
  ~WeakCells();

  const Ref* add(Handle object);
  bool has_lost_one() const;
  void keep_alive(RootVisitor& visitor) const;
  std::span<Ref* const> all() const { return cells_; }

 private:
  std::vector<Ref*> cells_;
};

// The code of a method, or of the rest of it from one loop.
class CompiledMethod : public CodeBlob, public LowAllocated {
 public:
  explicit CompiledMethod(Method& compiled) : method(compiled) {}
  CompiledMethod(const CompiledMethod&) = delete;
  CompiledMethod& operator=(const CompiledMethod&) = delete;
  ~CompiledMethod();

  // Once the code has its address: takes the machine code's sites, and what the back end says of them.
  void describe(MachineCode& machine, CodeAddresses addresses, const SharedCode& shared);
  // Patches the entry, so that a thread which has already loaded its address goes to the Method's current entry.
  // That entry must have been changed first.
  void make_not_entrant() const;

  // For a signal handler. Where a thread that is at `pc` in this code, with that stack pointer, will return through.
  Slot* return_slot_of_caller(const uint8_t* pc, Slot* stack) const;

  // For a frame, which back_end.hpp draws.
  static CompiledMethod& of_frame(const Slot* return_slot);
  const CodeSite* find_site(const Slot* return_slot) const;  // Null if the call has none.
  const CodeSite& site_of(const Slot* return_slot) const { return *find_site(return_slot); }
  bool is_marked_for_deoptimization(const Slot* return_slot) const;
  void mark_for_deoptimization(Slot* return_slot) const;

  // A frozen frame holds the code's *keeper*, an array of all that the code names. The code lasts as long as that does.
  // Makes it if need be, and so may collect.
  Ref keeper() {
    Ref* cell = keeper_cell_.load(std::memory_order_acquire);
    const Ref known = cell != nullptr ? std::atomic_ref(*cell).load() : Ref::null;
    return known != Ref::null ? known : make_keeper();
  }
  bool may_have_frozen_frames() const { return keeper_cell_ != nullptr && *keeper_cell_ != Ref::null; }

  Method& method;
  uint32_t id = 0;
  std::optional<LoopEntry> loop_entry;
  std::array<LowAddress, 2> entry_stream{};
  uint32_t frame_slots = 0;
  SiteTable table;                                                     // Its sites ascend by offset.
  std::vector<std::pair<const uint8_t*, const uint8_t*>> fault_traps;  // An instruction, and where its fault goes.
  WeakCells cells;
  std::vector<Method*> final_methods;
  std::vector<const Method*> methods;  // As ParseResult has them.
  uint32_t traps = 0;
  bool has_steps = false;     // Some of its methods are in the trace's scope.
  bool is_retired = false;    // No call starts in it any more.
  bool is_discarded = false;  // Nor may any frame go on in it.
  bool has_frames = false;    // As the latest collection found.

 private:
  const uint8_t* address_of(SectionKind kind, uint32_t offset) const { return section(kind).data() + offset; }
  const CodeSite* site_at(Slot return_address) const;
  Ref make_keeper();

  static constexpr uint32_t site_granule = 32;

  std::vector<uint32_t> first_sites_;  // For each granule of the code, the first site that is not before it.
  std::vector<StackDepth> depths_;
  std::atomic<Ref*> keeper_cell_ = nullptr;  // A weak root.
  uint32_t dead_entry_ = 0;
  LowAddress deopt_handler_ = 0;
};

// "a.B.run(I)V", with " @ 12" for a loop.
std::string name_of_code(const Method& method, const LoopEntry* loop_entry);

}  // namespace vm::opto
