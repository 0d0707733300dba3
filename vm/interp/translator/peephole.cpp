// Saves dispatches between neighbouring operations and blocks, once every block has its operations.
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

// Jump threading: passes over blocks that do nothing. A loop of them is left alone.
Place final_target(const Program& program, Place place) {
  for (int hops = 0; hops < 4; hops++) {
    const Block& block = program.blocks.at(place);
    if (!block.operations.empty() || !block.next) break;
    place = *block.next;
  }
  return place;
}

size_t work_of(const Block& block) {
  return std::ranges::count_if(block.operations, [](const Operation& operation) {
    return operation.id != Quick::charge && operation.id != Quick::charge_steps;
  });
}

// A counter must stay at its label, and a label in one place.
bool is_worth_copying(const Block& block) {
  return !block.operations.empty() && work_of(block) <= longest_copy &&
         std::ranges::none_of(block.operations, &Operation::has_label) &&
         block.operations[0].id != Quick::count_block && block.operations[0].id != Quick::profile_loop &&
         (!block.next || ends_in_branch(block)) && !block.operations.back().switch_table;
}

bool is_move(const Operation& operation) { return operation.id == move_template(operation.result.type); }

// Where two blocks have been joined, the first may end by putting a value in its home for the second to take.
void forward_move(Operations& operations, size_t second, uint32_t first_home) {
  if (second == 0 || !is_move(operations[second - 1])) return;
  const Operation& move = operations[second - 1];
  Operation& user = operations[second];
  Operand& operand = user.operands[0];
  if (user.resolver || forms_of(user).operand_count != 1 || !operand.is_last_use || operand.slot != move.result.slot ||
      operand.type != move.result.type || !forms_of(user).operands[0].has(move.operands[0].form) ||
      user.place.copy != move.place.copy) {
    return;
  }
  user.unwritten_homes |= 1U << (operand.slot - first_home);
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

bool feeds(const Operation& producer, const Operand& operand) {
  return operand.is_last_use && producer.result.form == Form::slot && producer.result.slot == operand.slot &&
         producer.result.type == operand.type && !producer.resolver;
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

// Tail duplication: a short block is copied in place of the jump to it. For a loop's test, this is loop inversion.
void copy_successor(Program& program, Block& block, std::optional<Place> following) {
  const Block& target = program.blocks.at(*block.next);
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

void shorten_jump(Program& program, Block& block, std::optional<Place> following) {
  if (block.next != following) block.next = final_target(program, *block.next);
  if (!ends_in_branch(block)) copy_successor(program, block, following);
  if (!ends_in_branch(block)) return;
  if (block.operations.back().target == following) invert_branch(block);
  block.operations.back().target = final_target(program, *block.operations.back().target);
}

}  // namespace

// Backwards, so that a loop's `continue` block has its test before the jumps to it are looked at.
void improve_by_peephole(Program& program) {
  std::optional<Place> following;
  for (auto entry = program.blocks.rbegin(); entry != program.blocks.rend(); ++entry) {
    Block& block = entry->second;
    if (uses(Technique::product_fusion)) fuse_products(block.operations);
    if (block.next && uses(Technique::jump_shortening)) shorten_jump(program, block, following);
    if (ends_in_branch(block) && uses(Technique::increment_fusion)) fuse_counter_update(block.operations);
    if (!block.next && uses(Technique::return_fusion)) fuse_return(block.operations);
    following = entry->first;
  }
}

}  // namespace vm
