#include "runtime/turns/spin_loops.hpp"

#include <algorithm>
#include <string_view>

#include "object/klass.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

constexpr uint32_t longest_spin_loop = 48;  // Bytes.
constexpr int deepest_spin_loop = 6;        // Frames. An atomic access may go through a VarHandle.

bool may_be_part_of_spin(const Method& method, Instruction instruction) {
  if (instruction.info().writes_local()) return false;
  if (instruction.kind() == BytecodeKind::array_store || instruction.kind() == BytecodeKind::field_store) return false;
  if (!instruction.info().is_invoke()) return true;
  if (instruction.code() == Bytecode::invokedynamic) return false;
  const ConstantPool& pool = method.file().pool;
  const std::string_view holder = pool.class_name(pool.class_index(instruction.pool_index())).view();
  return holder == "java/lang/Thread" || holder == "java/lang/invoke/VarHandle" ||
         holder.starts_with("java/util/concurrent/atomic/Atomic");
}

bool spins_at(const Method& method, uint32_t bci) {
  const MethodBody& body = method.code();
  const auto size = static_cast<uint32_t>(body.bytes.size());
  for (uint32_t at = bci; at < std::min(size, bci + longest_spin_loop); at = body.at(at).next_bci()) {
    const Instruction last = body.at(at);
    if (!last.info().is_conditional_branch() && last.kind() != BytecodeKind::jump) continue;
    const uint32_t start = last.branch_target();
    if (start > bci) continue;
    if (at - start > longest_spin_loop) return false;
    for (const Instruction instruction : body.instructions(start, at)) {
      if (!may_be_part_of_spin(method, instruction)) return false;
    }
    return true;
  }
  return false;
}

}  // namespace

bool is_in_spin_loop() {
  FrameIterator frame;
  for (int depth = 0; depth < deepest_spin_loop && !frame.done(); depth++, frame.next()) {
    if (frame->has_bci() && spins_at(*frame->method, frame->bci())) return true;
  }
  return false;
}

}  // namespace vm
