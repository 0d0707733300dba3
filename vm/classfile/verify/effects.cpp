#include "classfile/verify/effects.hpp"

#include <algorithm>
#include <array>

#include "bytecode/basic_type.hpp"
#include "bytecode/stack_effect.hpp"
#include "classfile/instruction_text.hpp"

namespace vm::verify {
namespace {

using B = Bytecode;
using K = BytecodeKind;
using Kind = VerificationType::Kind;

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
    switch (opcode_.kind) {
      case K::constant: return finish(code_ == B::aconst_null ? null_type : VerificationType::primitive(opcode_.type));
      case K::pool_constant: return finish(constant_type());
      case K::load: return load_local();
      case K::store: return store_local();
      case K::increment: return expect_local(int_type);
      case K::array_load:
      case K::array_store: return access_array();
      case K::shuffle: return shuffle();
      case K::subroutine_call: return finish(VerificationType(Kind::return_address, instruction_.branch_target()));
      case K::subroutine_return:
        if (!frame_.local(instruction_.local()).is(Kind::return_address)) reject_local("a return address");
        return;
      case K::return_: return leave_method();
      case K::throw_: pop(VerificationType("java/lang/Throwable"_symbol)); return finish();
      case K::field_load:
      case K::field_store: return access_field();
      case K::invoke: return invoke();
      case K::new_object: return new_object();
      case K::new_array: return new_array();
      case K::array_length:
        pop_if([](VerificationType type) { return type.is(Kind::null) || type.is_array(); }, "an array");
        return finish(int_type);
      case K::type_test:
        pop_object();
        return finish(code_ == B::checkcast ? VerificationType(operand_class()) : int_type);
      default: return follow_table();
    }
  }

 private:
  Symbol operand_class() const { return pool_.class_name(instruction_.pool_index()); }
  Symbol member_class() const { return pool_.class_name(pool_.class_index(instruction_.pool_index())); }

  // The value on top of what has not been popped.
  VerificationType peek() const {
    if (depth_ >= 2 && frame_.stack[depth_ - 2].is_wide()) return frame_.stack[depth_ - 2];
    return depth_ == 0 ? top_type : frame_.stack[depth_ - 1];
  }

  [[noreturn]] void reject_operand(const std::string& wanted) const {
    const std::string role = argument_ != 0 ? vm::format(" as argument {}", argument_) : "";
    if (depth_ == 0) reject("{} needs {}{}, but the stack has run out", opcode_.name, wanted, role);
    reject("{} needs {}{}, but finds {}{}", opcode_.name, wanted, role, peek().text(),
           peek().is_uninitialized() ? "; call its constructor first" : "");
  }

  VerificationType pop(VerificationType wanted) {
    const VerificationType found = peek();
    if (!types_.is_assignable(found, wanted)) reject_operand(wanted.text());
    depth_ -= wanted.slots();
    return found;
  }

  template <typename Test>
  VerificationType pop_if(Test is_suitable, const char* wanted) {
    const VerificationType found = peek();
    if (!is_suitable(found)) reject_operand(wanted);
    depth_--;
    return found;
  }

  VerificationType pop_reference() {
    return pop_if([](VerificationType type) { return type.is_reference(); }, "a reference");
  }

  VerificationType pop_object() {
    return pop_if([](VerificationType type) { return type.is_initialized_reference(); }, "an object");
  }

  [[noreturn]] void reject_depth(size_t depth) const {
    reject("{} fills {} stack slots, but max_stack is {}", opcode_.name, depth, state_.code.max_stack);
  }

  [[gnu::always_inline]] void make_room(size_t slots) {
    if (depth_ + slots > state_.code.max_stack) reject_depth(depth_ + slots);
    drop_popped();
  }

  void drop_popped() { frame_.stack.erase(frame_.stack.begin() + static_cast<ptrdiff_t>(depth_), frame_.stack.end()); }

  // Drops the popped operands, and pushes the result unless it is `top`.
  [[gnu::always_inline]] void finish(VerificationType result = top_type) {
    if (result.is_top()) return drop_popped();
    make_room(result.slots());
    frame_.stack.push_back(result);
    if (result.is_wide()) frame_.stack.emplace_back();
  }

