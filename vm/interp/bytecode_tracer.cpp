#include "interp/bytecode_tracer.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "base/build_kind.hpp"
#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "interp/interpreter.hpp"
#include "interp/slow_paths.hpp"
#include "interp/step_ledger.hpp"
#include "interp/stream.hpp"

namespace vm {
namespace {

StepLedger& ledger() { return Interpreter::get().ledger; }

StepAccount& account_of(Thread& thread) {
  if (auto* account = thread.trace_data.find<StepAccount>()) return *account;
  const UnfailingAllocation unfailing("while a thread began to be traced");
  return thread.trace_data.get<StepAccount>(ledger(), thread);
}

// Describes the place at which the thread's frame is anchored, and gives that to `receive`.
template <typename Receive>
void pass_anchored_step(const Thread& thread, StepAccount& account, Receive receive) {
  StepLedger& book = ledger();
  const auto [position, state, slots] = thread.anchor;
  const Stream& stream = Stream::holding(position);
  const Frame frame{&stream.method(), slots, position, state};
  // Most steps follow the one before, which saves the search.
  const size_t next = ++account.latest_site;
  const bool is_next = state == FrameState::instruction && next < stream.sites.size() &&
                       stream.address_of(stream.sites[next].word) == position;
  const Site& site = is_next ? stream.sites[next] : stream.site_at(position, state);
  if (state == FrameState::instruction) account.latest_site = &site - stream.sites.data();
  receive(Step{book.settled, account.number, site.place.bci, frame});
  book.wanted = book.closure->next_wanted_step();
}

void take_step(Thread& thread) {
  constexpr uint64_t largest_grant = uint64_t{1} << 30;
  StepLedger& book = ledger();
  StepAccount& account = account_of(thread);
  std::unique_lock lock(book.mutex);
  account.settle();
  // Near the wanted step, only the other threads' counts can tell whether this is it.
  while (book.granted != 0 && book.settled + book.granted + 1 >= book.wanted && account.is_counting() &&
         !book.is_finished)
    book.settle_all(lock);
  if (book.is_finished || !account.is_counting()) return account.stop_counting();
  account.steps++;
  book.settled++;
  if (account.number == 0 && (account.number = ++book.threads) == 2) book.first_step_of_second_thread = book.settled;
  if (book.settled >= book.wanted)
    pass_anchored_step(thread, account, [&](const Step& step) { book.closure->trace(step); });
  const uint64_t promised = book.settled + book.granted;
  if (book.wanted > promised + 1)
    account.grant(static_cast<int64_t>(std::min((book.wanted - promised - 1) / 2, largest_grant)));
}

}  // namespace

void BytecodeTracer::set_closure(BytecodeClosure* closure) {
  ledger().closure = closure;
  ledger().wanted = closure->next_wanted_step();
}

void BytecodeTracer::set_scope(Scope scope) { ledger().scope = std::move(scope); }

void BytecodeTracer::set_gate(Scope opens_gate) { ledger().opens_gate = std::move(opens_gate); }

BytecodeClosure* BytecodeTracer::closure() { return is_product ? nullptr : ledger().closure; }

void BytecodeTracer::set_std_closure(ClosureMaker make) { ledger().make_std_closure = make; }

BytecodeClosure* BytecodeTracer::std_closure() {
  StepLedger& book = ledger();
  guarantee(book.make_std_closure != nullptr, "no standard closure has been registered");
  if (book.std_closure == nullptr) book.std_closure = book.make_std_closure();
  return book.std_closure.get();
}

bool BytecodeTracer::is_in_scope(const Method& method) { return closure() != nullptr && ledger().scope(method); }

bool BytecodeTracer::has_gate() { return closure() != nullptr && ledger().opens_gate != nullptr; }

bool BytecodeTracer::opens_gate(const Method& method) { return has_gate() && ledger().opens_gate(method); }

void BytecodeTracer::between_steps(const std::function<void(uint64_t)>& action) {
  StepLedger& book = ledger();
  const std::lock_guard lock(book.mutex);
  if (book.is_finished) return;
  uint64_t steps = book.settled;
  for (const StepAccount* account : book.accounts) steps += account->unsettled();
  action(steps);
}

void BytecodeTracer::finish(const std::function<void(uint64_t)>& last_words) {
  between_steps([&](uint64_t steps) {
    ledger().is_finished = true;
    last_words(steps);
  });
}

bool BytecodeTracer::seize() {
  constexpr int attempts = 2000;
  for (int i = 0; i < attempts && !ledger().mutex.try_lock(); i++) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return !ledger().is_finished;
}

uint64_t BytecodeTracer::count_steps_of(const std::function<void()>& body) {
  Thread& thread = Thread::current();
  StepAccount& account = account_of(thread);
  const Gate outer = account.gate();
  const uint64_t before = account.change_gate({outer.opener != nullptr ? outer.opener : thread.anchor.frame});
  try {
    body();
  } catch (...) {
    account.change_gate(outer);
    throw;
  }
  return account.change_gate(outer) - before;
}

const Slot* BytecodeTracer::gate_frame() { return account_of(Thread::current()).gate().opener; }

uint64_t BytecodeTracer::first_step_of_second_thread() { return ledger().first_step_of_second_thread; }

void BytecodeTracer::trace(TosState state, Slot* cached_value) {
  slow_path::guarded([&] {
    const Handle cached = state == TosState::atos ? from_slot<Handle>(*cached_value) : Handle();
    take_step(Thread::current());
    if (cached) *cached_value = to_slot(cached);
  });
}

void BytecodeTracer::trace_exception(ExceptionEvent::Kind kind, Ref exception) {
  if (closure() == nullptr || !closure()->wants_exceptions()) return;
  const UnfailingAllocation unfailing("while an exception was traced");
  const HandleScope scope;
  Thread& thread = Thread::current();
  StepAccount& account = account_of(thread);
  const std::lock_guard lock(ledger().mutex);
  if (ledger().is_finished || !account.is_counting() || account.number == 0) return;
  account.settle();
  pass_anchored_step(thread, account, [&](const Step& step) { closure()->trace_exception({kind, exception, step}); });
}

void BytecodeTracer::enter_gate() {
  Thread& thread = Thread::current();
  StepAccount& account = account_of(thread);
  if (account.gate().opener == nullptr) account.change_gate({thread.anchor.frame});
}

void BytecodeTracer::leave_gate() {
  if (!has_gate()) return;
  Thread& thread = Thread::current();
  StepAccount& account = account_of(thread);
  if (account.gate().opener == thread.anchor.frame) account.change_gate({});
}

// Behind a closed gate there is nothing to pause, so a method that an initialiser calls can still open it.
bool BytecodeTracer::pause_gate() {
  if (!has_gate()) return false;
  StepAccount& account = account_of(Thread::current());
  if (!account.is_counting()) return false;
  account.change_gate({account.gate().opener, true});
  return true;
}

void BytecodeTracer::resume_gate() {
  StepAccount& account = account_of(Thread::current());
  account.change_gate({account.gate().opener, false});
}

}  // namespace vm
