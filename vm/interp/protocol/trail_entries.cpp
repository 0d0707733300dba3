#include "interp/protocol/trail_entries.hpp"

#include "interp/addresses.hpp"
#include "interp/trail.hpp"

namespace vm::protocol {

void add_to_trail(MacroAssembler& masm, Source run, int32_t distance, Reg top, Reg scratch) {
  const Address trail_top = in_thread(offsetof(ThreadContext, trail_top));
  const Address run_word = at(top, offsetof(TrailEntry, run_address));
  masm.load(BasicType::long_, top, trail_top);
  if (const auto* word = std::get_if<Address>(&run)) {
    masm.load(BasicType::int_, scratch, *word);
    masm.store(BasicType::int_, run_word, scratch);
  } else {
    masm.store(BasicType::int_, run_word, std::get<int32_t>(run));
  }
  if (distance != 0) masm.load_address(scratch, {Reg::frame, distance});
  masm.store(BasicType::int_, at(top, offsetof(TrailEntry, frame)), distance != 0 ? scratch : Reg::frame);
  masm.load_address(top, at(top, sizeof(TrailEntry)));
  masm.store(BasicType::long_, trail_top, top);
}

}  // namespace vm::protocol
