#include "classfile/verify/effects.hpp"

#include <algorithm>
#include <array>

#include "bytecode/basic_type.hpp"
#include "classfile/instruction_text.hpp"

namespace vm::verify {
namespace {

using B = Bytecode;
using Kind = Type::Kind;

// Operands stay on the stack until the last check has passed, so that a report shows the frame as it was found.
class Effects {
 public:
  Effects(MethodState& state, const Instruction& instruction)
      : state_(state),
        types_(state.types),
        pool_(state.file.pool),
        frame_(state.frame),
        instruction_(instruction),
        code_(instruction.code()),
        opcode_(info(code_)),
        depth_(frame_.stack.size()) {}

  void apply() {
    if (opcode_.format == OperandFormat::implied_local || opcode_.format == OperandFormat::local) return move_local();
    if (is_between(B::iaload, B::saload) || is_between(B::iastore, B::sastore)) return access_array();
    if (is_between(B::getstatic, B::putfield)) return access_field();
    if (is_between(B::invokevirtual, B::invokedynamic)) return invoke();
    if (is_between(B::ireturn, B::return_)) return leave_method();
    if (opcode_.is_shuffle()) return shuffle();
    switch (code_) {
      case B::aconst_null: return finish(Type(Kind::null));
      case B::ldc:
      case B::ldc_w:
      case B::ldc2_w: return finish(constant_type());
      case B::iinc: load(Type(Kind::int_)); return;
      case B::jsr:
      case B::jsr_w: return finish(Type(Kind::return_address, instruction_.branch_target()));
      case B::new_: return new_object();
      case B::newarray:
      case B::anewarray:
      case B::multianewarray: return new_array();
      case B::arraylength:
        pop_if([](Type type) { return type.is(Kind::null) || type.is_array(); }, "an array");
        return finish(Type(Kind::int_));
      case B::athrow: pop(Type("java/lang/Throwable"_symbol)); return finish();
      case B::checkcast: pop_object(); return finish(Type(operand_class()));
      case B:: instanceof: pop_object(); return finish(Type(Kind::int_));
      default: return follow_table();
    }
  }

 private:
  bool is_between(B first, B last) const { return code_ >= first && code_ <= last; }
  Symbol operand_class() const { return pool_.class_name(instruction_.pool_index()); }
  Symbol member_class() const { return pool_.class_name(pool_.class_index(instruction_.pool_index())); }

  // The value on top of what has not been popped.
  Type peek() const {
    if (depth_ >= 2 && frame_.stack[depth_ - 2].is_wide()) return frame_.stack[depth_ - 2];
    return depth_ == 0 ? Type() : frame_.stack[depth_ - 1];
  }

  [[noreturn]] void reject_operand(const std::string& wanted) const {
    const std::string role = argument_ != 0 ? vm::format(" as argument {}", argument_) : "";
    if (depth_ == 0) reject("{} needs {}{}, but the stack has run out", opcode_.name, wanted, role);
    reject("{} needs {}{}, but finds {}{}", opcode_.name, wanted, role, peek().text(),
           peek().is_uninitialized() ? "; call its constructor first" : "");
  }

  Type pop(Type wanted) {
    const Type found = peek();
    if (!types_.is_assignable(found, wanted)) reject_operand(wanted.text());
    depth_ -= wanted.slots();
    return found;
  }

  template <typename Test>
  Type pop_if(Test is_suitable, const char* wanted) {
    const Type found = peek();
    if (!is_suitable(found)) reject_operand(wanted);
    depth_--;
    return found;
  }

  Type pop_reference() {
    return pop_if([](Type type) { return type.is_reference(); }, "a reference");
  }

  Type pop_object() {
    return pop_if([](Type type) { return type.is_initialized_reference(); }, "an object");
  }

  void make_room(size_t slots) {
    if (depth_ + slots > state_.code.max_stack) {
      reject("{} fills {} stack slots, but max_stack is {}", opcode_.name, depth_ + slots, state_.code.max_stack);
    }
    frame_.stack.resize(depth_);
  }

  // Drops the popped operands, and pushes the result unless it is `top`.
  void finish(Type result = Type()) {
    if (result.is_top()) return frame_.stack.resize(depth_);
    make_room(result.slots());
    frame_.stack.push_back(result);
    if (result.is_wide()) frame_.stack.emplace_back();
  }

  void follow_table() {
    const std::string_view pops = opcode_.pops();
    for (size_t i = pops.size(); i-- > 0;) pops[i] == 'L' ? pop_reference() : pop(Type::primitive(pops[i]));
    finish(opcode_.effect.back() == '>' ? Type() : Type::primitive(opcode_.effect.back()));
  }

