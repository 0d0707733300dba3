// Saves the dispatches of jumps and moves, once every block has its operations.
#include "base/techniques.hpp"
#include "interp/template_table.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

constexpr size_t longest_copy = 3;

const Forms& forms_of(const Operation& operation) { return TemplateTable::get()[operation.id].forms; }

bool ends_in_branch(const Block& block) { return block.next && !block.operations.empty() && block.operations.back().target; }

// Steps over blocks that do nothing. A loop of them is left alone.
Place final_target(const Program& program, Place place) {
  for (int hops = 0; hops < 4; hops++) {
    const Block& block = program.blocks.at(place);
    if (!block.operations.empty() || !block.next) break;
    place = *block.next;
  }
  return place;
}

// A counter must stay at its label.
bool is_worth_copying(const Block& block) {
  return !block.operations.empty() && block.operations.size() <= longest_copy && block.operations[0].id != Quick::count_block &&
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
      operand.type != move.result.type ||
      !forms_of(user).operands[0].has(move.operands[0].form) || user.place.copy != move.place.copy) {
    return;
  }
  user.unwritten_homes |= 1U << (operand.slot - first_home);
  operand = move.operands[0];
  operations.erase(operations.begin() + static_cast<ptrdiff_t>(second) - 1);
}

// `iinc`, then a branch that compares the same local, is one instruction.
void fuse_increment(Operations& operations) {
  if (operations.size() < 2) return;
  const Operation& increment = operations[operations.size() - 2];
  Operation& branch = operations.back();
  Operand& counter = branch.operands[0];
  if (increment.id != Bytecode::iinc || !forms_of(branch).operands[0].has(Form::incremented) || counter.form != Form::slot ||
      counter.slot * sizeof(Slot) != increment.fixed_words[0]) {
    return;
  }
  counter.form = Form::incremented;
  counter.value = increment.fixed_words[1];
  operations.erase(operations.end() - 2);
}

void invert_branch(Block& block) {
  Operation& branch = block.operations.back();
  branch.id = branch.id.opposite_branch();
  std::swap(branch.target, block.next);
}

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
  if (ends_in_branch(block) && block.next != following && block.next < block.operations.back().target) invert_branch(block);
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
    if (block.next && uses(Technique::jump_shortening)) shorten_jump(program, block, following);
    if (ends_in_branch(block) && uses(Technique::increment_fusion)) fuse_increment(block.operations);
    following = entry->first;
  }
}

}  // namespace vm
