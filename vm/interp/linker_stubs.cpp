// The linkers of method handles: invokeBasic and the linkTo methods. Each finds a Method and jumps to it, in the frame
// that the caller built for the linker.
#include <cstddef>

#include "interp/slow_paths.hpp"
#include "interp/stubs.hpp"
#include "object/klass.hpp"

namespace vm {

using enum Reg;
using enum BasicType;

void Stubs::load_linker_field(Reg to, Reg object, size_t which) {
  masm_.move_constant(t5, low_address(linker_offsets_) + which);
  masm_.load(int_, t5, {t5});
  masm_.arithmetic(Arithmetic::add, long_, t5, t5, heap);
  masm_.load(int_, to, {t5, 0, object, ref_shift});
}

// The MemberName is the linker's last argument. The target's frame simply does not count it.
void Stubs::pop_member_name(Reg member) {
  masm_.load(int_, member, at(t0, Method::argument_slots_offset));
  masm_.load(int_, member, {frame, -int32_t{sizeof(Slot)}, member, 3});
}

void Stubs::load_target(Reg member) {
  load_linker_field(t1, member, offsetof(LinkerOffsets, method));
  load_linker_field(t0, t1, offsetof(LinkerOffsets, vmtarget));
}

void Stubs::find_target_of_handle(Reg handle) {
  load_linker_field(t1, handle, offsetof(LinkerOffsets, form));
  load_linker_field(t1, t1, offsetof(LinkerOffsets, vmentry));
  load_target(t1);
}

void Stubs::find_target_of_member() {
  pop_member_name(t1);
  load_target(t1);
}

void Stubs::generate_linkers(StubAddresses& addresses) {
  addresses.linker_offsets = linker_offsets_ = new LinkerOffsets();
  const auto linker = [&](Linker which) -> LowAddress& { return addresses.linkers[static_cast<size_t>(which)]; };
  const auto load_receiver = [&](Reg to) {
    masm_.load(int_, to, {frame});
    masm_.branch(Condition::equal, int_, to, 0, null_receiver_);
  };

  stub("null_receiver", [&] {
    masm_.bind(null_receiver_);
    masm_.move_constant(t1, static_cast<uint64_t>(Fault::null_pointer));
    call_runtime(slow_path::raise, FrameState::entering, {t1});
  });
  linker(Linker::invoke_basic) = entry_stream("invoke_basic", [&] {
    load_receiver(t1);
    find_target_of_handle(t1);
    enter_method();
  });
  linker(Linker::link_to_static) = entry_stream("link_to_static", [&] {
    find_target_of_member();
    enter_method();
  });
  linker(Linker::link_to_special) = entry_stream("link_to_special", [&] {
    load_receiver(t1);
    find_target_of_member();
    enter_method();
  });
  linker(Linker::link_to_virtual) = linker(Linker::link_to_interface) = entry_stream("link_to_virtual", [&] {
    const Label by_selector = masm_.new_label();
    load_receiver(t4);
    masm_.load(int_, t4, in_object(t4, Object::klass_offset));
    pop_member_name(t1);
    load_linker_field(t1, t1, offsetof(LinkerOffsets, vmindex));
    // vmindex is an offset in the vtable plus one, or else a Selector, whose address is even.
    masm_.branch_on_bits(Condition::equal, t1, 1, by_selector);
    masm_.load(int_, t0, {t4, -1, t1});
    enter_method();
    masm_.bind(by_selector);
    probe_selector_table(t4, t1, selector_miss);
    enter_method();
  });
}

}  // namespace vm
