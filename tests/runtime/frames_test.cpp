// Stack walks, over a tier of the test's own.
#include <catch2/catch.hpp>

#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "runtime/small_runtime.hpp"

namespace vm::test {
namespace {

// Every frame is of Node.run. Its position is its bci, and its one slot is a reference.
class ToyTier final : public FrameKind, public CallStub {
 public:
  ToyTier() {
    SmallRuntime::get().runtime.frame_kinds = {.call_stub = this, .return_to_runtime = 1, .interpreted = this};
  }
  ~ToyTier() { frame_kinds() = {}; }

  static Method* run() { return &SmallRuntime::get().node->methods()[0]; }

  const Slot* read(FrameAnchor anchor, Frame& frame) const override {
    frame = {run(), anchor.frame, anchor.position, anchor.state};
    return nullptr;
  }
  int bci(const Frame& frame) const override { return static_cast<int>(frame.position); }
  void visit_roots(const Frame& frame, RootVisitor& visitor) const override {
    visitor.visit(*reinterpret_cast<Ref*>(frame.slots));
  }
  Slot* stack_top(FrameAnchor anchor) const override { return anchor.frame + 1; }

  Slot call(Thread& thread, Method*, Slot* frame) const override {
    thread.anchor = {10, FrameState::instruction, frame};
    (*body_)();
    return 0;
  }

  Slot resume(Thread&, size_t) const override { throw std::logic_error("no continuation runs here"); }
  void update_frames(Thread&) const override { throw std::logic_error("no continuation runs here"); }

  // Runs `inside` in a frame at bci 10, called from C++.
  void enter(Handle argument, const std::function<void()>& inside) {
    run()->holder()->state = ClassState::initialized;
    body_ = &inside;
    call_java(run(), {argument});
  }

  // Has the top frame call another from bci 20.
  static void push(FrameState state, LowAddress position) {
    FrameAnchor& anchor = Thread::current().anchor;
    Slot* callee = java_stack_top(Thread::current()) + Frame::link_slots;
    callee[Frame::caller_frame_slot] = std::bit_cast<Slot>(anchor.frame);
    callee[Frame::return_address_slot] = 20;
    callee[0] = anchor.frame[0];
    anchor = {position, state, callee};
  }

 private:
  const std::function<void()>* body_ = nullptr;
};

std::vector<int> bcis(FrameIterator::Unstarted unstarted = FrameIterator::Unstarted::skip) {
  std::vector<int> found;
  for (FrameIterator frame(StackView::whole(Thread::current()), unstarted); !frame.done(); frame.next())
    found.push_back(frame->bci());
  return found;
}

TEST_CASE("a walk follows the links, across natives and calls from C++") {
  ToyTier tier;
  CHECK(bcis().empty());
  std::vector<int> seen;
  tier.enter({}, [&] {
    ToyTier::push(FrameState::native, low_address(ToyTier::run()));
    tier.enter({}, [&] {
      ToyTier::push(FrameState::instruction, 30);
      seen = bcis();
    });
  });
  CHECK(seen == std::vector{30, 20, 0, 20});
  CHECK(bcis().empty());
}

TEST_CASE("a frame that has not started is hidden from all but the collector, which updates its arguments") {
  ToyTier tier;
  const HandleScope scope;
  const Handle object = new_instance(SmallRuntime::get().node);
  const Ref before = object.ref();
  tier.enter(object, [&] {
    const Slot* caller = Thread::current().anchor.frame;
    ToyTier::push(FrameState::entering, low_address(ToyTier::run()));
    CHECK(bcis() == std::vector{20});
    CHECK(bcis(FrameIterator::Unstarted::include) == std::vector{0, 20});
    collect_garbage();
    CHECK(object.ref() != before);
    CHECK(from_slot<Ref>(Thread::current().anchor.frame[0]) == object.ref());
    CHECK(from_slot<Ref>(caller[0]) == object.ref());
  });
}

struct CountingVisitor final : RootVisitor {
  void visit(Ref& cell) override { count += cell != Ref::null ? 1 : 0; }
  void keep_class(Klass*) override {}
  bool wants_old() const override { return is_full; }

  bool is_full = false;
  int count = 0;
};

TEST_CASE("a young collection leaves out a thread that has only old objects and has not run") {
  ToyTier tier;
  const HandleScope scope;
  Thread* idle = Thread::create(megabyte);
  const auto visits = [&](bool is_full) {
    CountingVisitor visitor;
    visitor.is_full = is_full;
    idle->visit_roots(visitor);
    return visitor.count;
  };
  idle->handles.push(new_instance(SmallRuntime::get().node).ref());
  CHECK(visits(false) == 1);
  CHECK(visits(false) == 1);
  collect_garbage();
  CHECK(visits(false) == 0);
  CHECK(visits(true) == 1);
  idle->note_frames_change();
  CHECK(visits(false) == 1);
  CHECK(visits(false) == 0);
  Thread::destroy(idle);
}

}  // namespace
}  // namespace vm::test
