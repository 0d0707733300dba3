// The instructions with which a warm method's stream fills in its Profile.
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/profile.hpp"
#include "interp/slow_paths.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

void add_one(Codelet& c, Address counter) {
  c.masm.load(int_, t6, counter);
  c.masm.arithmetic(Arithmetic::add, int_, t6, t6, 1);
  c.masm.store(int_, counter, t6);
}

void count_towards_compiler(Codelet& c, void (*slow_path)(), FrameState state) {
  c.masm.count_down(int_, {c.load_word(&layout::ProfileCountdown::countdown)},
                    c.masm.out_of_line([&c, slow_path, state] {
                      c.stubs.call_runtime(slow_path, state);
                      c.stubs.resume_at_anchor();
                    }));
}

}  // namespace

void profile_call(Codelet& c, TemplateArg /*arg*/) {
  count_towards_compiler(c, slow_path::hot_method, FrameState::instruction);
}

void profile_loop(Codelet& c, TemplateArg /*arg*/) {
  count_towards_compiler(c, slow_path::hot_loop, FrameState::label);
  add_one(c, {c.load_word(&layout::LoopProfile::counter)});
}

void profile_block(Codelet& c, TemplateArg /*arg*/) { add_one(c, {c.load_word(&layout::BlockProfile::counter)}); }

// Finds the row that has the receiver's class, or claims an empty one. If both rows are taken, `row` ends up where its
// `count` is the counter of all other classes.
void profile_receiver(Codelet& c, TemplateArg /*arg*/) {
  using Row = ReceiverCounts::Row;
  const Label found = c.masm.new_label();
  const Label done = c.masm.new_label();
  const Reg row = c.load_word(&layout::ReceiverProfile::counts);
  const Reg klass = c.load_word(&layout::ReceiverProfile::receiver);
  c.masm.load(reference, klass, {frame, 0, klass});
  c.masm.branch(Condition::equal, int_, klass, 0, done);
  c.masm.load(int_, klass, in_object(klass, Object::klass_offset));
  const Label is_empty = c.masm.out_of_line([=, &c] {
    c.masm.store(int_, at(row, offsetof(Row, address)), klass);
    c.masm.jump(found);
  });
  for (const size_t distance : {sizeof(Row), sizeof(Row) - offsetof(Row, count)}) {
    c.masm.load(int_, t6, at(row, offsetof(Row, address)));
    c.masm.branch(Condition::equal, int_, t6, klass, found);
    c.masm.branch(Condition::equal, int_, t6, 0, is_empty);
    c.masm.load_address(row, at(row, distance));
  }
  c.masm.bind(found);
  add_one(c, at(row, offsetof(Row, count)));
  c.masm.bind(done);
}

}  // namespace vm::generate
