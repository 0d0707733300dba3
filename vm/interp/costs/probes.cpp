#include "interp/costs/probes.hpp"

#include <algorithm>
#include <string_view>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "bytecode/stack_effect.hpp"
#include "interp/costs/gates.hpp"
#include "interp/costs/library_state.hpp"
#include "interp/interpreter.hpp"
#include "interp/quickening.hpp"
#include "interp/slow_paths.hpp"
#include "loader/resolution.hpp"
#include "runtime/uncounted_scope.hpp"

namespace vm {
namespace {

bool is_one_of(Symbol name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name.view()) != names.end();
}

// The library's atomic and ordered accesses all end in these natives.
std::optional<Probe> probe_of_unsafe_call(const ConstantPool& pool, Instruction call) {
  if (pool.class_name(pool.class_index(call.pool_index())) != "jdk/internal/misc/Unsafe"_symbol) return {};
  const Symbol name = pool.name_and_type(call.pool_index()).name;
  const uint32_t depth = StackEffect(call, pool).popped_slots() - 1;
  if (is_one_of(name, {"getReference", "getReferenceVolatile"}))
    return Probe{ProbeKind::read, ProbedPlace::unsafe, depth};
  if (is_one_of(name,
                {"putReference", "putReferenceVolatile", "compareAndSetReference", "compareAndExchangeReference"}))
    return Probe{ProbeKind::write, ProbedPlace::unsafe, depth};
  return {};
}

// A constructor fills an object that nothing else has seen yet.
std::optional<Probe> probe_of_access(const Method& method, Instruction instruction) {
  using enum ProbeKind;
  const auto of_field = [&](Probe probe) {
    const BasicType type = basic_type_of(method.pool().descriptor(instruction.pool_index())[0]);
    return type == BasicType::reference || type == BasicType::boolean ? std::optional(probe) : std::nullopt;
  };
  switch (instruction.code()) {
    case Bytecode::getstatic: return of_field({read, ProbedPlace::static_field});
    case Bytecode::putstatic: return of_field({write, ProbedPlace::static_field});
    case Bytecode::getfield: return of_field({read, ProbedPlace::field, 1});
    case Bytecode::putfield: return method.is_constructor() ? std::nullopt : of_field({write, ProbedPlace::field, 2});
    case Bytecode::aaload: return Probe{read, ProbedPlace::element, 2};
    case Bytecode::aastore: return Probe{write, ProbedPlace::element, 3};
    case Bytecode::invokevirtual: return probe_of_unsafe_call(method.pool(), instruction);
    default: return {};
  }
}

bool may_miss_or_fill(const Method& method) {
  for (const Instruction instruction : method.code().instructions()) {
    if (instruction.info().is_invoke() || probe_of_access(method, instruction)) return true;
  }
  return false;
}

bool starts_handler(const Code& code, uint32_t bci) {
  for (size_t i = 0; i < code.handler_count; i++) {
    if (code.handler(i).handler == bci) return true;
  }
  return false;
}

void add_probes_for_first_uses(const Method& method, Instruction instruction, std::vector<Probe>& probes) {
  const bool is_callers = is_callers_class(*method.holder());
  if (is_callers && instruction.bci() == 0) probes.push_back({ProbeKind::callback});
  if (starts_handler(method.code(), instruction.bci())) probes.push_back({ProbeKind::catch_});
  if (instruction.kind() == BytecodeKind::return_ && (is_callers || may_miss_or_fill(method)))
    probes.push_back({ProbeKind::return_});
  if (const std::optional<Probe> access = is_callers ? std::nullopt : probe_of_access(method, instruction))
    probes.push_back(*access);
}

// Every executor of the library passes its tasks through a BlockingQueue or a ForkJoinPool's WorkQueue.
std::optional<Probe> probe_for_tasks(const Method& method, Instruction instruction) {
  const Klass& holder = *method.holder();
  if (holder.package() != "java/util/concurrent"_symbol || method.flags().is_static()) return {};
  const auto is = [&](std::string_view name) {
    return holder.name().view().substr(holder.package().view().size() + 1) == name;
  };
  const bool is_queue = std::ranges::any_of(holder.all_interfaces(), [](const Klass* interface) {
    return interface->name() == "java/util/concurrent/BlockingQueue"_symbol;
  });
  const Symbol name = method.name();
  if (instruction.code() == Bytecode::areturn && is_queue && is_one_of(name, {"take", "poll"}))
    return Probe{.kind = ProbeKind::take_over, .object_depth = 1};
  if (instruction.bci() != 0) return {};
  const bool is_work_queue = is("ForkJoinPool$WorkQueue");
  if ((is_queue && is_one_of(name, {"put", "offer", "add", "transfer"})) ||
      (is_work_queue && is_one_of(name, {"push", "lockedPush"}))) {
    if (method.descriptor().view().starts_with("(L")) return Probe{.kind = ProbeKind::hand_over, .object_local = 1};
  }
  if (is("ForkJoinTask") && name == "doExec") return Probe{.kind = ProbeKind::take_over, .object_local = 0};
  if ((is("ThreadPoolExecutor") && name == "getTask") || (is_work_queue && name == "topLevelExec"))
    return Probe{ProbeKind::end_of_task};
  return {};
}

void probe_access(ProbeKind kind, ProbedPlace place, ProbeOperands operands) {
  Thread& thread = Thread::current();
  if (operands.object == Ref::null) return;
  Object* object = Object::at(operands.object);
  const uint64_t offset = place == ProbedPlace::element
                              ? Object::ref_element_offset(static_cast<uint32_t>(operands.position))
                              : operands.position;
  const bool is_field = place == ProbedPlace::field || place == ProbedPlace::static_field;
  if (!is_field && offset > object->size() - sizeof(Ref)) return;
  LibraryState& library = *Interpreter::get().library_state;
  if (kind == ProbeKind::read) {
    if (thread.probes.wants_misses == 0 || (!is_field && object->field<Ref>(offset) != Ref::null)) return;
    if (const std::optional<CellAccess> read = library.read(object, offset))
      StepAccount::of(thread).first_uses.note_read(*read);
  } else if (const auto fill = library.write(object, offset, operands.value);
             fill && thread.probes.wants_callbacks != 0) {
    gates::refund(StepAccount::of(thread).first_uses.note_fill(*fill));
  }
}

// Resolves it as the instruction is about to.
const Field& field_of_instruction(Method& method, Instruction instruction) {
  const Field* field = try_resolve_field(&method, instruction.code(), instruction.pool_index());
  if (field != nullptr && (!field->flags.is_static() || field->holder->is_initialized())) return *field;
  const UncountedScope uncounted;
  quicken(method, instruction);
  return *resolve_field(&method, instruction.code(), instruction.pool_index());
}

}  // namespace

