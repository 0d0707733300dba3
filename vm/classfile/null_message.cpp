#include "classfile/null_message.hpp"

#include "base/format.hpp"
#include "bytecode/stack_effect.hpp"
#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/operand_origins.hpp"

// Programs print and compare these messages, so their wording is HotSpot's to the letter.

namespace vm {
namespace {

using B = Bytecode;

// How many links of a chain such as a.b[0].c are named.
constexpr int longest_chain = 5;
// Indices may nest without limit, and each is a chain of its own.
constexpr int most_links_in_all = 200;

bool is_call(B code) { return info(code).is_invoke() && code != B::invokedynamic; }

// Drops the package of Object and String; in a parameter list, also of names that only begin as theirs do.
std::string abbreviated(std::string name, bool by_prefix) {
  for (const std::string_view common : {"java.lang.Object", "java.lang.String"}) {
    if (by_prefix ? name.starts_with(common) : name == common) return name.substr(common.rfind('.') + 1);
  }
  return name;
}

std::string_view member_name(const ConstantPool& pool, const Instruction& instruction) {
  return pool.name_and_type(instruction.pool_index()).name.view();
}

std::string qualified_name(const ConstantPool& pool, const Instruction& instruction) {
  const Symbol holder = pool.class_name(pool.class_index(instruction.pool_index()));
  return vm::format("{}.{}", abbreviated(with_dots(holder.view()), false), member_name(pool, instruction));
}

std::string called_method(const ConstantPool& pool, const Instruction& call) {
  std::string parameters;
  MethodDescriptor(pool.name_and_type(call.pool_index()).descriptor.view())
      .for_each_parameter([&](std::string_view type) {
        parameters += (parameters.empty() ? "" : ", ") + abbreviated(source_name_of_descriptor(type), true);
      });
  return vm::format("{}({})", qualified_name(pool, call), parameters);
}

std::optional<std::string> failed_action(const ConstantPool& pool, const Instruction& instruction) {
  const B code = instruction.code();
  const BytecodeInfo& row = instruction.info();
  const char* element = row.type == BasicType::byte ? "byte/boolean" : java_name(row.type);
  if (row.kind == BytecodeKind::array_load) return vm::format("Cannot load from {} array", element);
  if (row.kind == BytecodeKind::array_store) return vm::format("Cannot store to {} array", element);
  // An exception made at a constructor call is the program's own `new NullPointerException()`.
  if (row.is_invoke() && row.has_receiver() && member_name(pool, instruction) != "<init>") {
    return vm::format("Cannot invoke \"{}\"", called_method(pool, instruction));
  }
  switch (code) {
    case B::arraylength: return "Cannot read the array length";
    case B::athrow: return "Cannot throw exception";
    case B::monitorenter: return "Cannot enter synchronized block";
    case B::monitorexit: return "Cannot exit synchronized block";
    case B::getfield: return vm::format("Cannot read field \"{}\"", member_name(pool, instruction));
    case B::putfield: return vm::format("Cannot assign field \"{}\"", member_name(pool, instruction));
    default: return std::nullopt;
  }
}

// Writes the value that an instruction pushed as a Java expression.
class ExpressionWriter {
 public:
  ExpressionWriter(const ConstantPool& pool, const MethodInfo& method, const OperandOrigins& origins)
      : pool_(pool), method_(method), origins_(origins) {}

  std::optional<std::string> expression(const Instruction& source, int links_left) {
    const B code = source.code();
    if (code == B::aconst_null) return "null";
    if (source.kind() == BytecodeKind::constant && source.info().type == BasicType::int_) {
      return std::to_string(source.constant());
    }
    if (source.info().is_load()) return variable(source);
    if (is_call(code)) return called_method(pool_, source);
    if (code == B::getstatic) return qualified_name(pool_, source);
    if (code == B::getfield) {
      const std::optional<std::string> holder = operand(source, 0, links_left - 1);
      return (holder ? *holder + "." : "").append(member_name(pool_, source));
    }
    if (code != B::iaload && code != B::aaload) return std::nullopt;
    const std::string array = operand(source, 1, links_left - 1).value_or("<array>");
    return vm::format("{}[{}]", array, operand(source, 0, links_left).value_or("..."));
  }

 private:
  std::optional<std::string> operand(const Instruction& user, uint32_t depth, int links_left) {
    const std::optional<Instruction> source = origins_.origin(user.bci(), depth);
    if (!source || links_left == 0 || ++links_in_all_ > most_links_in_all) return std::nullopt;
    return expression(*source, links_left);
  }

  std::string variable(const Instruction& load) const {
    const uint32_t slot = load.local();
    if (const auto declared = local_variable_at(pool_, method_.code, slot, load.bci())) return declared->name.c_str();
    if (!origins_.may_have_stored(load.bci(), slot)) {
      uint32_t end = method_.flags.is_static() ? 0 : 1;
      if (slot < end) return "this";
      int position = 0;
      for (const std::string_view parameter : MethodDescriptor(method_.descriptor.view()).parameters()) {
        position++;
        end += slots_of(basic_type_of(parameter[0]));
        if (slot < end) return vm::format("<parameter{}>", position);
      }
    }
    return vm::format("<local{}>", slot);
  }

  const ConstantPool& pool_;
  const MethodInfo& method_;
  const OperandOrigins& origins_;
  int links_in_all_ = 0;
};

}  // namespace

std::optional<std::string> null_pointer_message(const ClassFile& file, const MethodInfo& method, uint32_t bci) {
  if (bci >= method.code.bytes.size()) return std::nullopt;
  const Instruction instruction = method.code.at(bci);
  std::optional<std::string> action = failed_action(file.pool, instruction);
  if (!action) return action;

  std::optional<OperandOrigins> origins;
  try {
    origins.emplace(file.pool, method.code, bci);
  } catch (const WorkBudget::Spent&) {
    return action;
  }
  // What may be null is always the deepest operand.
  const std::optional<Instruction> source =
      origins->origin(bci, StackEffect(instruction, file.pool).popped_slots() - 1);
  if (!source) return action;
  const auto culprit = ExpressionWriter(file.pool, method, *origins).expression(*source, longest_chain);
  if (!culprit) return action;
  return vm::format("{} because {}\"{}\" is null", *action, is_call(source->code()) ? "the return value of " : "",
                    *culprit);
}

}  // namespace vm