  // The table's letters move in at most two groups, and the second starts with the letter pushed first.
  void shuffle() {
    const size_t count = opcode_.pops().size();
    const std::string_view pushes = opcode_.pushes();
    if (depth_ < count) reject("{} needs {} stack slots, but only {} are filled", opcode_.name, count, depth_);
    depth_ -= count;
    const size_t second_group = pushes.empty() ? 0 : pushes[0] - 'a';
    std::array<Type, 4> slots;
    for (size_t i = 0; i < count; i++) {
      slots[i] = frame_.stack[depth_ + i];
      if (!slots[i].is_top()) continue;
      const Type below = depth_ + i > 0 ? frame_.stack[depth_ + i - 1] : Type();
      if (!below.is_wide()) reject("{} finds a stack slot with no usable value", opcode_.name);
      if (i == 0 || i == second_group) reject("{} would split the two halves of a {}", opcode_.name, below.text());
    }
    make_room(pushes.size());
    for (const char letter : pushes) frame_.stack.push_back(slots[letter - 'a']);
  }

  [[noreturn]] void reject_local(const std::string& wanted) const {
    const uint32_t index = instruction_.local();
    const Type found = frame_.local(index);
    reject("{} needs {} in local {}, but finds {}{}", opcode_.name, wanted, index, found.text(),
           found.is_top() ? ": it is unset, overwritten in part, or not of one type on every path" : "");
  }

  Type load(Type wanted) const {
    if (frame_.local(instruction_.local()) != wanted) reject_local(wanted.text());
    return wanted;
  }

  void move_local() {
    const uint32_t index = instruction_.local();
    const std::string_view effect = opcode_.effect;
    if (code_ == B::ret) {
      if (!frame_.local(index).is(Kind::return_address)) reject_local("a return address");
    } else if (effect == ">L") {
      if (!frame_.local(index).is_reference()) reject_local("a reference");
      finish(frame_.local(index));
    } else if (effect[0] == '>') {
      finish(load(Type::primitive(effect[1])));
    } else {
      const auto is_storable = [](Type type) { return type.is_reference() || type.is(Kind::return_address); };
      frame_.store(index, effect[0] == 'L' ? pop_if(is_storable, "a reference") : pop(Type::primitive(effect[0])));
      finish();
    }
  }

  Type pop_array(char element) {
    const Type found = peek();
    if (found.is(Kind::null)) return pop_reference();
    if (element == 'L')
      return pop_if([](Type type) { return type.is_array_of_references(); }, "an array of references");
    const char actual = found.is_array() && !found.is_array_of_references() ? found.name().c_str()[1] : '\0';
    if (actual != element && (actual != 'Z' || element != 'B')) {
      reject_operand(vm::format("{}[]{}", java_name(basic_type_of(element)), element == 'B' ? " or boolean[]" : ""));
    }
    return pop_reference();
  }

  void access_array() {
    const bool is_store = code_ >= B::iastore;
    const char element = "IJFDLBCS"[static_cast<int>(code_) - static_cast<int>(is_store ? B::iastore : B::iaload)];
    if (is_store) element == 'L' ? pop_object() : pop(Type::primitive(element));
    pop(Type(Kind::int_));
    const Type array = pop_array(element);
    if (is_store) return finish();
    if (element != 'L') return finish(Type::primitive(element));
    finish(array.is(Kind::null) ? array : types_.element_of(array));
  }

  Type constant_type() {
    switch (pool_.tag(instruction_.pool_index())) {
      case Tag::integer: return Type(Kind::int_);
      case Tag::float_: return Type(Kind::float_);
      case Tag::long_: return Type(Kind::long_);
      case Tag::double_: return Type(Kind::double_);
      case Tag::string: return Type("java/lang/String"_symbol);
      case Tag::class_: return Type("java/lang/Class"_symbol);
      case Tag::method_handle: return Type("java/lang/invoke/MethodHandle"_symbol);
      case Tag::method_type: return Type("java/lang/invoke/MethodType"_symbol);
      default: return types_.signature(instruction_.pool_index()).result;
    }
  }

  void replace(Type uninitialized, Type replacement) {
    types_.budget.spend(frame_.stack.size() / 2);
    frame_.replace(uninitialized, replacement);
  }

  // An object from an earlier run of this `new` must not count as constructed when the next one is.
  void new_object() {
    const Type made(Kind::uninitialized, instruction_.bci());
    if (std::find(frame_.stack.begin(), frame_.stack.end(), made) != frame_.stack.end()) {
      reject("new runs again while its last object is still on the stack, uninitialized");
    }
    replace(made, Type());
    finish(made);
  }

  void new_array() {
    for (uint32_t left = code_ == B::multianewarray ? instruction_.dimensions() : 1; left > 0; left--) {
      pop(Type(Kind::int_));
    }
    if (code_ == B::multianewarray) return finish(Type(operand_class()));
    std::string name = "[";
    if (code_ == B::newarray) {
      name += descriptor_letter(static_cast<BasicType>(instruction_.immediate()));
    } else if (const std::string_view element = operand_class().view(); element[0] == '[') {
      name += element;
    } else {
      name.append("L").append(element).append(";");
    }
    finish(types_.named(name));
  }

