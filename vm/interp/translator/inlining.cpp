// Copies an Inlinable's operations in place of a hot call. Its slots lie where its frame would be, but an argument that
// it only reads stays in the caller's slot. The call itself moves to a block at the stream's end.
#include <algorithm>
#include <map>

#include "interp/stream.hpp"
#include "interp/translator/block_translator.hpp"
#include "interp/translator/inlinable.hpp"
#include "interp/translator/tuning_passes.hpp"
#include "loader/resolution.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

using enum Bytecode;

// A method that the call may find, and the test for it.
struct Choice {
  const Inlinable* callee;
  std::optional<Fused> guard;
  FixedWords guard_words;
  uint32_t runs;
};

// A stream may name only classes that live as long as its own.
bool outlives(const Klass& klass, const Klass& user) {
  const LoaderData& data = klass.loader_data();
  return &data == &user.loader_data() || &data == &user.loader() || (&data == &klass.loader() && data.is_pinned());
}

uint32_t share_of(uint64_t runs, uint64_t part, uint64_t whole) {
  return static_cast<uint32_t>(whole == 0 ? runs : runs * std::min(part, whole) / whole);
}

// The operation that puts what a return would leave in `result`.
Operation result_of(Operation exit, BasicType type, const Operand& result) {
  Operand& value = exit.operands[0];
  exit.result = result;
  exit.id = move_template(value.type);
  if (size_of(type) >= 4) return exit;
  if (value.form == Form::immediate) {
    const auto bits = static_cast<int32_t>(value.value);
    const int32_t narrowed = type == BasicType::boolean ? bits & 1
                             : type == BasicType::byte  ? static_cast<int8_t>(bits)
                             : type == BasicType::char_ ? static_cast<uint16_t>(bits)
                                                        : static_cast<int16_t>(bits);
    value.value = static_cast<uint32_t>(narrowed);
    return exit;
  }
  exit.id = type == BasicType::boolean ? iand : type == BasicType::byte ? i2b : type == BasicType::char_ ? i2c : i2s;
  if (type == BasicType::boolean) exit.operands[1] = Operand::constant(BasicType::int_, 1);
  return exit;
}

// Replaces one call.
class Splice {
 public:
  Splice(Program& program, BlockId id, size_t index)
      : program_(program),
        id_(id),
        block_(&program.blocks.at(id)),
        call_(block_->operations[index]),
        rest_{0,
              Operations(block_->operations.begin() + static_cast<ptrdiff_t>(index) + 1, block_->operations.end(),
                         program.arena.get()),
              block_->next, block_->runs},
        aside_({BlockId::aside, call_.place.bci}, 1),
        after_(id) {
    block_->operations.resize(index);
  }

  void run(const std::vector<Choice>& choices) {
    for (const Choice& choice : choices) after_.part += choice.callee->usual_blocks.size() + (choice.guard ? 1 : 0);
    for (uint32_t i = argument_slots(); i-- != 0;) {
      if (call_.operands[i].form != Form::slot) pass_argument(i);
    }
    uint32_t calls = rest_.runs;
    for (const Choice& choice : choices) {
      const Inlinable& callee = *choice.callee;
      calls -= std::min(
          calls, choice.runs - share_of(choice.runs, callee.unusual_runs, callee.program.blocks.begin()->second.runs));
      add_guard(choice, &choice == &choices.back());
      add_body(choice);
      start_part(rest_.runs - std::min(rest_.runs, choice.runs));
    }
    block_->operations = std::move(rest_.operations);
    block_->next = rest_.next;
    block_->runs = rest_.runs;
    program_.blocks.emplace(aside_, Block{0, Operations(1, call_, program_.arena.get()), after_, calls});
  }

 private:
  uint32_t argument_slots() const { return template_of(call_.id).forms.operand_count; }
  uint32_t scratch(uint32_t slot) const { return frame_slots_of(program_.method.code()) + Frame::link_slots + slot; }
  uint32_t slot_of_argument(uint32_t i) const {
    return call_.operands[i].form == Form::slot ? call_.operands[i].slot : scratch(i);
  }
  BlockId later_part(size_t distance) const { return {id_.place, static_cast<uint16_t>(id_.part + distance)}; }

  void start_part(uint32_t runs) {
    id_ = later_part(1);
    block_ = &program_.blocks.emplace(id_, Block{0, Operations(program_.arena.get()), {}, runs}).first->second;
  }

