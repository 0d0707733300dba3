// JVMTI: stack traces.
#include "service/jvmti/functions/stacks.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/continuations/thread_stack.hpp"
#include "service/jvmti/functions/threads.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

std::vector<jvmtiFrameInfo> newest_frames(const StackView& stack, jint skipped, jint most) {
  std::vector<jvmtiFrameInfo> frames;
  for (FrameIterator frame(stack); !frame.done() && std::ssize(frames) < most; frame.next()) {
    if (skipped-- <= 0) frames.push_back(location_of(*frame));
  }
  return frames;
}

// A negative start counts from the oldest frame.
void get_stack_trace(ThreadObject thread, jint start, jint most, jvmtiFrameInfo& first, jint& count) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  with_still_thread(thread, [&](const StillThread& target) {
    const jint depth = start != 0 ? frame_count_of(target.stack) : 0;
    require(start == 0 || (start < depth && start >= -depth), JVMTI_ERROR_ILLEGAL_ARGUMENT);
    const std::vector<jvmtiFrameInfo> frames = newest_frames(target.stack, start < 0 ? depth + start : start, most);
    std::ranges::copy(frames, &first);
    count = static_cast<jint>(frames.size());
  });
}

// All is in one block. The world is stopped.
jvmtiStackInfo* new_stack_infos(const std::vector<Handle>& threads, jint most) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<std::vector<jvmtiFrameInfo>> stacks;
  size_t size = threads.size() * sizeof(jvmtiStackInfo);
  for (const Handle object : threads) {
    size +=
        stacks.emplace_back(newest_frames(ThreadStack(object.ref()).view(), 0, most)).size() * sizeof(jvmtiFrameInfo);
  }
  auto* infos = static_cast<jvmtiStackInfo*>(allocate_bytes(size));
  auto* frames = reinterpret_cast<jvmtiFrameInfo*>(infos + threads.size());
  for (size_t i = 0; i < threads.size(); i++) {
    infos[i] = {nullptr, state_of_thread(threads[i]), frames, static_cast<jint>(stacks[i].size())};
    give(infos[i].thread, threads[i]);
    frames = std::ranges::copy(stacks[i], frames).out;
  }
  return infos;
}

void get_all_stack_traces(jint most, jvmtiStackInfo*& infos, jint& count) {
  stop_the_world([&] {
    const std::vector<Handle> threads = platform_threads();
    infos = new_stack_infos(threads, most);
    count = static_cast<jint>(threads.size());
  });
}

void get_listed_stack_traces(jint count, const jthread& first, jint most, jvmtiStackInfo*& infos) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Handle> threads;
  for (jthread thread : std::span(&first, count)) threads.push_back(checked_thread(thread).object);
  stop_the_world([&] { infos = new_stack_infos(threads, most); });
}

void get_frame_count(ThreadObject thread, jint& count) {
  with_still_thread(thread, [&](const StillThread& target) { count = frame_count_of(target.stack); });
}

void get_frame_location(ThreadObject thread, jint depth, jmethodID& method, jlocation& location) {
  with_still_thread(thread, [&](const StillThread& target) {
    const jvmtiFrameInfo found = location_of(frame_at_depth(target.stack, depth));
    method = found.method;
    location = found.location;
  });
}

}  // namespace

jint frame_count_of(const StackView& stack) {
  jint count = 0;
  for (FrameIterator frame(stack); !frame.done(); frame.next()) count++;
  return count;
}

Frame frame_at_depth(const StackView& stack, jint depth) {
  require(depth >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  FrameIterator frame(stack);
  for (; depth != 0 && !frame.done(); depth--) frame.next();
  require(!frame.done(), JVMTI_ERROR_NO_MORE_FRAMES);
  return *frame;
}

jvmtiFrameInfo location_of(const Frame& frame) {
  return {id_of_body(*frame.method), frame.has_bci() ? frame.bci() : -1};
}

void add_stack_functions(FunctionTable& table) {
  table.GetStackTrace = entry<get_stack_trace, when_live>;
  table.GetAllStackTraces = entry<get_all_stack_traces, when_live>;
  table.GetThreadListStackTraces = entry<get_listed_stack_traces, when_live>;
  table.GetFrameCount = entry<get_frame_count, when_live>;
  table.GetFrameLocation = entry<get_frame_location, when_live>;
}

}  // namespace vm::jvmti
