// Compiles one method: parsing, the passes, code motion, register allocation, emission and installation. The thread is
// in a safe region whenever it does not read the heap or the classes, so that safepoints need not wait for it.
#include "opto/compilation.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "base/work_budget.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/disassembly.hpp"
#include "interp/frame_observer.hpp"
#include "object/metadata.hpp"
#include "opto/allocation/allocation.hpp"
#include "opto/compiler.hpp"
#include "opto/graph/graph_dump.hpp"
#include "opto/options/commanded_methods.hpp"
#include "opto/parse/parse.hpp"
#include "opto/passes/code_motion.hpp"
#include "opto/passes/passes.hpp"
#include "opto/tiers/method_history.hpp"

namespace vm::opto {
namespace {

// Once a method's code has been retired this often, its paths are all compiled, whatever the profile says.
constexpr uint32_t trusting_retirements = 4;

uint64_t current_epoch() { return Metadata::get().dependencies.epoch(); }

class Compilation {
 public:
  Compilation(uint32_t id, Method& method, const LoopEntry* loop_entry)
      : method_(method),
        loop_entry_(loop_entry),
        code_(std::make_unique<CompiledMethod>(method)),
        assumptions_(method) {
    code_->id = id;
    code_->name = name_of_code(method, loop_entry);
    if (loop_entry != nullptr) code_->loop_entry = LoopEntry{loop_entry->bci, loop_entry->lock_count, {}};
    if (compiler_.shown_methods.matches(options().compiler.dumped_graphs, method))
      dump_.emplace(method, code_->id, code_->name);
  }

  std::vector<Method*> run() {
    try {
      return build();
    } catch (const CompilerHandles::Lost&) {
      compiler_.log.event(code_->id, code_->name, "dropped: an object or a class that it names has gone");
      return {};
    }
  }

 private:
  std::vector<Method*> build() {
    if (const char* reason = reason_to_interpret(method_)) throw Refusal{reason};
    if (!is_among_those_to_compile(method_)) throw Refusal{"no compileonly command names it"};
    const ParseResult parsed =
        parse({method_, loop_entry_, retirements() < trusting_retirements}, graph_, values_, assumptions_);
    code_->has_steps = parsed.has_steps;
    code_->methods = parsed.methods;
    compiler_.handles.run_in_safe_region(
        [this] { optimize(graph_, values_, [this](const char* pass) { after_pass(pass); }); });
    assumptions_.make_cells(graph_, code_->cells);
    compiler_.handles.run_in_safe_region([this] { generate(); });
    install(parsed.inlined_methods);
    return parsed.called_linkers;
  }

  uint32_t retirements() const {
    const std::lock_guard lock(compiler_.histories.mutex);
    return MethodHistory::of(method_).retirements;
  }

  void after_pass(const char* pass, const ControlFlow* flow = nullptr) {
    if (dump_) dump_->write(graph_, flow, pass);
    if (!options().compiler.checks_graphs) return;
    const std::string fault = find_fault(graph_);
    if (!fault.empty()) fatal(format("the graph of {} is wrong after {}: {}", code_->name, pass, fault));
  }

  void check_allocation(const ControlFlow& flow, const MachineCode& machine) const {
    const std::string fault = find_allocation_fault(flow, machine);
    if (!fault.empty()) fatal(format("the register allocation of {} is wrong: {}", code_->name, fault));
  }

  void generate() {
    ControlFlow flow(graph_);
    schedule(graph_, flow);
    after_pass("code-motion", &flow);
    MachineCode machine{graph_, method_, loop_entry_ != nullptr, code_->has_steps};
    allocate_registers(flow, machine);
    if (options().compiler.checks_graphs) check_allocation(flow, machine);
    lay_out_blocks(flow, machine);
    CodeBuffer buffer;
    CodeAddresses addresses = compiler_.back_end().emit_code(machine, buffer, prints_assembly_);
    if (!CodeCache::get().heap().add(buffer, *code_)) throw Refusal{"the code cache is full"};
    code_->describe(machine, std::move(addresses), compiler_.shared_code);
  }

  // No safepoint comes between registering the dependencies and installing the code. A class that breaks one later
  // stops the world first, so it always finds the code.
  void install(size_t inlined_methods) {
    if (epoch_ != current_epoch() || has_stops(method_))
      return compiler_.log.event(code_->id, code_->name, "dropped: an agent or the debugger has changed a method");
    code_->final_methods = assumptions_.final_methods;
    if (!std::ranges::all_of(code_->final_methods, &Method::try_to_assume_final)) {
      return compiler_.log.event(code_->id, code_->name, "dropped: a class has overridden a method meanwhile");
    }
    const auto time = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start_);
    compiler_.log.columns(*code_, "");
    compiler_.log.event(
        code_->id, code_->name,
        format("compiled: {} bytes and {} inlined methods, to {} nodes and {} bytes, in {} us",
               method_.code().bytes.size(), inlined_methods, graph_.size(), code_->code.size(), time.count()));
    if (prints_assembly_) print_assembly();
    CodeCache::get().add_to_perf_map(*code_);
    const std::lock_guard lock(compiler_.histories.mutex);
    MethodHistory::of(method_).install(std::move(code_));
  }

  void print_assembly() const {
    try {
      std::fputs(disassemble_blob(*code_).c_str(), stdout);
      std::fflush(stdout);
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "vm: %s\n", error.what());
    }
  }

  Compiler& compiler_ = Compiler::get();
  Method& method_;
  const LoopEntry* loop_entry_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const bool prints_assembly_ = compiler_.shown_methods.matches(options().compiler.printed_assembly, method_) ||
                                is_commanded(Directive::print, method_);
  const uint64_t epoch_ = current_epoch();
  std::optional<GraphDump> dump_;
  std::unique_ptr<CompiledMethod> code_;
  Assumptions assumptions_;
  Graph graph_;
  ValueNumbering values_{graph_};
};

// So that the compilation hears of it if one of these classes is unloaded.
void hold_requested_classes(const Method& method, const LoopEntry* loop_entry) {
  HandleArea::current().push(method.holder()->mirror().ref());
  if (loop_entry == nullptr) return;
  for (const Klass* klass : loop_entry->classes) {
    if (klass != nullptr) HandleArea::current().push(klass->mirror().ref());
  }
}

}  // namespace

std::vector<Method*> compile(uint32_t id, Method& method, const LoopEntry* loop_entry) {
  const HandleScope scope;
  Compiler::get().handles.begin_compilation();
  hold_requested_classes(method, loop_entry);
  const char* reason = "there is no memory to compile it in";
  try {
    return Compilation(id, method, loop_entry).run();
  } catch (const Refusal& refusal) {
    reason = refusal.reason;
  } catch (const WorkBudget::Spent&) {
    reason = "its branches and handlers are too intricate";
  } catch (const std::bad_alloc&) {
  }
  if (Compiler::get().handles.has_lost_one()) return {};
  const UnfailingAllocation unfailing("while the compiler gave a method up");
  const std::lock_guard lock(Compiler::get().histories.mutex);
  MethodHistory::of(method).refuse(loop_entry, reason);
  return {};
}

}  // namespace vm::opto
