#include "classfile/verify/stack_map.hpp"

#include <algorithm>
#include <utility>

namespace vm::verify {
namespace {

using Kind = VerificationType::Kind;

// The first frame type of each form.
enum FrameForm : uint8_t {
  one_stack_item = 64,
  reserved = 128,
  one_stack_item_extended = 247,
  chop = 248,
  same_extended = 251,
  append = 252,
  full = 255,
};

template <typename... Args>
[[noreturn]] void reject_unreadable(fmt::format_string<Args...> pattern, Args&&... arguments) {
  throw Rejection{vm::format(pattern, std::forward<Args>(arguments)...), {}, "java/lang/ClassFormatError", true};
}

}  // namespace

StackMap::StackMap(const MethodState& state) : state_(state) {
  const std::optional<Bytes> body = state.code.attributes.find(state.file.pool, "StackMapTable");
  if (!body || body->empty()) return;
  locals_.reserve(state.argument_slots + body->size() / 2 + 1);
  for (uint32_t index = 0; index < state.argument_slots; index++) add_local(state.frame.local(index));
  latest_.this_is_uninitialized = state.frame.this_is_uninitialized;
  ByteReader in(*body);
  try {
    const uint32_t count = in.u2();
    entries_.reserve(std::min<size_t>(count, body->size()));
    while (entries_.size() < count) read_entry(in);
  } catch (const ByteReader::Overrun&) {
    reject_unreadable("the StackMapTable ends in the middle of a frame");
  }
  if (in.remaining() != 0) reject_unreadable("the StackMapTable goes on after its last frame");
}

void StackMap::read_entry(ByteReader& in) {
  const uint8_t form = in.u1();
  if (form >= reserved && form < one_stack_item_extended) reject_unreadable("{} is no type of stack map frame", form);
  latest_.bci += (form < reserved ? form % one_stack_item : in.u2()) + (entries_.empty() ? 0 : 1);
  latest_.stack_start = static_cast<uint32_t>(stacks_.size());
  if (form == full) {
    latest_.local_count = 0;
    latest_.last_local = 0;
    latest_.this_is_uninitialized = false;
    read_locals(in, in.u2());
    read_stack(in, in.u2());
  } else if (form >= append) {
    read_locals(in, form - same_extended);
  } else if (form >= chop) {
    chop_locals(same_extended - form);
  } else if (form >= one_stack_item) {
    read_stack(in, 1);
  }
  latest_.stack_depth = static_cast<uint32_t>(stacks_.size()) - latest_.stack_start;
  const Code& code = state_.code;
  if (latest_.local_count > code.max_locals || latest_.stack_depth > code.max_stack) {
    reject_format("the stack map frame at {} has {} locals and {} stack slots, but max_locals is {} and max_stack {}",
                  latest_.bci, latest_.local_count, latest_.stack_depth, code.max_locals, code.max_stack);
  }
  if (!state_.starts_instruction(latest_.bci)) {
    reject("there is a stack map frame at {}, where no instruction starts", latest_.bci);
  }
  entries_.push_back(latest_);
}

VerificationType StackMap::read_type(ByteReader& in) {
  static constexpr Kind simple[] = {
      Kind::top, Kind::int_, Kind::float_, Kind::double_, Kind::long_, Kind::null, Kind::uninitialized_this};
  constexpr uint8_t object_tag = 7;
  constexpr uint8_t uninitialized_tag = 8;
  const uint8_t tag = in.u1();
  if (tag < object_tag) {
    latest_.this_is_uninitialized |= simple[tag] == Kind::uninitialized_this;
    return VerificationType(simple[tag]);
  }
  if (tag > uninitialized_tag) reject_unreadable("the stack map frame at {} has the unknown type {}", latest_.bci, tag);
  const uint16_t operand = in.u2();
  if (tag == object_tag) {
    if (state_.file.pool.tag(operand) == Tag::class_) return VerificationType(state_.file.pool.class_name(operand));
    reject_unreadable("the stack map frame at {} names constant {}, which is not a Class", latest_.bci, operand);
  }
  if (!state_.starts_instruction(operand) || state_.code.at(operand).code() != Bytecode::new_) {
    reject_format("the stack map frame at {} has an object made at {}, where there is no new", latest_.bci, operand);
  }
  return VerificationType(Kind::uninitialized, operand);
}

void StackMap::add_local(VerificationType type) {
  const auto node = static_cast<uint32_t>(locals_.size());
  const uint32_t previous = std::exchange(latest_.last_local, node);
  locals_.push_back({type, latest_.local_count++, previous, type.is_top() ? locals_[previous].last_usable : node});
}

void StackMap::read_locals(ByteReader& in, uint32_t count) {
  for (; count > 0; count--) {
    const VerificationType type = read_type(in);
    add_local(type);
    if (type.is_wide()) add_local(top_type);
  }
}

void StackMap::read_stack(ByteReader& in, uint32_t count) {
  for (; count > 0; count--) {
    stacks_.push_back(read_type(in));
    if (stacks_.back().is_wide()) stacks_.emplace_back();
  }
}

void StackMap::chop_locals(uint32_t count) {
  if (count == 0) return;
  const auto drop = [&] {
    latest_.last_local = locals_[latest_.last_local].previous;
    latest_.local_count--;
  };
  for (; count > 0; count--) {
    if (latest_.local_count == 0)
      reject_format("the stack map frame at {} drops more locals than there are", latest_.bci);
    drop();
    if (latest_.local_count > 0 && locals_[latest_.last_local].type.is_wide()) drop();
  }
  if (!std::exchange(latest_.this_is_uninitialized, false)) return;
  for_each_local(latest_, [&](uint32_t, VerificationType type) {
    latest_.this_is_uninitialized |= type.is(Kind::uninitialized_this);
  });
}

const StackMap::Entry* StackMap::find(uint32_t bci) const {
  const auto found =
      std::partition_point(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.bci < bci; });
  return found != entries_.end() && found->bci == bci ? &*found : nullptr;
}

void StackMap::expand(const Entry& entry, FrameTypes& frame) const {
  for_each_local(entry, [&](uint32_t index, VerificationType type) { frame.set_local(index, type); });
  frame.stack.assign(stack(entry).begin(), stack(entry).end());
  frame.this_is_uninitialized = entry.this_is_uninitialized;
  frame.handlers_are_due = true;
}

}  // namespace vm::verify
