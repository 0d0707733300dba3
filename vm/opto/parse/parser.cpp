// Enters and leaves methods, and walks their blocks and loops.
#include "opto/parse/parser.hpp"

#include <algorithm>
#include <utility>

#include "interp/bytecode_tracer.hpp"
#include "interp/translation.hpp"
#include "interp/tripwires.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/options/commanded_methods.hpp"
#include "opto/tiers/method_history.hpp"
#include "runtime/library_frames.hpp"

namespace vm::opto {
namespace {

BasicType kind_of(SlotType type) {
  using enum BasicType;
  constexpr BasicType kinds[] = {void_, int_, long_, float_, double_, reference};
  return kinds[static_cast<size_t>(type)];
}

}  // namespace

ParseResult parse(const ParseRequest& request, Graph& graph, ValueNumbering& values, Assumptions& assumptions) {
  return Parser(request, graph, values, assumptions).run();
}

const char* reason_to_interpret(const Method& method) {
  if (is_commanded(Directive::exclude, method)) return "a CompileCommand excludes it";
  if (frame_slots_of(method.code()) * sizeof(Slot) > Thread::unchecked_frame_size) return "its frame is too large";
  if (method.is_object_constructor()) return "it registers finalizers";
  return is_privilege_boundary(method) ? "the VM reads its frame" : nullptr;
}

ParseResult Parser::run() {
  path_ = {graph_.start(), graph_.start(), 1, 0, {}};
  if (request_.method.linker() != Linker::none) {
    parse_linker();
  } else {
    Scope scope = make_scope(request_.method, request_.loop_entry != nullptr ? request_.loop_entry->bci : 0, nullptr);
    scope_ = &scope;
    if (request_.loop_entry != nullptr) {
      enter_at_loop(*request_.loop_entry);
    } else {
      enter_method(parameters_of(request_.method));
    }
    parse_blocks();
    scope_ = nullptr;
  }
  // A loop whose back edge was never reached is no loop.
  for (Node* node : graph_.nodes()) {
    if (node->op == Op::loop && node->input_count() == 1) graph_.dissolve(node);
  }
  graph_.sweep();
  return std::move(result_);
}

Scope Parser::make_scope(Method& method, uint32_t entry_bci, StateNode* caller_state) {
  const BytecodeFlow& flow = flows_.try_emplace({&method, entry_bci}, method, entry_bci).first->second;
  Scope scope{scope_, method, flow, find_profile(method), caller_state};
  scope.frame_slots = (scope_ != nullptr ? scope_->frame_slots : 0) + frame_slots_of(method.code()) + Frame::link_slots;
  scope.is_in_scope = BytecodeTracer::is_in_scope(method);
  result_.has_steps |= scope.is_in_scope;
  note_parsed(method);
  scope.bci = entry_bci;
  scope.arrivals.resize(flow.blocks.size());
  // On-stack replacement happens only in a long loop, so that loop counts as running many times.
  const float runs = caller_state == nullptr && request_.loop_entry != nullptr ? 100 : path_.frequency;
  if (scope.profile != nullptr)
    scope.frequency_per_run = runs / static_cast<float>(std::max<uint64_t>(scope.profile->runs_of(entry_bci), 1));
  return scope;
}

void Parser::note_parsed(Method& method) {
  if (Tripwires::exists()) Translation::of(method).tripwires();  // From now on, a change of them is noticed.
  assumptions_.use(method.version());
  if (std::ranges::count(result_.methods, &method.identity()) == 0) result_.methods.push_back(&method.identity());
}

// A floating-point argument arrives as bits in an integer register.
Node* Parser::parameter(uint32_t slot, const Type& type) {
  const BasicType bits = type.kind == BasicType::float_ ? BasicType::int_ : BasicType::long_;
  Node* node = graph_.make_parameter(slot, is_floating(type.kind) ? Type::any(bits) : type);
  return is_floating(type.kind) ? values_.value(Op::reinterpret, type.kind, {node}) : node;
}

// A byte, char, short or boolean parameter gets the whole range of int, since the verifier lets any int be passed.
std::vector<Node*> Parser::parameters_of(const Method& method) {
  std::vector<Node*> slots;
  const auto add = [&](const Type& type) {
    slots.push_back(parameter(static_cast<uint32_t>(slots.size()), type));
    if (slots_of(type.kind) == 2) slots.push_back(nullptr);
  };
  if (!method.flags().is_static()) {
    const Type receiver = Assumptions::declared_type(method.holder());
    add(method.linker() == Linker::none ? receiver.non_null() : receiver);
  }
  method.signature().for_each_parameter([&](std::string_view descriptor) {
    const BasicType kind = stack_type_of(basic_type_of(descriptor[0]));
    add(kind == BasicType::reference ? assumptions_.declared_type(method.holder(), descriptor) : Type::any(kind));
  });
  return slots;
}

// The entry of on-stack replacement. Locals have no declared classes, so the code speculates that those which the loop
// does not write have the classes that they had when it was requested.
void Parser::enter_at_loop(const LoopEntry& entry) {
  const TypeFlow::Types types =
      Translation::of(scope_->method).type_flow().types_at({0, static_cast<uint16_t>(entry.bci)});
  path_.lock_count = entry.lock_count;
  for (uint32_t slot = 0; slot < types.size(); slot++) {
    const BasicType kind = kind_of(types[slot]);
    path_.slots.push_back(kind != BasicType::void_ ? parameter(slot, Type::any(kind)) : nullptr);
  }
  forget_dead_locals(path_, entry.bci);
  if (has_clock_) state_before_ = capture(Resumption::before);  // No bytecode has been counted.
  const BytecodeFlow::Block& header = scope_->flow.blocks[1];
  for (uint32_t slot = 0; slot < scope_->method.code().max_locals && !has_trapped(TrapReason::entry_class); slot++) {
    Klass* klass = entry.classes[slot];
    if (path_.slots[slot] == nullptr || klass == nullptr || (header.is_loop_header() && header.loop_writes[slot]))
      continue;
    Node* object = trap_if_null(path_.slots[slot], TrapReason::entry_class);
    check({Condition::equal}, class_of(object), class_word(klass), TrapReason::entry_class);
    sharpen(object, Type::exactly(klass));
  }
  scope_->arrivals[1].push_back(take_path());
}

void Parser::enter_method(std::vector<Node*> arguments) {
  Method& method = scope_->method;
  path_.slots = std::move(arguments);
  path_.slots.resize(method.code().max_locals);
  path_.lock_count = 0;
  if (!scope_->is_in_scope && BytecodeTracer::trail_detail() == TrailDetail::callers)
    note_run(method, 0, 0, scope_->java_begin());
  if (method.flags().is_synchronized()) {
    Node* object =
        method.flags().is_static() ? values_.constant(assumptions_.mirror_of(method.holder())) : path_.slots[0];
    lock(object, LockEntry::for_method, Resumption::after_prologue);
  }
  if (BytecodeTracer::opens_gate(method)) call_quietly(runtime::enter_gate, {}, capture(Resumption::before));
  scope_->arrivals[1].push_back(take_path());
}

void Parser::parse_blocks() {
  Assumptions::poll();
  Scope& scope = *scope_;
  std::vector<std::pair<uint32_t, Path>> loops;
  for (uint32_t index = 1; index < scope.flow.blocks.size(); index++) {
    if (scope.arrivals[index].empty()) continue;
    const BytecodeFlow::Block& block = scope.flow.blocks[index];
    scope.block = index;
    scope.bci = block.start;
    if (!block.is_loop_header()) thread_paths(scope.arrivals[index], block.start);
    if (scope.arrivals[index].empty()) continue;
    path_ = merge(scope.arrivals[index]);
    if (block.is_loop_header()) loops.emplace_back(index, open_loop(block));
    if (!block.is_loop_header()) mark_rare_path([&] { return capture(Resumption::before); });
    parse_block();
  }
  for (auto& [index, header] : loops) close_loop(header, scope.arrivals[index]);
}

std::optional<Instruction> Parser::next_in_block() const {
  const Code& code = scope_->method.code();
  const uint32_t next = code.at(scope_->bci).next_bci();
  if (next == scope_->flow.blocks[scope_->block].end || is_watched(scope_->method, next)) return {};
  return code.at(next);
}

void Parser::parse_block() {
  const uint32_t end = scope_->flow.blocks[scope_->block].end;
  while (path_.control != nullptr) {
    const Instruction instruction = scope_->method.code().at(scope_->bci);
    state_before_ = nullptr;
    if (!may_run_on()) poll();
    count_bytecode(scope_->bci);
    pass_tripwire();
    if (path_.control != nullptr) pass_chosen_bytecode();
    if (path_.control != nullptr) parse_with_probes(instruction);
    if (path_.control != nullptr && instruction.next_bci() == end) return jump(end);
    scope_->bci = instruction.next_bci();
  }
}

// Makes the loop node, its phis and its safepoint poll. Returns the path at the header, for close_loop() to add the
// back edge to.
Path Parser::open_loop(const BytecodeFlow::Block& header) {
  constexpr float usual_rounds = 8;
  const auto runs = static_cast<float>(runs_of(header.start));
  // close_loop() changes this charge, so that the entry owes the poll what the back edge does.
  if (has_clock_) {
    Node* amount = values_.constant(BasicType::long_, std::exchange(path_.tally.uncharged, 0));
    path_.control = graph_.make(Op::charge, {path_.control, amount});
  }
  Node* loop = graph_.make<LoopNode>(Op::loop, {path_.control});
  path_.frequency =
      runs != 0 ? std::max(2 * path_.frequency, runs * scope_->frequency_per_run) : path_.frequency * usual_rounds;
  loop->frequency = path_.frequency;
  path_.control = loop;
  path_.memory = graph_.make<PhiNode>(Op::phi, {loop, path_.memory});
  forget_dead_locals(path_, header.start);
  for (size_t slot = 0; slot < path_.slots.size(); slot++) {
    Node*& value = path_.slots[slot];
    const bool may_change = slot >= scope_->method.code().max_locals || header.loop_writes[slot];
    if (value != nullptr && may_change) value = graph_.make<PhiNode>(Op::phi, {loop, value}, Type::any(value->kind()));
  }
  Path top = path_;
  poll();
  return top;
}

void Parser::close_loop(const Path& header, Paths& back_edges) {
  if (back_edges.empty()) return;
  const Path back = merge(back_edges);
  if (back.lock_count != header.lock_count) throw Refusal{"its locks are not balanced"};
  if (has_clock_) {
    const auto& loop = header.control->as<LoopNode>();
    loop.poll()->charge = back.tally.uncharged;
    const int64_t amount = loop.entry()->operand(0)->type.low - back.tally.uncharged;
    loop.entry()->set_operand(0, values_.constant(BasicType::long_, amount));
  }
  graph_.add_input(header.control, back.control);
  graph_.add_input(header.memory, back.memory);
  for (size_t slot = 0; slot < header.slots.size(); slot++) {
    Node* phi = header.slots[slot];
    if (phi != nullptr && phi->op == Op::phi && phi->control() == header.control)
      graph_.add_input(phi, back.slots[slot]);
  }
}

void Parser::leave_method(Node* result) {
  const Method& method = scope_->method;
  if (path_.lock_count != method_lock_count()) return trap(TrapReason::locks);
  if (BytecodeTracer::opens_gate(method)) call_quietly(runtime::leave_gate, {}, state_before());
  if (path_.lock_count != 0) unlock(nullptr, state_before());
  const BasicType type = method.signature().result_type();
  if (type == BasicType::boolean) {
    result = values_.binary(Op::and_, result, values_.integer(1));
  } else if (result != nullptr && size_of(type) < 4) {
    result = values_.convert(type, result);
  }
  path_.slots.assign(result != nullptr ? 1 : 0, result);
  if (scope_->caller != nullptr) return scope_->returns.push_back(take_path());
  charge_all();
  graph_.make_exit(Op::return_, path_.position(), path_.slots);
  take_path();
}

}  // namespace vm::opto
