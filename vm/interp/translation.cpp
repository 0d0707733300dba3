#include "interp/translation.hpp"

#include <algorithm>

#include "base/settings/options.hpp"
#include "base/settings/techniques.hpp"
#include "interp/access_watch.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/first_streams.hpp"
#include "interp/frame_moves.hpp"
#include "interp/frame_observer.hpp"
#include "interp/interpreter.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "interp/translator/translator.hpp"
#include "object/metadata.hpp"

namespace vm {
namespace {

// Of one method. Each translation doubles the number of runs that a block needs to cause the next.
constexpr size_t most_streams = 12;
// The calls, or rounds of a loop, that make a method hot. A profile takes as many rounds, or --hot-after calls.
int32_t hot_runs() { return options().hot_after * std::min(options().hot_after, 32); }

bool may_retranslate() { return options().fold && uses(Technique::retranslation); }

// A clock needs every run of bytecodes to have its label and its charge, and a debugger may write to a pinned local.
bool may_tune() {
  return may_retranslate() && uses(Technique::tuning) && !options().schedule.has_clock && !FrameObserver::exists() &&
         Interpreter::get().codelets.can_tune();
}

// A stream is several times the size of its bytecode, so it counts towards the collection that could unload it. With a
// clock it does not, since the tier would then decide when references are cleared.
void weigh(const Stream& stream) {
  LoaderData& data = stream.method().holder()->loader_data();
  if (options().schedule.has_clock || data.is_pinned()) return;
  data.add_weight(sizeof(Translation) + sizeof(Stream) + stream.words().size_bytes() +
                  stream.sites.size() * sizeof(Site));
}

}  // namespace

NativeInvoker usable_intrinsic(const Method& method) {
  const Intrinsic& row = intrinsic_of(method);
  // No option turns off one that is like a native: its steps, or the last bit of its result, would differ.
  return row.is_like_native || (uses(Technique::intrinsics) && may_skip_bytecode(method)) ? row.body : nullptr;
}

IntrinsicEntry* intrinsic_entry_of(const Method& method) {
  const LowAddress entry = method.entry();
  const bool is_intrinsic = *from_low<LowAddress>(entry) == Interpreter::get().codelets.stubs().intrinsic_codelet;
  return is_intrinsic ? from_low<IntrinsicEntry>(entry) : nullptr;
}

void install_entry(Method& method, LowAddress entry) {
  if (method.is_obsolete()) return;
  if (IntrinsicEntry* intrinsic = intrinsic_entry_of(method)) {
    intrinsic->otherwise = entry;
  } else {
    method.set_entry(entry);
  }
}

const Profile* find_profile(const Method& method) {
  const auto* translation = method.translation.find<Translation>();
  return translation != nullptr ? translation->profile() : nullptr;
}

Translation::Translation(Method& method)
    : method_(method), may_compile_(Interpreter::get().hot_code_handler != nullptr) {}

// Once the method is hot, profiling streams and tuned ones take turns, for as long as a tuned one finds that a block
// has become hot which its profile had not seen.
TranslationMode Translation::next_mode_without_compiler() {
  const bool may_improve = may_retranslate() && streams_.size() + 2 < most_streams;
  const int32_t threshold = may_improve ? options().hot_after << streams_.size() : 0;
  if (!may_tune()) return {.folds = options().fold, .threshold = threshold};
  const int32_t hot = hot_runs();
  if (was_last_profiled_) return {.threshold = may_improve ? std::max(threshold, hot) : 0, .is_tuned = true};
  if (streams_.empty() || (!is_hot_ && threshold != 0 && threshold < hot))
    return {.threshold = threshold, .heat_threshold = hot};
  if (profile() == nullptr) profile_ = new Profile(method_.code());
  profile()->counts() = {options().hot_after, hot};
  return {.profile = profile()};
}

TranslationMode Translation::next_mode() {
  if (!may_compile_) return next_mode_without_compiler();
  if (streams_.empty() && !options().compiler.is_eager)
    return {.heat_threshold = options().compiler.compile_after / 3 + 1};
  if (profile() == nullptr) profile_ = new Profile(method_.code());
  return {.profile = profile()};
}

const Stream& Translation::stream_after(const Stream* outdated) {
  const std::lock_guard lock(mutex_);
  if (streams_.empty() || streams_.back().get() == outdated) {
    TranslationMode mode = next_mode();
    mode.is_cold = streams_.empty();
    mode.is_charged = options().schedule.has_clock;
    mode.is_in_scope = BytecodeTracer::is_in_scope(method_);
    // Most methods run only a few times, and few of their references are ever reached.
    mode.resolves_ahead = !mode.is_cold || (mode.threshold == 0 && mode.heat_threshold == 0);
    std::unique_ptr<Stream> stream =
        mode.resolves_ahead ? encode(translate(method_, mode)) : first_stream(method_, mode);
    streams_.push_back(stream != nullptr ? std::move(stream) : encode(translate(method_, {})));
    weigh(*streams_.back());
    if (AccessWatch::exists()) AccessWatch::get().connect(*streams_.back());
    connect(*streams_.back());
    was_last_profiled_ = mode.profile != nullptr;
    resists_inlining = false;
  }
  divert_calls(compiled_entry_);
  return *streams_.back();
}

void Translation::prepare_for_finalizers() {
  const std::lock_guard lock(mutex_);
  if (!is_prepared_for_finalizers_ && !streams_.empty()) stream_after(streams_.back().get());
  is_prepared_for_finalizers_ = true;
}

void DependentStreams::invalidate(Assumption broken, Method& method) {
  if (broken == Assumption::no_finalizer) Translation::of(method.current()).prepare_for_finalizers();
}

void DependentStreams::give_up_bodies(const MethodSet& methods) {
  // The debugger's tripwires are for a run with a clock, and lie only in methods whose bytecode always runs.
  MethodSet changed = methods;
  std::erase_if(changed, [](const Method* method) { return !must_run_bytecode(*method); });
  if (changed.empty()) return;
  for_each_translation([&](Method& /*method*/, Translation& translation) { translation.give_up_folds_of(changed); });
  move_all_calling_frames();
}

void for_each_translation(const std::function<void(Method&, Translation&)>& visit) {
  LoaderData::for_each([&](LoaderData& data) {
    for (const Klass* klass : data.classes()) {
      klass->for_each_body([&](Method& method) {
        if (auto* translation = method.translation.find<Translation>()) visit(method, *translation);
      });
    }
  });
}

void Translation::give_up_folds_of(const MethodSet& methods) {
  const std::lock_guard lock(mutex_);
  const auto is_given_up = [&](const Method* method) { return methods.contains(method); };
  for (const auto& stream : streams_) stream->is_stale |= std::ranges::any_of(stream->folded_methods, is_given_up);
  if (!streams_.empty() && streams_.back()->is_stale) stream_after(streams_.back().get());
}

void Translation::wire_steps_again() {
  const std::lock_guard lock(mutex_);
  if (resumable_ != nullptr) wire_steps(*resumable_);
}

void Translation::divert_calls(LowAddress compiled_entry) {
  const std::lock_guard lock(mutex_);
  compiled_entry_ = compiled_entry;
  if (has_stops(method_)) return install_entry(method_, resumable_stream().address_of(0));
  install_entry(method_, compiled_entry != 0 ? compiled_entry : streams_.back()->address_of(0));
}

TranslationMode Translation::resumable_mode() const {
  if (!options().schedule.has_clock)
    return {.folds = false,
            .is_observed = FrameObserver::exists(),
            .threshold = 1,
            .profile = profile(),
            .is_resumable = true};
  return {.folds = false, .is_traced = true, .is_in_scope = BytecodeTracer::is_in_scope(method_), .is_resumable = true};
}

const Stream& Translation::resumable_stream() {
  const std::lock_guard lock(mutex_);
  if (resumable_ == nullptr) connect(*(resumable_ = encode(translate(method_, resumable_mode()))));
  return *resumable_;
}

void Translation::start_calls_traced() {
  const std::lock_guard lock(mutex_);
  install_entry(method_, resumable_stream().address_of(0));
}

const StepRun& Translation::run_at(uint32_t bci, uint32_t length) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<StepRun>& run = runs_[{bci, length}];
  if (run == nullptr) run = std::make_unique<StepRun>(method_, bci, length);
  return *run;
}

