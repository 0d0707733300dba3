// Saves dispatches between neighbouring operations and blocks, once every block has its operations.
#include <algorithm>

#include "base/settings/techniques.hpp"
#include "interp/template_table.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

constexpr size_t longest_copy = 3;

const Forms& forms_of(const Operation& operation) { return template_of(operation.id).forms; }

bool ends_in_branch(const Block& block) {
  return block.next && !block.operations.empty() && block.operations.back().target;
}

// Jump threading: passes over blocks that do nothing. A loop of them is left alone, and so is a label that a
// loop may need for its poll.
BlockId final_target(const Program& program, BlockId place) {
  for (int hops = 0; hops < 4; hops++) {
    const Block& block = program.blocks.at(place);
    if (!block.operations.empty() || !block.next || (place.part == 0 && block.next->part != 0)) break;
    place = *block.next;
  }
  return place;
}

size_t work_of(const Block& block) {
  return std::ranges::count_if(block.operations, [](const Operation& operation) {
    return operation.id != Quick::charge && operation.id != Quick::charge_steps;
  });
}

// A counter or an access site must stay at its label, and a label in one place.
bool is_worth_copying(const Block& block) {
  return !block.operations.empty() && work_of(block) <= longest_copy &&
         std::ranges::none_of(block.operations, &Operation::has_label) && !is_countdown(block.operations[0]) &&
         block.operations[0].id != Quick::charge_at_access && block.operations[0].id != Quick::profile_loop &&
         (!block.next || ends_in_branch(block)) && !block.operations.back().switch_table;
}

// Where two blocks have been joined, the first may end by putting a value in its home for the second to take.
void forward_move(Operations& operations, size_t second, uint32_t first_home) {
  if (second == 0 || !is_move(operations[second - 1])) return;
  const Operation& move = operations[second - 1];
  Operation& user = operations[second];
  Operand& operand = user.operands[0];
  if (user.resolver || move.retry || forms_of(user).operand_count != 1 || !operand.is_last_use ||
      operand.slot != move.result.slot || operand.type != move.result.type ||
      !forms_of(user).operands[0].has(move.operands[0].form) || user.place.copy != move.place.copy) {
    return;
  }
  user.unwritten_homes |= home_bit(operand.slot, first_home);
  operand = move.operands[0];
  operations.erase(operations.begin() + static_cast<ptrdiff_t>(second) - 1);
}

// If the operation adds a constant or another slot to `slot`, or subtracts a slot, the operand that does the same.
std::optional<Operand> as_updating_operand(const Operation& operation, uint32_t slot) {
  Operand update = Operand::in_slot(BasicType::int_, slot);
  if (operation.id == Bytecode::iinc) {
    const auto [local, amount] = operation.words.as<layout::Increment>();
    if (local != frame_offset(slot)) return {};
    update.form = Form::incremented;
    update.value = static_cast<uint32_t>(amount);
    return update;
  }
  const auto is_slot = [&](const Operand& operand) { return operand.form == Form::slot && operand.slot == slot; };
  if ((operation.id != Bytecode::iadd && operation.id != Bytecode::isub) || !is_slot(operation.operands[0]) ||
      operation.operands[1].form != Form::slot || !is_slot(operation.result)) {
    return {};
  }
  update.form = operation.id == Bytecode::iadd ? Form::raised : Form::lowered;
  update.value = operation.operands[1].slot;
  return update;
}

// The update of a loop's counter and the branch that compares it become one instruction.
void fuse_counter_update(Operations& operations) {
  Operand& counter = operations.back().operands[0];
  if (operations.size() < 2 || counter.form != Form::slot || counter.is_last_use) return;
  const std::optional<Operand> update = as_updating_operand(operations[operations.size() - 2], counter.slot);
  if (!update || !forms_of(operations.back()).operands[0].has(update->form)) return;
  counter = *update;
  operations.erase(operations.end() - 2);
}

void fuse_return(Operations& operations) {
  if (operations.size() < 2) return;
  const TemplateId exit = operations.back().id;
  Operation& producer = operations[operations.size() - 2];
  if (!exit.is_bytecode() || !info(exit.bytecode()).returns_value() ||
      !feeds(producer, operations.back().operands[0]) || !forms_of(producer).result.has(Form::returned)) {
    return;
  }
  producer.result.form = Form::returned;
  operations.pop_back();
}

// Makes `sum` do the multiplication too. The fused instruction reads the term last. That keeps the order of faults,
// because a term that could fault before a factor has been settled already.
bool absorb_product(const Operation& product, Operation& sum) {
  if (product.id != Bytecode::imul && product.id != Bytecode::dmul) return false;
  const bool is_right = feeds(product, sum.operands[1]);
  if (!is_right && !feeds(product, sum.operands[0])) return false;
  Operation fused = sum;
  if (sum.id == Bytecode::iadd || sum.id == Bytecode::dadd) {
    fused.id = template_named(sum.id == Bytecode::iadd ? "add_int_product" : "add_product");
  } else if (sum.id == Bytecode::dsub && is_right) {
    fused.id = template_named("subtract_product");
  } else {
    return false;
  }
  if (product.retry) fused.retry = product.retry;
  fused.operands = {product.operands[0], product.operands[1], sum.operands[is_right ? 0 : 1]};
  if (!has_variant_for(fused.id, fused)) return false;
  sum = fused;
  return true;
}