  Operation& add(Operation operation, bool may_fail) {
    operation.place = call_.place;
    operation.unwritten_homes = call_.unwritten_homes;
    operation.retry = may_fail ? std::optional(aside_) : std::nullopt;
    return block_->operations.emplace_back(operation);
  }

  // The call may still need the argument, so this is not its last use.
  void pass_argument(uint32_t i) {
    Operand value = call_.operands[i];
    value.is_last_use = false;
    if (value.type == BasicType::void_) value.type = BasicType::long_;
    Operation move;
    move.id = move_template(value.type);
    move.operands[0] = value;
    move.result = Operand::in_slot(value.type, scratch(i));
    if (value.form == Form::sum) {
      move.id = iadd;
      move.operands = {Operand::in_slot(value.type, value.slot), Operand::constant(value.type, value.value)};
    }
    add(move, value.may_fault);
  }

  void add_guard(const Choice& choice, bool is_last) {
    if (!takes_receiver(call_.id.call_kind())) return;
    Operation test;
    test.id = choice.guard ? TemplateId(*choice.guard, Condition::not_equal) : Quick::check_not_null;
    test.words = choice.guard_words;
    test.operands[0] = Operand::in_slot(BasicType::reference, slot_of_argument(0));
    Operation& added = add(test, true);
    if (!choice.guard) return;
    added.target = is_last ? aside_ : later_part(choice.callee->usual_blocks.size() + 1);
    block_->next = later_part(1);
    start_part(choice.runs);
  }

  // The callee's first block joins the current one.
  void add_body(const Choice& choice) {
    const Inlinable& callee = *choice.callee;
    for (uint32_t i = 0; i < argument_slots(); i++) {
      const bool needs_copy = call_.operands[i].form == Form::slot && callee.writes_slot(i);
      if (needs_copy) pass_argument(i);
      arguments_[i] = needs_copy ? scratch(i) : slot_of_argument(i);
    }
    parts_.clear();
    for (const BlockId id : callee.usual_blocks) parts_.emplace(id, later_part(parts_.size()));
    const Block& first = callee.program.blocks.begin()->second;
    for (const BlockId id : callee.usual_blocks) {
      const Block& block = callee.program.blocks.at(id);
      if (&block != &first) start_part(share_of(choice.runs, block.runs, first.runs));
      for (const Operation& operation : block.operations) add_operation(callee, operation);
      block_->next = block.next ? part_for(*block.next) : after_;
      if (!block.next && block.operations.back().switch_table) block_->next.reset();
    }
  }

  BlockId part_for(BlockId callees) const {
    const auto found = parts_.find(callees);
    return found != parts_.end() ? found->second : aside_;
  }

  uint32_t slot_for(uint64_t callees) const {
    return callees < argument_slots() ? arguments_[callees] : scratch(static_cast<uint32_t>(callees));
  }

  void renumber(Operand& operand) const {
    if (operand.has_slot()) operand.slot = slot_for(operand.slot);
    if (operand.has_second_slot()) operand.value = slot_for(operand.value);
    operand.bci = call_.place.bci;
  }

  void add_operation(const Inlinable& callee, Operation operation) {
    if (operation.id == return_) return;
    const bool may_fail = callee.may_fail(operation);
    for (Operand& operand : operation.operands) renumber(operand);
    renumber(operation.result);
    if (is_increment(operation)) {
      const auto [local, amount] = operation.words.as<layout::Increment>();
      operation.words = layout::Increment{frame_offset(slot_for(local / sizeof(Slot))), amount};
    }
    if (operation.switch_table) {
      SwitchTable table = callee.program.switch_tables[*operation.switch_table];
      for (BlockId& target : table.targets) target = part_for(target);
      operation.switch_table = static_cast<uint32_t>(program_.switch_tables.size());
      program_.switch_tables.push_back(std::move(table));
    }
    if (operation.target) operation.target = part_for(*operation.target);
    if (operation.result.form == Form::returned) operation.result = call_.result;
    if (!operation.target && template_of(operation.id).has(Template::transfers)) {
      operation = result_of(operation, callee.program.method.signature().result_type(), call_.result);
      if (redirect_producer(operation)) return;
    }
    add(operation, may_fail);
  }

  // Store folding, for a result that the last operation has just computed.
  bool redirect_producer(const Operation& move) {
    if (!is_move(move) || block_->operations.empty() || !feeds(block_->operations.back(), move.operands[0]))
      return false;
    block_->operations.back().result = move.result;
    return true;
  }

