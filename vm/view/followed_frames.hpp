#pragma once

#include <map>
#include <optional>
#include <vector>

#include "interp/bytecode_tracer.hpp"
#include "view/change_log.hpp"
#include "view/followed_objects.hpp"
#include "view/method_catalog.hpp"

namespace vm::view {

// Keeps a copy of each thread's call stack, and logs how the values in it change and which step changed them.
class FollowedFrames {
 public:
  FollowedFrames(MethodCatalog& methods, FollowedObjects& objects, ChangeLog& log)
      : methods_(methods), objects_(objects), log_(log) {}

  // Logs all that has changed since the page's previous step, objects too. Returns the number of the step's frame.
  // `follows_on` says that no other step, and no other thread, has run in between.
  uint32_t add(const Step& step, uint32_t time, bool follows_on);
  void note_exception(const ExceptionEvent& event);
  // It takes steps that the page leaves out, in methods that it shows.
  void forget_thread(uint32_t thread) { threads_.erase(thread); }

  // Each frame's method is numbered in `listed`.
  void write(Json& page, PageMethods& listed) const;

 private:
  struct FrameRecord {
    ListedMethod* method;
    uint32_t caller;  // Its number plus one, or 0.
    uint32_t caller_bci;
  };

  // A virtual thread's frames keep this as they move between carriers.
  static ptrdiff_t offset_of(const Frame& frame) { return frame.address() - StackView::of(Thread::current()).base; }

  struct Followed {
    bool is(const Frame& frame) const { return offset_of(frame) == offset && frame.method == method; }

    uint32_t number;
    const Method* method;
    ptrdiff_t offset;
    uint32_t bci;
    bool is_called_directly = false;  // By the frame below it, with none between them that the page leaves out.
    uint32_t latest_time = Cause::no_time;
    bool has_returned = false;
    bool has_thrown = false;  // At its latest step, which so had no effect.
    bool has_caught = false;
    bool owes_write = false;  // Its latest step could not yet tell which field it would write.
    std::vector<Content> cells = {};
    std::vector<uint32_t> stack = {};  // The operands' cells. The top comes last.
  };

  struct FollowedThread {
    std::vector<Followed> frames;  // The oldest comes first.
    uint32_t latest_time = Cause::no_time;
    bool is_unwinding = false;
  };

  struct Write {
    FollowedObjects::Target target;
    uint32_t time;
    uint32_t thread;
  };

  static bool continues(const Followed& frame, const Step& step);
  // Both return whether only the thread's previous step has run since.
  bool resume(FollowedThread& thread, const Step& step, const Followed* callee);
  bool enter(FollowedThread& thread, const Step& step);
  void add_frame(FollowedThread& thread, const Frame& frame, Cause cause);
  template <typename CauseOf>
  void read_values(Followed& followed, const Frame& frame, CauseOf cause_of);
  std::optional<FollowedObjects::Target> target_of(Followed& frame, Method& method);

  MethodCatalog& methods_;
  FollowedObjects& objects_;
  ChangeLog& log_;
  std::vector<FrameRecord> records_;
  std::map<uint32_t, FollowedThread> threads_;
  std::optional<Write> write_;  // Of the page's previous step.
};

}  // namespace vm::view
