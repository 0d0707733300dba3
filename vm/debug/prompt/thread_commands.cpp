// The commands that list and select threads, and show their locks.
#include <algorithm>
#include <map>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/nearest_names.hpp"
#include "debug/prompt/commands.hpp"

namespace vm::debugger::prompt {
namespace {

using ThreadViews = std::vector<ThreadView>;

ThreadViews threads_of(Dialogue& dialogue) {
  dialogue.require_frames();
  return dialogue.engine.ask(AskThreads{});
}

const ThreadView* numbered(const ThreadViews& threads, uint64_t number) {
  const auto found = std::ranges::find(threads, number, &ThreadView::number);
  return found == threads.end() ? nullptr : &*found;
}

std::string thread_label(const ThreadView& thread) { return format("{} \"{}\"", thread.number, thread.name); }

const ThreadView& thread_called(const ThreadViews& threads, std::string name) {
  if (const ThreadView* found = numbered(threads, whole_number(name).value_or(0))) return *found;
  if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  const auto count = std::ranges::count(threads, name, &ThreadView::name);
  if (count == 1) return *std::ranges::find(threads, name, &ThreadView::name);
  if (count > 1)
    throw BadCommand(format("{} threads are called {}. Give a number from `threads`.", count, printable(name)));
  std::vector<std::string> names;
  for (const ThreadView& thread : threads) names.push_back(thread.name);
  throw BadCommand(
      format("there is no thread {}.{} `threads` lists them.", printable(name), offer_of(nearest_names(name, names))));
}

// Empty unless following the holders of the awaited locks leads back to `first`, past no thread of a lower number.
std::string deadlock_from(const ThreadViews& threads, const ThreadView& first) {
  std::string text = "Deadlock: thread " + thread_label(first);
  const ThreadView* each = &first;
  for (size_t count = 0; count < threads.size(); count++) {
    // A thread in Object.wait() does not want the monitor yet.
    each = each->state == "waiting" ? nullptr : numbered(threads, each->holder_of_awaited);
    if (each == nullptr || each->number < first.number) break;
    text += format("{} waits for {}", count == 0 ? "" : ", which", thread_label(*each));
    if (each == &first) return count == 0 ? "" : text + ".\n";
  }
  return "";
}

}  // namespace

void list_threads(Dialogue& dialogue, Argument /*none*/) {
  std::string text;
  for (const ThreadView& each : threads_of(dialogue)) {
    text += format("{} {:3}  \"{}\"{} {}{}{}\n", each.number == dialogue.selected.thread ? "=>" : "  ", each.number,
                   each.name, each.is_daemon ? " (daemon)" : "", each.state,
                   each.awaited.empty() ? "" : " on " + each.awaited, each.place.empty() ? "" : " in " + each.place);
  }
  dialogue.say(text);
}

void select_thread(Dialogue& dialogue, Argument number_or_name) {
  const ThreadViews threads = threads_of(dialogue);
  const bool is_kept = number_or_name.empty();
  const ThreadView& chosen =
      thread_called(threads, is_kept ? std::to_string(dialogue.selected.thread) : number_or_name);
  if (!is_kept) dialogue.selected = {chosen.number, 0};
  dialogue.say(format("Thread {}, {}\n", thread_label(chosen), chosen.state));
  if (!chosen.place.empty()) select_frame(dialogue, dialogue.selected.depth);
}

void list_locks(Dialogue& dialogue, Argument /*none*/) {
  const ThreadViews threads = threads_of(dialogue);
  std::map<std::string, std::string> lines_by_lock;
  for (const ThreadView& each : threads) {
    for (const std::string& lock : each.holds)
      lines_by_lock[lock] += format("  held by thread {}\n", thread_label(each));
  }
  for (const ThreadView& each : threads) {
    // The JDK's own threads wait for work nearly all the time.
    if (each.awaited.empty() || (each.is_service && each.holder_of_awaited == 0)) continue;
    lines_by_lock[each.awaited] += format("  awaited by thread {}, {}{}\n", thread_label(each), each.state,
                                          each.place.empty() ? "" : " in " + each.place);
  }
  std::string text;
  for (const auto& [lock, lines] : lines_by_lock) text += format("{}\n{}", lock, lines);
  for (const ThreadView& each : threads) text += deadlock_from(threads, each);
  dialogue.say(text.empty() ? "No thread holds a lock or waits for one.\n" : text);
}

}  // namespace vm::debugger::prompt