  void leave_method() {
    const Type declared = state_.result;
    const char letter = code_ == B::return_ ? 'V' : opcode_.effect[0];
    if (letter == 'L' ? !declared.is_reference() : declared != Type::primitive(letter)) {
      reject("{} cannot end a method that returns {}", opcode_.name, declared.is_top() ? "void" : declared.text());
    }
    if (letter != 'V') pop(declared);
    if (frame_.this_is_uninitialized && state_.method.name == "<init>"_symbol) {
      reject("the constructor returns without having called super(...) or this(...)");
    }
    finish();
  }

  // Outside its package, a protected member may be used only on objects of the class that uses it.
  void check_protected_access(Type receiver) {
    const uint16_t index = instruction_.pool_index();
    if (receiver == types_.current() || !types_.is_foreign_protected(index)) return;
    const Type object("java/lang/Object"_symbol);
    if (receiver.is_array() && member_class() == object.name() && pool_.name_and_type(index).name == "clone"_symbol) {
      return;
    }
    if (receiver != object && types_.is_assignable(receiver, types_.current())) return;
    reject("{} is protected and in another package, so {} may use it only on its own instances, not on {}",
           constant_text(pool_, index), types_.current().text(), receiver.text());
  }

  // Before super(...), a constructor may set the fields that its class declares. Old files need only name the class.
  bool may_be_set_early() const {
    if (member_class() != state_.file.name) return false;
    const NameAndType wanted = pool_.name_and_type(instruction_.pool_index());
    return state_.file.major_version < 50 || state_.file.find_field(wanted.name, wanted.descriptor) != nullptr;
  }

  void access_field() {
    const Type type = types_.signature(instruction_.pool_index()).result;
    const bool is_put = code_ == B::putstatic || code_ == B::putfield;
    if (is_put) pop(type);
    if (code_ == B::putfield && peek().is(Kind::uninitialized_this) && may_be_set_early()) {
      pop_reference();
    } else if (code_ >= B::getfield) {
      check_protected_access(pop(Type(member_class())));
    }
    finish(is_put ? Type() : type);
  }

  void construct() {
    const Type object = pop_if([](Type type) { return type.is_uninitialized(); }, "an uninitialized object");
    const Symbol named = member_class();
    Type constructed = types_.current();
    if (object.is(Kind::uninitialized_this)) {
      if (named != state_.file.name && named != state_.file.super_name) {
        reject("a constructor must call one of its own class or its direct superclass, not of {}", Type(named).text());
      }
      frame_.this_is_uninitialized = false;
    } else {
      // A stack map may name a `new` further on, whose operand is still unchecked.
      const uint16_t index = state_.code.at(object.bci()).pool_index();
      constructed = Type(named);
      if (pool_.tag(index) != Tag::class_ || pool_.class_name(index) != named) {
        reject("the object from new {} cannot take a constructor of {}", constant_text(pool_, index),
               constructed.text());
      }
      check_protected_access(constructed);
    }
    finish();
    replace(object, constructed);
  }

  void check_special_class() {
    const ClassFile& file = state_.file;
    const Symbol named = member_class();
    if (named == file.name || named == file.super_name) return;
    if (std::find(file.interfaces.begin(), file.interfaces.end(), named) != file.interfaces.end()) return;
    if (pool_.tag(instruction_.pool_index()) == Tag::method_ref &&
        types_.is_assignable(types_.current(), Type(named))) {
      return;
    }
    reject("invokespecial must name this class, a superclass or a direct superinterface, not {}", Type(named).text());
  }

  void invoke() {
    const auto [parameters, result] = types_.signature(instruction_.pool_index());
    for (argument_ = parameters.size(); argument_ > 0; argument_--) pop(parameters[argument_ - 1]);
    if (is_constructor_call(pool_, instruction_)) return construct();
    if (code_ == B::invokespecial) {
      check_special_class();
      pop(types_.current());
    } else if (code_ == B::invokevirtual) {
      check_protected_access(pop(Type(member_class())));
    } else if (code_ == B::invokeinterface) {
      pop(Type(member_class()));
    }
    finish(result);
  }

  MethodState& state_;
  TypeSystem& types_;
  const ConstantPool& pool_;
  Frame& frame_;
  const Instruction& instruction_;
  B code_;
  const BytecodeInfo& opcode_;
  size_t depth_;         // Of the stack below what has been popped.
  size_t argument_ = 0;  // The one being popped, from 1.
};

}  // namespace

void apply_effects(MethodState& state, const Instruction& instruction) { Effects(state, instruction).apply(); }

bool is_constructor_call(const ConstantPool& pool, const Instruction& instruction) {
  return instruction.code() == B::invokespecial &&
         pool.string(pool.name_and_type_index(instruction.pool_index()))[0] == '<';
}

}  // namespace vm::verify