void fuse_products(Operations& operations) {
  size_t kept = 0;
  for (size_t i = 0; i < operations.size(); i++) {
    if (i + 1 < operations.size() && absorb_product(operations[i], operations[i + 1])) continue;
    if (kept++ != i) operations[kept - 1] = operations[i];
  }
  operations.resize(kept);
}

void invert_branch(Block& block) {
  Operation& branch = block.operations.back();
  branch.id = branch.id.opposite_branch();
  std::swap(branch.target, block.next);
}

// A backward branch polls, and so must lead to a label.
bool leads_to_parts(const Program& program, const Block& block) {
  bool found = false;
  if (program.mode.is_tuned)
    for_each_successor(program, block, [&](BlockId successor) { found |= successor.part != 0; });
  return found;
}

// Where a block that is only a test of its operand goes for this value.
std::optional<BlockId> outcome_of(const Program& program, const Block& block, int32_t value) {
  const Operation& test = block.operations[0];
  if (test.id == Bytecode::tableswitch) {
    const auto [lowest, count] = test.words.as<layout::TableSwitch>();
    const uint32_t index = static_cast<uint32_t>(value) - static_cast<uint32_t>(lowest);
    return index < count ? program.switch_tables[*test.switch_table].targets[index] : test.target;
  }
  if (!test.id.is_bytecode() || info(test.id.bytecode()).kind != BytecodeKind::branch ||
      forms_of(test).operand_count != 1)
    return {};
  return holds(info(test.id.bytecode()).implied.condition, value) ? test.target : block.next;
}

// A constant that is passed on only to be tested, as by an inlined predicate, decides the test here.
void thread_constant(Program& program, BlockId id, Block& block) {
  const BlockId next = final_target(program, *block.next);
  Block& target = program.blocks.at(next);
  if (block.operations.empty() || target.operations.size() != 1 || next <= id) return;
  const Operation& move = block.operations.back();
  if (!is_move(move) || move.operands[0].form != Form::immediate || !feeds(move, target.operations[0].operands[0]))
    return;
  if (const auto outcome = outcome_of(program, target, static_cast<int32_t>(move.operands[0].value))) {
    block.next = outcome;
    block.operations.pop_back();
    target.runs -= std::min(target.runs, block.runs);
  }
}

// Only forwards, because a switch that polls needs a label at each of its targets.
void thread_cases(Program& program, BlockId id, Operation& operation) {
  const auto thread = [&](BlockId& target) {
    if (const BlockId last = final_target(program, target); last > id) target = last;
  };
  thread(*operation.target);
  std::ranges::for_each(program.switch_tables[*operation.switch_table].targets, thread);
}

// Tail duplication: a short block is copied in place of the jump to it. For a loop's test, this is loop inversion.
void copy_successor(Program& program, BlockId id, Block& block, std::optional<BlockId> following) {
  const Block& target = program.blocks.at(*block.next);
  if (*block.next <= id && leads_to_parts(program, target)) return;
  // Falling into a block costs nothing, unless it is only there to return a value that this one has at hand.
  const bool gains = block.next != following || (!target.next && !block.operations.empty() && target.entry_depth != 0);
  if (!gains || &target == &block || !is_worth_copying(target)) return;
  const size_t seam = block.operations.size();
  block.operations.insert(block.operations.end(), target.operations.begin(), target.operations.end());
  block.next = target.next;
  forward_move(block.operations, seam, program.method.code().max_locals);
  // The copy is usually a loop's test, which mostly falls into the body. That way must not need a jump.
  if (ends_in_branch(block) && block.next != following && block.next < block.operations.back().target)
    invert_branch(block);
}

void shorten_jump(Program& program, BlockId id, Block& block, std::optional<BlockId> following) {
  if (program.mode.is_tuned) thread_constant(program, id, block);
  if (block.next != following) block.next = final_target(program, *block.next);
  if (!ends_in_branch(block)) copy_successor(program, id, block, following);
  if (!ends_in_branch(block)) return;
  if (block.operations.back().target == following) invert_branch(block);
  block.operations.back().target = final_target(program, *block.operations.back().target);
}

}  // namespace

// Backwards, so that a loop's `continue` block has its test before the jumps to it are looked at.
void improve_by_peephole(Program& program) {
  std::optional<BlockId> following;
  for (auto entry = program.blocks.rbegin(); entry != program.blocks.rend(); ++entry) {
    Block& block = entry->second;
    if (entry->first.is_aside()) continue;
    if (uses(Technique::product_fusion)) fuse_products(block.operations);
    if (block.next && uses(Technique::jump_shortening)) shorten_jump(program, entry->first, block, following);
    if (program.mode.is_tuned && uses(Technique::jump_shortening) && !block.next &&
        block.operations.back().switch_table)
      thread_cases(program, entry->first, block.operations.back());
    if (ends_in_branch(block) && uses(Technique::increment_fusion)) fuse_counter_update(block.operations);
    if (!block.next && uses(Technique::return_fusion)) fuse_return(block.operations);
    following = entry->first;
  }
}

}  // namespace vm
