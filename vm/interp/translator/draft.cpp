#include "interp/translator/draft.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "bytecode/flow_graph.hpp"
#include "bytecode/stack_effect.hpp"
#include "interp/quickening.hpp"
#include "interp/translation.hpp"
#include "interp/translator/operation.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

class Drafter {
 public:
  Drafter(Method& method, const FlowGraph& graph, int32_t heat_threshold)
      : method_(method), code_(method.code()), graph_(graph), heat_threshold_(heat_threshold) {
    entry_tops_.front() = code_.max_locals;
    sites_.reserve(code_.bytes.size() / 3 + 1);
    next_twins_.reserve(sites_.capacity());
  }

  // Blocks are written in the order of the code. One that only a later branch reaches takes another pass.
  std::unique_ptr<Stream> run() {
    constexpr int most_passes = 8;
    for (int pass = 0; pass < most_passes; pass++) {
      write_blocks();
      if (!has_missed_block_) return finish();
    }
    return nullptr;
  }

 private:
  static constexpr uint32_t unreached = UINT32_MAX;
  static constexpr uint32_t no_site = UINT32_MAX;
  // A linked call, with its counter before it. A switch asks for more.
  static constexpr size_t longest_instruction = 16;

  // What all instructions with one opcode and one constant have in common. The operands are the last words.
  struct Pattern {
    uint32_t site;  // The latest, if it has twins.
    LowAddress codelet;
    uint16_t popped_slots;
    uint8_t pushed_slots;
    uint8_t fixed_words;
    uint8_t operand_count;
    std::array<uint8_t, max_operands> operand_slots;  // From the lowest that is popped.
    bool needs_site;
    bool has_twins;  // Each invokedynamic is linked by itself, so it has none.
    bool is_linked_call;
  };

  void write_blocks() {
    next_ = words_.data();
    sites_.clear();
    next_twins_.clear();
    labels_.clear();
    targets_.clear();
    keys_.fill(0);
    has_missed_block_ = false;
    for (uint32_t bci = 0; bci < code_.bytes.size();)
      bci = entry_tops_[bci] != unreached ? write_block(bci) : graph_.block_at(bci).end;
  }

  [[gnu::flatten]] uint32_t write_block(uint32_t start) {
    block_start_ = start;
    top_ = entry_tops_[start];
    labels_.push_back({here(), {0, static_cast<uint16_t>(start)}});
    graph_.for_each_handler_at(start, [&](ExceptionHandler handler) { reach(handler.handler, code_.max_locals + 1); });
    make_room(longest_instruction);
    if (start == 0 || graph_.is_loop_header(start)) {
      put_codelet(Quick::count_heat);
      put(layout::BlockCountdown{heat_threshold_});
    }
    for (uint32_t bci = start;;) {
      const Instruction instruction = code_.at(bci);
      bci = instruction.next_bci();
      make_room(longest_instruction);
      write(instruction);
      if (!graph_.starts_block(bci)) continue;
      if (instruction.info().falls_through()) reach(bci, top_);
      return bci;
    }
  }

  void reach(uint32_t bci, uint32_t top) {
    has_missed_block_ |= std::exchange(entry_tops_[bci], top) == unreached && bci < block_start_;
  }

  void write(Instruction instruction) {
    using Kind = BytecodeKind;
    const BytecodeInfo& row = instruction.info();
    switch (row.kind) {
      case Kind::constant: return write_constant(instruction.code(), row.type, instruction.constant_bits());
      case Kind::pool_constant: return write_pool_constant(instruction);
      case Kind::load: return write_move(instruction, instruction.local(), push(row.pushed_slots));
      case Kind::store: return write_move(instruction, pop(row.popped_slots), instruction.local());
      case Kind::increment:
        put_codelet(instruction.code());
        return put(layout::Increment{frame_offset(instruction.local()), instruction.increment()});
      case Kind::shuffle:
        put_codelet(instruction.code());
        put(layout::Shuffle{frame_offset(pop(row.popped_slots))});
        push(row.pushed_slots);
        return;
      case Kind::branch:
      case Kind::jump: write_by_pattern(instruction, 0); return put_target(instruction.branch_target());
      case Kind::switch_: return write_switch(instruction);
      case Kind::new_array:
        return write_by_pattern(
            instruction, instruction.code() == Bytecode::newarray ? instruction.immediate() : instruction.pool_index());
      case Kind::field_load:
      case Kind::field_store:
      case Kind::invoke:
      case Kind::new_object:
      case Kind::type_test: return write_by_pattern(instruction, instruction.pool_index());
      default: return write_by_pattern(instruction, 0);
    }
  }

