// JVMTI: local variables.
#include <algorithm>
#include <vector>

#include "classfile/attributes.hpp"
#include "interp/translation.hpp"
#include "runtime/frame_kind.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/debugging/orders.hpp"
#include "service/jvmti/functions/stacks.hpp"
#include "service/jvmti/functions/threads.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

SlotType slot_type_for(BasicType type) {
  switch (type) {
    case BasicType::int_: return SlotType::int_;
    case BasicType::long_: return SlotType::long_;
    case BasicType::float_: return SlotType::float_;
    case BasicType::double_: return SlotType::double_;
    default: return SlotType::reference;
  }
}

// What the collector takes the slot for decides, with or without a table of variables.
Frame frame_with_local(const StackView& stack, jint depth, jint slot, BasicType type) {
  const Frame frame = frame_at_depth(stack, depth);
  require(frame.has_bci(), JVMTI_ERROR_OPAQUE_FRAME);
  require(slot >= 0 && slot < frame.method->code().max_locals, JVMTI_ERROR_INVALID_SLOT);
  const Place place = frame.is_in_stream() ? Stream::holding(frame.position).site_at(frame.position, frame.state).place
                                           : Place{0, static_cast<uint16_t>(frame.bci())};
  const SlotType held = Translation::of(*frame.method).type_flow().types_at(place)[slot];
  require(held != SlotType::unusable, JVMTI_ERROR_INVALID_SLOT);
  require(held == slot_type_for(type), JVMTI_ERROR_TYPE_MISMATCH);
  return frame;
}

Value read_local(ThreadObject thread, jint depth, jint slot, BasicType type) {
  Value value;
  with_still_thread(thread, [&](const StillThread& target) {
    const Frame frame = frame_with_local(target.stack, depth, slot, type);
    std::vector<Slot> room(frame_slots_of(frame.method->code()));
    Slot held = frame_kinds().of(frame.state).values_in(frame, room.data())[slot];
    for (const Orders::Write& write : Orders::of(target.settings).writes) {
      if (write.slot == static_cast<uint32_t>(slot) && write.height == frame_count_of(target.stack) - depth)
        held = write.value.slot();
    }
    value = value_in_slot(type, held);
  });
  return value;
}

void write_local(ThreadObject thread, jint depth, jint slot, BasicType type, Value value) {
  with_still_thread(thread, [&](const StillThread& target) {
    const Frame frame = frame_with_local(target.stack, depth, slot, type);
    const Method& method = *frame.method;
    const std::optional<LocalVariable> variable = local_variable_at(method.pool(), method.code(), slot, frame.bci());
    require(!variable || fits_descriptor(method, variable->descriptor.view(), value.handle()),
            JVMTI_ERROR_TYPE_MISMATCH);
    Orders& orders = Orders::of(target.settings);
    const jint height = frame_count_of(target.stack) - depth;
    std::erase_if(orders.writes,
                  [&](const auto& each) { return each.height == height && each.slot == static_cast<uint32_t>(slot); });
    const bool is_in_reach = frame.is_in_stream() && target.runner != nullptr;
    if (!is_in_reach) orders.writes.push_back({height, static_cast<uint32_t>(slot), HeldValue(type, value)});
    // That first settles the operands which the old value belongs in.
    Observer::get().follow_orders(orders);
    if (!is_in_reach) return;
    target.runner->note_frames_change();
    frame.slots[slot] = type == BasicType::reference ? to_slot(value.handle()) : value.bits();
  });
}

template <BasicType type, typename Number>
void get_local_number(ThreadObject thread, jint depth, jint slot, Number& value) {
  value = read_local(thread, depth, slot, type).as<Number>();
}

template <BasicType type, typename Number>
void set_local_number(ThreadObject thread, jint depth, jint slot, Number value) {
  write_local(thread, depth, slot, type, value);
}

void get_local_object(ThreadObject thread, jint depth, jint slot, jobject& value) {
  give(value, read_local(thread, depth, slot, BasicType::reference).handle());
}

void set_local_object(ThreadObject thread, jint depth, jint slot, jobject value) {
  write_local(thread, depth, slot, BasicType::reference, value != nullptr ? checked_object(value) : Handle());
}

void get_local_instance(ThreadObject thread, jint depth, jobject& value) {
  with_still_thread(thread, [&](const StillThread& target) {
    const Frame frame = frame_at_depth(target.stack, depth);
    require(!frame.method->flags().is_static(), JVMTI_ERROR_INVALID_SLOT);
    frame.has_bci() ? get_local_object(thread, depth, 0, value) : give(value, from_slot<Handle>(frame.slots[0]));
  });
}

}  // namespace

void add_local_functions(FunctionTable& table) {
  using enum BasicType;
  constexpr Capability needed = Capability::access_local_variables;
  table.GetLocalInstance = entry<get_local_instance, when_live, needed>;
  table.GetLocalObject = entry<get_local_object, when_live, needed>;
  table.GetLocalInt = entry<get_local_number<int_, jint>, when_live, needed>;
  table.GetLocalLong = entry<get_local_number<long_, jlong>, when_live, needed>;
  table.GetLocalFloat = entry<get_local_number<float_, jfloat>, when_live, needed>;
  table.GetLocalDouble = entry<get_local_number<double_, jdouble>, when_live, needed>;
  table.SetLocalObject = entry<set_local_object, when_live, needed>;
  table.SetLocalInt = entry<set_local_number<int_, jint>, when_live, needed>;
  table.SetLocalLong = entry<set_local_number<long_, jlong>, when_live, needed>;
  table.SetLocalFloat = entry<set_local_number<float_, jfloat>, when_live, needed>;
  table.SetLocalDouble = entry<set_local_number<double_, jdouble>, when_live, needed>;
}

}  // namespace vm::jvmti