const TypeFlow& Translation::type_flow() {
  const std::lock_guard lock(mutex_);
  if (type_flow_ == nullptr) type_flow_ = std::make_unique<TypeFlow>(method_);
  return *type_flow_;
}

MethodWires& Translation::tripwires() {
  const std::lock_guard lock(mutex_);
  if (tripwires_ == nullptr) tripwires_ = std::make_unique<MethodWires>(Tripwires::get().find(method_));
  return *tripwires_;
}

bool Translation::find_tripwires_again() {
  const std::lock_guard lock(mutex_);
  if (tripwires_ == nullptr) return false;
  MethodWires found = Tripwires::get().find(method_);
  if (found == *tripwires_) return false;
  *tripwires_ = std::move(found);
  connect_all();
  return true;
}

void Translation::set_held(bool is_held) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_held_, is_held) != is_held) connect_all();
}

const ChosenBytecodes* Translation::chosen_bytecodes() {
  if (!BytecodeTracer::has_choice() || has_asked_closure_.load(std::memory_order_acquire)) return chosen_.get();
  const std::lock_guard lock(mutex_);
  if (!has_asked_closure_ && BytecodeTracer::is_in_scope(method_))
    chosen_ = std::make_unique<ChosenBytecodes>(method_.code(), BytecodeTracer::closure()->choose(method_));
  has_asked_closure_.store(true, std::memory_order_release);
  return chosen_.get();
}

void Translation::connect(Stream& stream) {
  stream.chosen = chosen_bytecodes();
  if (Tripwires::exists()) {
    connect_tripwires(stream, tripwires(), is_held_);
  } else if (stream.chosen != nullptr) {
    connect_tripwires(stream, {}, false);
  }
  wire_steps(stream);
}

void Translation::connect_all() {
  for (const auto& stream : streams_) connect(*stream);
  if (resumable_ != nullptr) connect(*resumable_);
}

}  // namespace vm
