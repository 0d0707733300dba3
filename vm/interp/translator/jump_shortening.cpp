#include "interp/template_table.hpp"
#include "interp/translator/translator.hpp"

namespace vm {
namespace {

constexpr size_t longest_copy = 3;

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

// `iinc`, then a branch that compares the same local, is one instruction.
void fuse_increment(std::vector<Operation>& operations) {
  if (operations.size() < 2) return;
  const Operation& increment = operations[operations.size() - 2];
  Operation& branch = operations.back();
  Operand& counter = branch.operands[0];
  if (increment.id != Bytecode::iinc || !TemplateTable::get()[branch.id].forms.operands[0].has(Form::incremented) ||
      counter.form != Form::slot || counter.slot * sizeof(Slot) != increment.fixed_words[0]) {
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

void shorten(Program& program, Block& block, std::optional<Place> following) {
  if (!block.next) return;
  if (block.next != following) block.next = final_target(program, *block.next);
  if (!ends_in_branch(block) && block.next != following) {
    const Block& target = program.blocks.at(*block.next);
    if (&target != &block && is_worth_copying(target)) {
      block.operations.insert(block.operations.end(), target.operations.begin(), target.operations.end());
      block.next = target.next;
      // The copy is usually a loop's test, which mostly falls into the body. That way must not need a jump.
      if (ends_in_branch(block) && block.next != following && block.next < block.operations.back().target) invert_branch(block);
    }
  }
  if (!ends_in_branch(block)) return;
  if (block.operations.back().target == following) invert_branch(block);
  block.operations.back().target = final_target(program, *block.operations.back().target);
  fuse_increment(block.operations);
}

}  // namespace

// Backwards, so that a loop's `continue` block has its test before the jumps to it are looked at.
void shorten_jumps(Program& program) {
  std::optional<Place> following;
  for (auto entry = program.blocks.rbegin(); entry != program.blocks.rend(); ++entry) {
    shorten(program, entry->second, following);
    following = entry->first;
  }
}

}  // namespace vm