  void write_constant(Bytecode plain, BasicType type, uint64_t bits) {
    put_codelet(plain);
    put_word(static_cast<uint32_t>(bits));
    if (slots_of(type) == 2) put_word(static_cast<uint32_t>(bits >> 32));
    put_word(frame_offset(push(slots_of(type))));
  }

  void write_pool_constant(Instruction instruction) {
    const uint16_t index = instruction.pool_index();
    if (!pool_.is_number(index)) return write_by_pattern(instruction, index);
    const BasicType type = StackEffect(instruction, pool_).result();
    write_constant(constant_template(type), type, pool_.bits(index));
  }

  void write_move(Instruction instruction, uint32_t from, uint32_t to) {
    put_codelet(instruction.code());
    put_word(frame_offset(from));
    put_word(frame_offset(to));
  }

  void write_switch(Instruction instruction) {
    const uint32_t count = instruction.case_count();
    const bool is_table = instruction.code() == Bytecode::tableswitch;
    make_room(longest_instruction + 2 * size_t{count});
    put_codelet(instruction.code());
    is_table ? put(layout::TableSwitch{instruction.lowest_key(), count}) : put(layout::LookupSwitch{count});
    put_word(frame_offset(pop(1)));
    instruction.for_each_target([&](uint32_t bci) { put_target(bci); });
    for (uint32_t i = 0; i < count && !is_table; i++) put_word(instruction.switch_case(i).key);
  }

  void write_by_pattern(Instruction instruction, uint32_t constant) {
    Pattern& pattern = pattern_of(instruction, constant);
    if (pattern.needs_site) add_site(instruction, pattern);
    const uint32_t base = pop(pattern.popped_slots);
    put_word(pattern.codelet);
    put_fixed_words(instruction, pattern, base);
    for (size_t i = 0; i < pattern.operand_count; i++) put_word(frame_offset(base + pattern.operand_slots[i]));
    if (pattern.pushed_slots != 0) return put_word(frame_offset(push(pattern.pushed_slots)));
    if (instruction.info().is_invoke()) put_word(unused_result_);
  }

  // Those that resolution finds are zero. This may write more than the instruction has, since a constant length is
  // quicker.
  void put_fixed_words(Instruction instruction, const Pattern& pattern, uint32_t base) {
    uint32_t* const end = next_ + pattern.fixed_words;
    if (pattern.is_linked_call) {
      put(layout::LongCall<layout::LinkedCallee>{{{}, callee_frame_, 0}, frame_offset(base), pattern.popped_slots});
    } else if (instruction.info().is_invoke()) {
      put(layout::LongCall<layout::Callee>{{{}, callee_frame_, 0}, frame_offset(base), pattern.popped_slots});
    } else if (instruction.code() == Bytecode::multianewarray) {
      put(layout::NewMultiArray{{}, pattern.popped_slots, frame_offset(base)});
    } else {
      std::fill_n(next_, word_count<layout::LongCall<layout::LinkedCallee>>, 0);
    }
    next_ = end;
  }

  void add_site(Instruction instruction, Pattern& pattern) {
    const auto site = static_cast<uint32_t>(sites_.size());
    Site& added = sites_.emplace_back();
    added.word = here();
    added.place.bci = static_cast<uint16_t>(instruction.bci());
    next_twins_.push_back(0);
    if (pattern.site != no_site) next_twins_[pattern.site] = site;
    if (pattern.has_twins) pattern.site = site;
  }

  // A direct-mapped cache. The dimensions of a multianewarray are part of its pattern.
  Pattern& pattern_of(Instruction instruction, uint32_t constant) {
    const uint32_t dimensions = instruction.code() == Bytecode::multianewarray ? instruction.dimensions() : 0;
    const uint32_t key = (static_cast<uint32_t>(instruction.code()) + 1) << 24 | dimensions << 16 | constant;
    const size_t row = key * 0x9e3779b1 >> (32 - cache_bits);
    if (std::exchange(keys_[row], key) != key) patterns_[row] = make_pattern(instruction);
    return patterns_[row];
  }