  Program& program_;
  BlockId id_;
  Block* block_;  // The part that is being filled.
  const Operation call_;
  Block rest_;  // What followed the call.
  const BlockId aside_;
  BlockId after_;
  std::array<uint32_t, max_operands> arguments_{};  // The slot of each.
  std::map<BlockId, BlockId> parts_;                // By the callee's blocks.
};

class Inliner {
 public:
  explicit Inliner(Program& program) : program_(program), profile_(find_profile(program.method)) {}

  // A splice adds blocks after the current one, and the last of them has the calls that are left.
  void run() {
    constexpr size_t most_blocks = 2000;
    for (auto entry = program_.blocks.begin(); entry != program_.blocks.end() && !entry->first.is_aside(); ++entry) {
      const Block& block = entry->second;
      for (size_t i = 0; i < block.operations.size() && is_hot(block) && program_.blocks.size() < most_blocks; i++) {
        const std::vector<Choice> choices = choices_for(block.operations[i], block.runs);
        if (choices.empty()) continue;
        for (const Choice& choice : choices) note_inlined(choice.callee->program);
        Splice(program_, entry->first, i).run(choices);
        break;
      }
    }
  }

 private:
  void note_inlined(const Program& callee) {
    std::vector<const Method*>& folded = program_.folded_methods;
    folded.push_back(&callee.method);
    folded.insert(folded.end(), callee.folded_methods.begin(), callee.folded_methods.end());
  }

  const Inlinable* inlinable(Method& callee) {
    if (callee.is_constructor() && may_construct_finalizable(program_.method, callee)) return nullptr;
    auto found = callees_.find(&callee);
    if (found == callees_.end())
      found = callees_.emplace(&callee, Inlinable::of(callee, program_.mode.inlining_depth + 1)).first;
    return found->second ? &*found->second : nullptr;
  }

  std::vector<Choice> choices_for(const Operation& call, uint32_t runs) {
    if (!call.id.is_call() || call.resolver || is_linked(call.id.call_kind())) return {};
    const std::optional<CallTarget> target = try_resolve_call(&program_.method, call.place.bci);
    if (!target || target->method->argument_slots() > max_operands) return {};
    Method& named = *target->method;
    const bool is_direct = target->dispatch == CallTarget::Dispatch::direct;
    if (!is_direct &&
        (target->dispatch == CallTarget::Dispatch::selector || named.is_overridden() || named.flags().is_abstract()))
      return choices_by_profile(*target, call.place.bci, runs);
    const Inlinable* callee = inlinable(named);
    if (callee == nullptr) return {};
    if (is_direct) return {{callee, {}, {}, runs}};
    return {{callee, Fused::test_method, layout::MethodGuard{named.vtable_offset(), low_address(&named)}, runs}};
  }

  // Any other receiver pays for the guards, so most must pass one.
  std::vector<Choice> choices_by_profile(const CallTarget& target, uint32_t bci, uint32_t runs) {
    const ReceiverCounts* live = profile_ != nullptr ? profile_->receivers_at(bci) : nullptr;
    if (live == nullptr) return {};
    ReceiverCounts receivers = *live;
    std::ranges::sort(receivers.classes, std::greater(), &ReceiverCounts::Row::count);
    const bool by_vtable = target.dispatch == CallTarget::Dispatch::vtable;
    std::vector<Choice> choices;
    uint64_t passing = 0;
    for (const auto& [address, count] : receivers.classes) {
      const Klass* klass = from_low<Klass>(address);
      if (klass == nullptr || uint64_t{count} * 8 < receivers.total() || !outlives(*klass, *program_.method.holder()))
        continue;
      Method* method = target_in(klass, target);
      const Inlinable* callee = method != nullptr ? inlinable(*method) : nullptr;
      if (callee == nullptr) continue;
      passing += count;
      const uint32_t share = share_of(runs, count, receivers.total());
      if (!by_vtable) {
        choices.push_back({callee, Fused::test_class, layout::ClassGuard{address}, share});
      } else if (!choices.empty() && choices[0].callee == callee) {
        choices[0].runs += share;
      } else {
        choices.push_back({callee, Fused::test_method,
                           layout::MethodGuard{target.method->vtable_offset(), low_address(method)}, share});
      }
    }
    if (passing * 3 < receivers.total() * 2) choices.clear();
    return choices;
  }

  Program& program_;
  const Profile* const profile_;
  std::map<const Method*, std::optional<Inlinable>> callees_;
};

}  // namespace

void inline_calls(Program& program) { Inliner(program).run(); }

}  // namespace vm
