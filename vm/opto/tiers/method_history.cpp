#include "opto/tiers/method_history.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "interp/translation.hpp"
#include "opto/compiler.hpp"

namespace vm::opto {

void Histories::for_each_with_code(const std::function<void(MethodHistory&)>& visit) {
  for (auto next = with_code.begin(); next != with_code.end();) visit(**next++);
}

MethodHistory::~MethodHistory() {
  if (code_.empty()) return;
  const std::lock_guard lock(Compiler::get().histories.mutex);
  Compiler::get().histories.with_code.erase(this);
}

MethodHistory& MethodHistory::of(Method& method) { return Translation::of(method).history.get<MethodHistory>(method); }

const MethodHistory* MethodHistory::find(const Method& method) {
  const auto* translation = method.translation.find<Translation>();
  return translation != nullptr ? translation->history.find<MethodHistory>() : nullptr;
}

bool MethodHistory::has_trapped(const Method& method, uint32_t bci, TrapReason reason) {
  const MethodHistory* history = find(method);
  if (history == nullptr || !history->has_traps_) return false;
  const std::lock_guard lock(Compiler::get().histories.mutex);
  return std::ranges::count(history->traps_, std::pair(bci, reason)) != 0;
}

bool MethodHistory::is_refused(const Method& method) { return find(method) != nullptr && find(method)->is_refused_; }

size_t MethodHistory::code_size(const Method& method) {
  return find(method) != nullptr ? find(method)->code_size_.load() : 0;
}

CompiledMethod* MethodHistory::code_for(std::optional<uint32_t> loop_bci) const {
  const auto found = std::ranges::find_if(code_, [&](const auto& code) {
    return !code->is_retired && (code->loop_entry ? loop_bci == code->loop_entry->bci : !loop_bci);
  });
  return found != code_.end() ? found->get() : nullptr;
}

// Compiled callers use the compiled entry, unless the method has an intrinsic that must be tried first. Interpreted
// callers are diverted too, but not for a linker, for which the interpreter has a stub of its own.
void MethodHistory::install(std::unique_ptr<CompiledMethod> code) {
  Compiler::get().histories.with_code.insert(this);
  const CompiledMethod& added = *code_.emplace_back(std::move(code));
  if (added.loop_entry) return;
  code_size_ = added.section(SectionKind::instructions).size();
  if (usable_intrinsic(method_) == nullptr)
    method_.set_compiled_entry(low_address(added.entry(CodeOffsets::Entry::verified_entry)));
  if (method_.linker() == Linker::none) Translation::of(method_).divert_calls(low_address(added.entry_stream.data()));
}

void MethodHistory::retire(CompiledMethod& code, std::string_view reason) {
  if (std::exchange(code.is_retired, true)) return;
  Compiler::get().log.event(code.id, code.name, format("retired: {}", reason));
  Compiler::get().log.columns(code, "   made not entrant");
  if (code.loop_entry) return;
  code_size_ = 0;
  method_.set_compiled_entry(Compiler::get().shared_code.call_interpreter);
  if (method_.linker() == Linker::none) Translation::of(method_).divert_calls(0);
  code.make_not_entrant();
}

bool MethodHistory::free_dead_code(bool has_met_all_frames) {
  for (const auto& code : code_) {
    if (!code->is_retired && code->cells.has_lost_one()) retire(*code, "an object or a class that it names has gone");
  }
  std::erase_if(code_, [&](const auto& code) {
    const bool is_dead = !std::exchange(code->has_frames, false) && has_met_all_frames && code->is_retired &&
                         !code->may_have_frozen_frames();
    if (is_dead) Compiler::get().log.event(code->id, code->name, "freed");
    return is_dead;
  });
  if (code_.empty()) Compiler::get().histories.with_code.erase(this);
  return std::ranges::any_of(code_, [](const auto& code) { return code->is_retired; });
}

void MethodHistory::refuse(const LoopEntry* loop_entry, std::string_view reason) {
  Compiler::get().log.event(0, name_of_code(method_, loop_entry), format("not compiled: {}", reason));
  is_refused_ = true;
  if (method_.linker() == Linker::none) Translation::of(method_).stop_profiling();
}

bool MethodHistory::may_compile(std::optional<uint32_t> loop_bci) const {
  return !is_refused_ && code_for(loop_bci) == nullptr;
}

void MethodHistory::note_trap(uint32_t bci, TrapReason reason) {
  if (std::ranges::count(traps_, std::pair(bci, reason)) == 0) traps_.emplace_back(bci, reason);
  has_traps_ = true;
}

void MethodHistory::note_retirement(const Cause& cause) {
  retirements++;
  if (!was_retired_for(cause)) causes_.push_back(cause);
}

bool MethodHistory::was_retired_for(const Cause& cause) const { return std::ranges::count(causes_, cause) != 0; }

}  // namespace vm::opto