  [[gnu::noinline]] Pattern make_pattern(Instruction instruction) const {
    const Bytecode code = instruction.code();
    const BytecodeInfo& row = instruction.info();
    const bool is_unresolved = !row.has_fixed_effect() || row.is_allocation() || row.kind == BytecodeKind::type_test;
    const Quickened quick = is_unresolved         ? layout_of(method_, instruction)
                            : row.returns_value() ? Quickened{return_template(code, method_.signature().result_type())}
                                                  : Quickened{code};
    const Template& chosen = template_of(quick.id);
    const StackEffect effect(instruction, pool_);
    Pattern pattern{.site = no_site,
                    .codelet = codelets_.entry(is_unresolved ? code : quick.id, 0).start,
                    .popped_slots = static_cast<uint16_t>(effect.popped_slots()),
                    .pushed_slots = static_cast<uint8_t>(effect.pushed_slots()),
                    .fixed_words = chosen.forms.fixed_words,
                    .operand_count = chosen.forms.operand_count,
                    .operand_slots = {0, 1, 2, 3, 4, 5},
                    .needs_site = is_unresolved || chosen.has(Template::can_throw | Template::calls),
                    .has_twins = is_unresolved && code != Bytecode::invokedynamic,
                    .is_linked_call = quick.is_linked_call};
    for (size_t i = 1; i < effect.operands().size(); i++)
      pattern.operand_slots[i] = pattern.operand_slots[i - 1] + slots_of(effect.operands()[i - 1]);
    return pattern;
  }

  std::unique_ptr<Stream> finish() {
    auto stream = std::make_unique<Stream>(method_, here());
    stream->sites.assign(sites_.begin(), sites_.end());
    stream->labels = std::move(labels_);
    if (std::ranges::any_of(next_twins_, [](uint32_t twin) { return twin != 0; })) stream->next_twins = next_twins_;
    for (const uint32_t word : targets_)
      words_[word] = stream->label_address({0, static_cast<uint16_t>(words_[word])}).value();
    std::copy(words_.data(), next_, stream->words().begin());
    return stream;
  }

  // These two give the value's slot.
  uint32_t push(uint32_t slots) { return std::exchange(top_, top_ + slots); }
  uint32_t pop(uint32_t slots) { return top_ -= slots; }

  uint32_t here() const { return static_cast<uint32_t>(next_ - words_.data()); }
  void make_room(size_t words) {
    if (next_ + words > words_.data() + words_.size()) [[unlikely]]
      grow(words);
  }
  [[gnu::noinline]] void grow(size_t words) {
    const uint32_t used = here();
    words_.resize(2 * (used + words));
    next_ = words_.data() + used;
  }

  void put_word(uint32_t word) { *next_++ = word; }
  void put_codelet(TemplateId id) { put_word(codelets_.entry(id, 0).start); }
  template <Layout Words>
  void put(const Words& words) {
    std::construct_at(reinterpret_cast<Words*>(next_), words);
    next_ += word_count<Words>;
  }
  // The word holds the bci until the stream has an address.
  void put_target(uint32_t bci) {
    reach(bci, top_);
    targets_.push_back(here());
    put_word(bci);
  }

  static constexpr int cache_bits = 7;

  Method& method_;
  const Code& code_;
  const FlowGraph& graph_;
  const int32_t heat_threshold_;
  const ConstantPool& pool_ = method_.pool();
  const CodeletTable& codelets_ = Interpreter::get().codelets;
  const layout::FrameOffset unused_result_ = frame_offset(frame_slots_of(code_) - 1);
  const layout::FrameOffset callee_frame_ = frame_offset(frame_slots_of(code_) + Frame::link_slots);
  // By the bci that starts a block: the first slot above its operand stack.
  std::vector<uint32_t> entry_tops_ = std::vector<uint32_t>(code_.bytes.size() + 1, unreached);
  uint32_t top_ = 0;
  uint32_t block_start_ = 0;
  bool has_missed_block_ = false;
  std::vector<uint32_t> words_ = std::vector<uint32_t>(2 * (code_.bytes.size() + longest_instruction));
  uint32_t* next_ = nullptr;
  std::vector<Site> sites_;
  std::vector<uint32_t> next_twins_;
  std::vector<Site> labels_;
  std::vector<uint32_t> targets_;
  std::array<uint32_t, 1 << cache_bits> keys_;
  std::array<Pattern, 1 << cache_bits> patterns_;
};

// Those whose streams have housekeeping besides the counters.
bool needs_translator(const Method& method, const FlowGraph& graph) {
  return graph.has_subroutines() || graph.has_monitors() || method.flags().is_synchronized() ||
         method.is_object_constructor() || method.holder()->is_interface() ||
         frame_slots_of(method.code()) * sizeof(Slot) > Thread::unchecked_frame_size;
}

}  // namespace

std::unique_ptr<Stream> draft(Method& method, int32_t heat_threshold) {
  const FlowGraph graph(method.code());
  if (needs_translator(method, graph)) return nullptr;
  // The type flow may be over its budget, which must be known before there is a frame.
  if (graph.is_intricate()) Translation::of(method).type_flow();
  return Drafter(method, graph, heat_threshold).run();
}

}  // namespace vm
