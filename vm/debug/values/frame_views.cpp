#include "debug/values/frame_views.hpp"

#include <algorithm>
#include <unordered_map>

#include "interp/bytecode_tracer.hpp"
#include "trace/names.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

// Deals a thread's monitors out to its frames, which must come from the newest to the oldest.
class MonitorsByFrame {
 public:
  explicit MonitorsByFrame(const StackView& stack) : awaited_(stack.blocked_on) {
    for (const LockEntry& entry : stack.locks) by_holder_[entry.holder()].push_back(entry.object);
  }

  // The methods of one compiled frame share an address, so each gets only as many as the compiler recorded for it.
  void take(const Frame& frame, std::vector<Ref>& monitors) {
    const auto found = by_holder_.find(low_address(frame.slots));
    if (found == by_holder_.end()) return;
    std::vector<Ref>& left = found->second;
    for (size_t most = frame.inlined != nullptr ? frame.inlined->lock_count : SIZE_MAX; most > 0 && !left.empty();
         most--, left.pop_back()) {
      // A thread in Object.wait() keeps the entry, but not the lock.
      if (left.back() != awaited_ && std::ranges::count(monitors, left.back()) == 0) monitors.push_back(left.back());
    }
  }

 private:
  Ref awaited_;
  std::unordered_map<LowAddress, std::vector<Ref>> by_holder_;
};

FrameView view_of_frame(const Frame& frame, const SourceMap& sources) {
  const Method& method = *frame.method;
  FrameView view;
  view.method = name_of(method);
  view.name = escaped(dotted_name(method));
  view.bci = frame.bci();
  view.text = frame_text(method, view.bci);
  if (frame.has_bci()) view.instruction = instruction_text(method.file(), method.code().at(view.bci));
  view.source = sources.translate(frame.has_bci() ? method.line_number_at(frame.bci()) : -1);
  view.is_in_scope = BytecodeTracer::is_in_scope(method);
  view.is_from_jdk = method.holder()->is_from_jdk();
  return view;
}

}  // namespace

Backtrace view_backtrace(const StoppedRun& run, const AskBacktrace& question) {
  const RunThread& thread = run.thread(question.thread);
  MonitorsByFrame by_frame(thread.stack());
  std::unordered_map<const ClassFile*, SourceMap> source_maps;
  std::vector<Ref> monitors;  // Those of a hidden frame pass to its caller.
  Backtrace backtrace;
  for (FrameIterator frame(thread.stack()); !frame.done(); frame.next()) {
    by_frame.take(*frame, monitors);
    if (!is_visible(*frame)) continue;
    if (backtrace.total++ >= question.first && backtrace.frames.size() < question.count) {
      const ClassFile& file = frame->method->file();
      const SourceMap& sources = source_maps.try_emplace(&file, file).first->second;
      FrameView& view = backtrace.frames.emplace_back(view_of_frame(*frame, sources));
      view.address = {question.thread, thread.offset_of(*frame)};
      for (const Ref monitor : monitors) view.locks.push_back(value_text(TypedValue::of(monitor)));
    }
    monitors.clear();
  }
  return backtrace;
}

}  // namespace vm::debugger