  // For an instruction that takes any reference, so that its stack effect says all.
  void follow_table() {
    const StackEffect effect(instruction_, pool_);
    for (size_t i = effect.operands().size(); i-- > 0;) {
      const BasicType operand = effect.operands()[i];
      operand == BasicType::reference ? pop_reference() : pop(VerificationType::primitive(operand));
    }
    finish(VerificationType::primitive(effect.result()));
  }

  // A shuffle moves its slots in at most two groups, and the second starts with the slot that is pushed first.
  // No long or double may lie across the start of a group.
  void shuffle() {
    const size_t count = opcode_.popped_slots;
    if (depth_ < count) reject("{} needs {} stack slots, but only {} are filled", opcode_.name, count, depth_);
    depth_ -= count;
    const size_t second_group = opcode_.pushed_slots == 0 ? 0 : opcode_.shuffle_source(0);
    std::array<VerificationType, 4> slots;
    for (size_t i = 0; i < count; i++) {
      slots[i] = frame_.stack[depth_ + i];
      if (!slots[i].is_top()) continue;
      const VerificationType below = depth_ + i > 0 ? frame_.stack[depth_ + i - 1] : top_type;
      if (!below.is_wide()) reject("{} finds a stack slot with no usable value", opcode_.name);
      if (i == 0 || i == second_group) reject("{} would split the two halves of a {}", opcode_.name, below.text());
    }
    make_room(opcode_.pushed_slots);
    for (size_t i = 0; i < opcode_.pushed_slots; i++) frame_.stack.push_back(slots[opcode_.shuffle_source(i)]);
  }

  [[noreturn]] void reject_local(const std::string& wanted) const {
    const uint32_t index = instruction_.local();
    const VerificationType found = frame_.local(index);
    reject("{} needs {} in local {}, but finds {}{}", opcode_.name, wanted, index, found.text(),
           found.is_top() ? ": it is unset, overwritten in part, or not of one type on every path" : "");
  }

  void expect_local(VerificationType wanted) const {
    if (frame_.local(instruction_.local()) != wanted) reject_local(wanted.text());
  }

  void load_local() {
    const VerificationType found = frame_.local(instruction_.local());
    if (opcode_.type != BasicType::reference) {
      expect_local(VerificationType::primitive(opcode_.type));
    } else if (!found.is_reference()) {
      reject_local("a reference");
    }
    finish(found);
  }

  void store_local() {
    const auto is_storable = [](VerificationType type) { return type.is_reference() || type.is(Kind::return_address); };
    const bool is_reference = opcode_.type == BasicType::reference;
    frame_.store(instruction_.local(),
                 is_reference ? pop_if(is_storable, "a reference") : pop(VerificationType::primitive(opcode_.type)));
    finish();
  }

  VerificationType pop_array(BasicType element) {
    const VerificationType found = peek();
    if (found.is(Kind::null)) return pop_reference();
    if (element == BasicType::reference)
      return pop_if([](VerificationType type) { return type.is_array_of_references(); }, "an array of references");
    const bool holds_primitives = found.is_array() && !found.is_array_of_references();
    const BasicType actual = holds_primitives ? basic_type_of(found.name().c_str()[1]) : BasicType::void_;
    const bool takes_booleans = element == BasicType::byte;
    if (actual != element && !(takes_booleans && actual == BasicType::boolean)) {
      reject_operand(vm::format("{}[]{}", java_name(element), takes_booleans ? " or boolean[]" : ""));
    }
    return pop_reference();
  }

  void access_array() {
    const bool is_store = opcode_.kind == K::array_store;
    const BasicType element = opcode_.type;
    if (is_store) element == BasicType::reference ? pop_object() : pop(VerificationType::primitive(element));
    pop(int_type);
    const VerificationType array = pop_array(element);
    if (is_store) return finish();
    if (element != BasicType::reference) return finish(VerificationType::primitive(element));
    finish(array.is(Kind::null) ? array : types_.element_of(array));
  }

  VerificationType constant_type() {
    switch (pool_.tag(instruction_.pool_index())) {
      case Tag::string: return VerificationType("java/lang/String"_symbol);
      case Tag::class_: return VerificationType("java/lang/Class"_symbol);
      case Tag::method_handle: return VerificationType("java/lang/invoke/MethodHandle"_symbol);
      case Tag::method_type: return VerificationType("java/lang/invoke/MethodType"_symbol);
      case Tag::dynamic: return types_.signature(instruction_.pool_index()).result;
      default: return VerificationType::primitive(StackEffect(instruction_, pool_).result());
    }
  }

