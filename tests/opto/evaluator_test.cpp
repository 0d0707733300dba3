// The evaluator can fail: each case rewires one edge of a good graph, and sees the outcome change.
#include <catch2/catch.hpp>

#include "opto/graph/guards.hpp"
#include "opto/sample.hpp"

namespace vm::opto {
namespace {

auto fails_at(const std::string& node, const std::string& text) {
  return Catch::Matches("fails at " + node + " [0-9]+: " + text);
}

TEST_CASE("the evaluator follows data edges") {
  const Sample sample("(JJ)J", "lload_0; lload_2; lsub; lreturn", {{"9, 2", "returns 7"}});
  Node* difference = sample.find(Op::sub);
  difference->set_operand(0, difference->right());
  CHECK(sample.evaluate("9, 2") == "returns 0");
}

TEST_CASE("the evaluator follows control edges") {
  const Sample sample("(D)D", "dload_0; dconst_0; dcmpg; ifge done; dconst_1; dstore_0; done:; dload_0; dneg; dreturn",
                      {{"-3", "returns -1"}, {"2.5", "returns -2.5"}, {"nan", "returns NaN"}});
  Node* region = sample.find(Op::region);
  Node* first = region->input(0);
  region->set_input(0, region->input(1));
  region->set_input(1, first);
  CHECK(sample.evaluate("-3") == "returns 3");
}

TEST_CASE("the evaluator gives a loop's phis their values all at once") {
  const Sample sample("(III)I",
                      "top:; iload_0; iload_1; istore_0; istore_1; iinc 2 -1; iload_2; ifgt top; iload_0; ireturn",
                      {{"7, 8, 2", "returns 7"}, {"7, 8, 3", "returns 8"}});
  Node* phi = sample.find(Op::phi);
  phi->set_operand(LoopNode::back_edge_index, phi);
  CHECK(sample.evaluate("7, 8, 3") == "returns 7");
}

TEST_CASE("the evaluator follows memory edges") {
  Sample sample("(LSample;LSample;)I",
                "aload_0; iconst_1; putfield Sample.count:I; aload_0; aload_1; putfield Sample.next:LSample;; "
                "aload_1; getfield Sample.count:I; ireturn",
                {{"{5}, #0", "returns 1 with Sample{count=1 next=#0}, #0"}});
  Node* first_store = sample.find(Op::store);
  SECTION("a store that the next one passes by is lost") {
    sample.find(Op::store, 1)->set_input(Node::memory_index, sample.graph().start());
    CHECK(sample.evaluate("{5}, {6}") == "returns 6 with Sample{count=5 next=Sample{count=6 next=null}}, #1");
  }
  SECTION("so is one that the return passes by") {
    sample.find(Op::return_)->set_input(Node::memory_index, first_store);
    CHECK(sample.evaluate("{5}, #0") == "returns 1 with Sample{count=1 next=null}, #0");
  }
  SECTION("a load that passes a store by reads an old value") {
    sample.find(Op::load)->set_input(Node::memory_index, sample.graph().start());
    CHECK_THAT(sample.evaluate("{5}, #0"), fails_at("load", "it misses a store that comes before its control"));
  }
}

TEST_CASE("the evaluator keeps loads and effects in order with visible effects") {
  Sample sample("(LSample;)I", "aload_0; monitorenter; aload_0; getfield Sample.count:I; aload_0; monitorexit; ireturn",
                {{"{5}", "returns 5 with Sample{count=5 next=null}"}});
  SECTION("memory") {
    sample.find(Op::load)->set_input(Node::memory_index, sample.graph().start());
    CHECK_THAT(sample.evaluate("{5}"), fails_at("load", "its memory is from before the last visible effect"));
  }
  SECTION("I/O") {
    sample.find(Op::return_)->set_input(Node::io_index, sample.find(Op::lock));
    CHECK_THAT(sample.evaluate("{5}"), fails_at("return", "its I/O state is from before the last visible effect"));
  }
  SECTION("a lock that is not released") {
    Node* unlock = sample.find(Op::unlock);
    unlock->op = Op::barrier;
    CHECK_THAT(sample.evaluate("{5}"), Catch::EndsWith(" holding 1 locks"));
  }
}

TEST_CASE("the evaluator runs a node that has lost its guard too soon") {
  const auto without_guard = [](Op op, const std::string& arguments) {
    const Sample sample("([III)I", "aload_0; iload_1; iaload; iload_2; idiv; ireturn",
                        {{"[6 8], 1, 2", "returns 4 with [6 8]"}});
    CHECK_THAT(sample.evaluate(arguments), Catch::StartsWith("throws"));
    sample.find(op)->set_input(*guard_index_of(*sample.find(op)), nullptr);
    return sample.evaluate(arguments);
  };
  CHECK_THAT(without_guard(Op::cast, "null, 0, 1"), fails_at("cast", "its value is outside its type, .*"));
  CHECK_THAT(without_guard(Op::load, "[6], 1, 1"), fails_at("load", "it reaches outside its \\[I"));
  CHECK_THAT(without_guard(Op::div, "[6], 0, 0"), fails_at("div", "it divides by zero"));
}

TEST_CASE("the evaluator finishes a trap in the interpreter, from its frame state") {
  const Sample sample(
      "(III)I", "from:; iload_0; iload_1; idiv; to:; ireturn; failed:; pop; iload_2; ireturn; catch from to failed any",
      {{"6, 3, 9", "returns 2"}, {"6, 0, 9", "returns 9"}});
  StateNode* state = sample.find(Op::trap)->state();
  state->set_operand(2, sample.find(Op::div)->left());
  CHECK(sample.evaluate("6, 0, 9") == "returns 6");
  state->set_operand(2, sample.find(Op::div));
  CHECK_THAT(sample.evaluate("6, 0, 9"), fails_at("state", "it needs div [0-9]+, which has no value on this path"));
}

TEST_CASE("the evaluator allocates, and takes a call's exception to the interpreter's handler") {
  const Sample sample("(I)[I",
                      "iload_0; newarray 10; astore_1; aload_1; iconst_1; iconst_5; iastore; "
                      "from:; invokestatic Sample.outside:()V; to:; aconst_null; areturn; "
                      "failed:; pop; aload_1; areturn; catch from to failed any",
                      {{"3", "returns [0 5 0]"}, {"-1", "throws java.lang.NegativeArraySizeException(-1)"}});
  sample.find(Op::call)->set_input(Node::memory_index, sample.find(Op::new_array));
  CHECK(sample.evaluate("3") == "returns [0 0 0]");
}

TEST_CASE("the evaluator runs the nodes that random methods seldom make") {
  const auto check_node = [](Op op, const std::string& descriptor, const std::string& code, const Run& run) {
    Sample sample(descriptor, code, {run});
    sample.recompile();
    CHECK(sample.find(op) != nullptr);
  };
  check_node(Op::square_root, "(D)D", "dload_0; invokestatic java/lang/Math.sqrt:(D)D; dreturn",
             {"6.25", "returns 2.5"});
  check_node(Op::absolute, "(F)F", "fload_0; invokestatic java/lang/Math.abs:(F)F; freturn", {"-0", "returns 0"});
  check_node(Op::current_thread, "()Ljava/lang/Thread;",
             "invokestatic java/lang/Thread.currentThread:()Ljava/lang/Thread;; areturn",
             {"", "returns java.lang.Thread{}"});
  check_node(Op::keep_alive, "([I)V",
             "aload_0; invokestatic java/lang/ref/Reference.reachabilityFence:(Ljava/lang/Object;)V; return",
             {"[1]", "returns with [1]"});
  check_node(Op::raw_access, "(I)I",
             "getstatic World.UNSAFE:Lsun/misc/Unsafe;; dup; astore_1; lconst_1; "
             "invokevirtual sun/misc/Unsafe.allocateMemory:(J)J; lstore_2; "
             "aload_1; lload_2; iload_0; i2b; invokevirtual sun/misc/Unsafe.putByte:(JB)V; "
             "aload_1; lload_2; invokevirtual sun/misc/Unsafe.getByte:(J)B; "
             "aload_1; lload_2; invokevirtual sun/misc/Unsafe.freeMemory:(J)V; ireturn",
             {"511", "returns -1"});
}

TEST_CASE("the evaluator names a node that it cannot run") {
  const Sample sample("(I)I", "iload_0; ireturn");
  sample.find(Op::return_)->op = Op::tail_call;
  CHECK_THAT(sample.evaluate("1"),
             Catch::Matches("fails at tail_call [0-9]+: the evaluator cannot run this kind of node"));
}

}  // namespace
}  // namespace vm::opto