std::vector<Probe> probes_before(const Method& method, Instruction instruction) {
  std::vector<Probe> probes;
  if (!BytecodeTracer::has_gate()) return probes;
  if (options().trace.measures_costs) add_probes_for_first_uses(method, instruction, probes);
  if (const std::optional<Probe> probe = probe_for_tasks(method, instruction)) probes.push_back(*probe);
  return probes;
}

void run_probe(ProbeKind kind, ProbedPlace place, ProbeOperands operands) {
  const UnfailingAllocation unfailing("while a cost was measured");
  const auto first_uses = []() -> FirstUses& { return StepAccount::of(Thread::current()).first_uses; };
  switch (kind) {
    case ProbeKind::callback: return first_uses().note_callback();
    case ProbeKind::catch_: return first_uses().note_catch();
    case ProbeKind::return_: return gates::refund(first_uses().note_return());
    case ProbeKind::read:
    case ProbeKind::write: return probe_access(kind, place, operands);
    case ProbeKind::hand_over: return gates::hand_over(operands.object);
    case ProbeKind::take_over: return gates::take_over(operands.object);
    case ProbeKind::end_of_task: return gates::end_task();
  }
}

void note_appendix(const Ref* appendix) {
  LibraryState* library = Interpreter::get().library_state.get();
  if (library == nullptr || appendix == nullptr) return;
  const UnfailingAllocation unfailing("while a call site was linked");
  library->own_appendix(*appendix);
}

void run_probe_in_stream() {
  slow_path::guarded([] {
    const FrameAnchor anchor = Thread::current().anchor;
    const auto& words = words_at<layout::Probe>(anchor.position);
    const auto place = static_cast<ProbedPlace>(words.place);
    const Slot* object = anchor.frame + words.object / sizeof(Slot);
    ProbeOperands operands;
    const Field* field = nullptr;
    if (place == ProbedPlace::field || place == ProbedPlace::static_field) {
      Method& method = *from_low<Method>(words.method);
      field = &field_of_instruction(method, method.code().at(words.bci));
    }
    operands.object = place == ProbedPlace::static_field ? field->holder->mirror().ref() : static_cast<Ref>(*object);
    operands.position = field != nullptr ? field->offset : object[1];
    operands.value = static_cast<uint32_t>(anchor.frame[words.value / sizeof(Slot)]);
    run_probe(static_cast<ProbeKind>(words.kind), place, operands);
  });
}

}  // namespace vm