  void replace(VerificationType uninitialized, VerificationType replacement) {
    types_.budget.spend(frame_.stack.size() / 2);
    frame_.replace(uninitialized, replacement);
  }

  // An object from an earlier run of this `new` must not count as constructed when the next one is.
  void new_object() {
    const VerificationType made(Kind::uninitialized, instruction_.bci());
    if (std::find(frame_.stack.begin(), frame_.stack.end(), made) != frame_.stack.end()) {
      reject("new runs again while its last object is still on the stack, uninitialized");
    }
    replace(made, top_type);
    finish(made);
  }

  void new_array() {
    for (uint32_t left = code_ == B::multianewarray ? instruction_.dimensions() : 1; left > 0; left--) {
      pop(int_type);
    }
    if (code_ == B::multianewarray) return finish(VerificationType(operand_class()));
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
    const VerificationType declared = state_.result;
    if (opcode_.type == BasicType::reference ? !declared.is_reference()
                                             : declared != VerificationType::primitive(opcode_.type)) {
      reject("{} cannot end a method that returns {}", opcode_.name, declared.is_top() ? "void" : declared.text());
    }
    if (opcode_.returns_value()) pop(declared);
    if (frame_.this_is_uninitialized && state_.method.name == "<init>"_symbol) {
      reject("the constructor returns without having called super(...) or this(...)");
    }
    finish();
  }

  // Outside its package, a protected member may be used only on objects of the class that uses it.
  void check_protected_access(VerificationType receiver) {
    const uint16_t index = instruction_.pool_index();
    if (receiver == types_.current() || !types_.is_foreign_protected(index)) return;
    const VerificationType object("java/lang/Object"_symbol);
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
    const VerificationType type = types_.signature(instruction_.pool_index()).result;
    const bool is_put = opcode_.kind == K::field_store;
    if (is_put) pop(type);
    if (code_ == B::putfield && peek().is(Kind::uninitialized_this) && may_be_set_early()) {
      pop_reference();
    } else if (opcode_.has_receiver()) {
      check_protected_access(pop(VerificationType(member_class())));
    }
    finish(is_put ? top_type : type);
  }

  void construct() {
    const VerificationType object =
        pop_if([](VerificationType type) { return type.is_uninitialized(); }, "an uninitialized object");
    const Symbol named = member_class();
    VerificationType constructed = types_.current();
    if (object.is(Kind::uninitialized_this)) {
      if (named != state_.file.name && named != state_.file.super_name) {
        reject("a constructor must call one of its own class or its direct superclass, not of {}",
               VerificationType(named).text());
      }
      frame_.this_is_uninitialized = false;
    } else {
      // A stack map may name a `new` further on, whose operand is still unchecked.
      const uint16_t index = state_.code.at(object.bci()).pool_index();
      constructed = VerificationType(named);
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
        types_.is_assignable(types_.current(), VerificationType(named))) {
      return;
    }
    reject("invokespecial must name this class, a superclass or a direct superinterface, not {}",
           VerificationType(named).text());
  }

  void invoke() {
    const auto [parameters, result] = types_.signature(instruction_.pool_index());
    for (argument_ = parameters.size(); argument_ > 0; argument_--) pop(parameters[argument_ - 1]);
    if (is_constructor_call(pool_, instruction_)) return construct();
    if (code_ == B::invokespecial) {
      check_special_class();
      pop(types_.current());
    } else if (code_ == B::invokevirtual) {
      check_protected_access(pop(VerificationType(member_class())));
    } else if (code_ == B::invokeinterface) {
      pop(VerificationType(member_class()));
    }
    finish(result);
  }

  MethodState& state_;
  TypeSystem& types_;
  const ConstantPool& pool_;
  FrameTypes& frame_;
  const Instruction& instruction_;
  B code_;
  const BytecodeInfo& opcode_;
  size_t depth_;         // Of the stack below what has been popped.
  size_t argument_ = 0;  // The one being popped, from 1.
};

}  // namespace

void apply_effects(MethodState& state, const Instruction& instruction) { Effects(state, instruction).apply(); }

}  // namespace vm::verify
