#include "debug/target/heap_writes.hpp"

#include "bytecode/stack_effect.hpp"
#include "object/klass.hpp"

namespace vm::debugger {
namespace {

std::string_view class_called(const Method& method, Instruction instruction) {
  if (!instruction.info().is_invoke() || instruction.code() == Bytecode::invokedynamic) return {};
  return method.pool().class_name(method.pool().class_index(instruction.pool_index())).view();
}

std::string_view member_named(const Method& method, Instruction instruction) {
  return method.pool().name_and_type(instruction.pool_index()).name.view();
}

std::optional<HeapWriter> writing_call(const Location& location, const Method& method, Instruction instruction) {
  using enum HeapWriter::Kind;
  const std::string_view holder = class_called(method, instruction);
  if (holder.empty() || (holder[0] != 'j')) return {};
  const uint32_t arguments = StackEffect(instruction, method.pool()).popped_slots();
  if (calls_unsafe(method, instruction, "put")) return HeapWriter{unsafe_put, arguments - 1};
  if (calls_unsafe(method, instruction, "compareAnd")) return HeapWriter{unsafe_swap, arguments - 1};
  if (calls_unsafe(method, instruction, "setMemory0")) return HeapWriter{other, arguments - 1};
  if (calls_unsafe(method, instruction, "copyMemory0") || calls_unsafe(method, instruction, "copySwapMemory0"))
    return HeapWriter{other, arguments - 4};
  if (location.kind != Location::Kind::element) return {};
  if (calls(method, instruction, "java/lang/System", "arraycopy")) return HeapWriter{arraycopy, 3};
  if (holder == "java/lang/reflect/Array" && member_named(method, instruction).starts_with("set"))
    return HeapWriter{other, arguments};
  return {};
}

}  // namespace

bool calls(const Method& method, Instruction instruction, std::string_view holder, std::string_view name) {
  return class_called(method, instruction) == holder && member_named(method, instruction) == name;
}

// The methods that are not native end in calls of those that are.
bool calls_unsafe(const Method& method, Instruction instruction, std::string_view start) {
  if (class_called(method, instruction) != "jdk/internal/misc/Unsafe") return false;
  const auto [name, descriptor] = method.pool().name_and_type(instruction.pool_index());
  if (!name.view().starts_with(start) || !descriptor.view().starts_with("(Ljava/lang/Object;J")) return false;
  std::string_view rest = name.view().substr(start.size());
  if (start == "compareAnd") {
    rest.remove_prefix(std::min(rest.size(), std::string_view(rest.starts_with("Set") ? "Set" : "Exchange").size()));
    return rest == "Int" || rest == "Long" || rest == "Reference";
  }
  if (rest.ends_with("Volatile")) rest.remove_suffix(std::string_view("Volatile").size());
  constexpr std::string_view endings[] = {"",    "Boolean", "Byte",  "Char",   "Short",
                                          "Int", "Long",    "Float", "Double", "Reference"};
  return std::ranges::find(endings, rest) != std::end(endings);
}

std::optional<HeapWriter> writer_of(const Location& location, const Method& method, Instruction instruction) {
  const auto popped = [&] { return StackEffect(instruction, method.pool()).popped_slots(); };
  switch (instruction.kind()) {
    case BytecodeKind::field_store: {
      const bool is_static = instruction.code() == Bytecode::putstatic;
      if (location.kind != (is_static ? Location::Kind::static_field : Location::Kind::field)) return {};
      if (member_named(method, instruction) != location.field) return {};
      return HeapWriter{HeapWriter::Kind::field, is_static ? 0 : popped()};
    }
    case BytecodeKind::array_store: {
      const BasicType stored = location.type == BasicType::boolean ? BasicType::byte : location.type;
      if (location.kind != Location::Kind::element || instruction.info().type != stored) return {};
      return HeapWriter{HeapWriter::Kind::element, popped()};
    }
    case BytecodeKind::invoke: return writing_call(location, method, instruction);
    default: return {};
  }
}

std::optional<bool> aims_at(const Location& location, HeapWriter writer, const Sight& sight) {
  const auto integer = [&](uint32_t depth) { return int64_t{from_slot<int32_t>(sight.operand(depth).bits)}; };
  switch (writer.kind) {
    case HeapWriter::Kind::field: return true;
    case HeapWriter::Kind::element: return integer(writer.object_depth - 1) == location.index;
    case HeapWriter::Kind::arraycopy: return location.index >= integer(2) && location.index < integer(2) + integer(1);
    case HeapWriter::Kind::unsafe_put:
      if (sight.operand(writer.object_depth - 1).bits == location.offset) return true;
      return {};
    default: return {};
  }
}

}  // namespace vm::debugger
