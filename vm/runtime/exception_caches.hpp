#pragma once

#include <array>
#include <cstdint>

#include "heap/roots.hpp"
#include "runtime/recent_table.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

// What backtrace.cpp needs to know of a frame that stands at some place in the code.
struct TracedFrame {
  LowAddress identity;
  uint32_t place;
  LowAddress unloadable_holder;  // 0 if the class stays for good.
  uint16_t compiled_slots;       // The size of a compiled frame, if this is its outermost method. Otherwise 0.
  bool is_left_out;
  bool may_construct;  // It is a constructor or a fillInStackTrace.
};

// What makes an exception cheap when it is thrown again. The tables name code, classes and objects by their addresses,
// so they are emptied by whatever can move or free one: a collection, or a redefinition.
class ExceptionCaches final : public RootSource {
 public:
  explicit ExceptionCaches(VmEvents& events) {
    events.class_redefined.listen([this](Klass& /*klass*/) {
      clear_tables();
      prototypes = {};
    });
  }

  void visit_strong_roots(RootVisitor& visitor) override {
    for (Ref& prototype : prototypes) visitor.visit(prototype);
  }
  void after_collection() override { clear_tables(); }

  RecentTable<TracedFrame, 4096> frames;
  RecentTable<Ref, 2048> strings;      // See recent_strings.hpp.
  std::array<Ref, 6> prototypes{};     // By PlainException.
  bool must_run_constructors = false;  // An agent may watch each call and bytecode.

 private:
  void clear_tables() {
    frames.clear();
    strings.clear();
  }
};

}  // namespace vm
