// Small methods, the exact graphs that they become, and what those graphs do. sample.hpp and graph_text.hpp explain the
// notation.
#include <catch2/catch.hpp>
#include <set>

#include "opto/graph/graph_dump.hpp"
#include "opto/graph/guards.hpp"
#include "opto/graph_text.hpp"
#include "opto/passes/passes.hpp"
#include "opto/sample.hpp"

namespace vm::opto {
namespace {

using Catch::EndsWith;

void check_graph(const std::string& descriptor, const std::string& code, const std::vector<Run>& runs,
                 const std::string& expected) {
  Sample sample(descriptor, code, runs);
  CHECK('\n' + graph_text(sample.graph()) == expected);
}

TEST_CASE("the root starts as its own only input, and gains each way out") {
  const Graph empty;
  REQUIRE(empty.root()->input_count() == 1);
  CHECK(empty.root()->input(0) == empty.root());

  Sample sample("(Ljava/lang/Error;I)V", "iload_1; ifeq out; aload_0; athrow; out:; return",
                {{"null, 0", "returns"},
                 {"null, 1", "throws java.lang.NullPointerException"},
                 {"error, 1", "throws #0 with java.lang.InternalError"}});
  std::multiset<Op> ways;
  for (size_t i = 1; i < sample.graph().root()->input_count(); i++) ways.insert(sample.graph().root()->input(i)->op);
  CHECK(ways == std::multiset{Op::halt, Op::return_, Op::rethrow});
  CHECK(sample.find(Op::halt)->input_count() == 5);
}

TEST_CASE("a halt follows a trap, an endless loop and an array of negative length") {
  check_graph("()V", "invokestatic Missing.m:()V; return", {{"", "throws java.lang.NoClassDefFoundError(Missing)"}}, R"(
n0 start
  n1 trap: unresolved @0[]
  n2 halt
)");
  check_graph("()V", "again:; goto again", {}, R"(
n0 start
n1 loop n0 n4
  n2 poll @0[]
  n3 never_branch
n4 way 0 n3
n5 way 1 n3
  n6 halt
)");
  check_graph("()V", "iconst_m1; newarray 10; pop; return", {{"", "throws java.lang.NegativeArraySizeException(-1)"}},
              R"(
n0 start
  n1 call new_array [I -1 @1[| -1]
  n2 halt io=n1 memory=n1
)");
}

TEST_CASE("equal values are one, and constants fold") {
  check_graph("(II)I", "iload_0; iload_1; imul; iload_0; iload_1; imul; iadd; ireturn", {{"6, 7", "returns 84"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 mul n1 n2
  n4 add n3 n3
  n5 return n4
)");
  check_graph("(I)I", "iload_0; iconst_2; iconst_4; imul; imul; ireturn", {{"-5", "returns -40"}}, R"(
n0 start
  n1 parameter 0
  n2 shl n1 3
  n3 return n2
)");
}

TEST_CASE("a branch goes if the ranges settle it, even around a loop") {
  check_graph("(I)I", "iload_0; bipush 7; iand; bipush 8; if_icmplt low; iconst_1; ireturn; low:; iconst_0; ireturn",
              {{"-1", "returns 0"}}, R"(
n0 start
  n1 return 0
)");
  // Local 1 stays 1, which only an optimistic analysis can show.
  check_graph("(I)I",
              "iconst_1; istore_1; top:; iload_1; iconst_1; if_icmpeq same; iconst_2; istore_1; same:; "
              "iinc 0 -1; iload_0; ifne top; iload_1; ireturn",
              {{"3", "returns 1"}}, R"(
n0 start
  n1 parameter 0
n2 loop n0 n7
  n3 phi n1 n5
  n4 poll @2[n3 1]
  n5 add n3 -1
  n6 if != n5 0
n7 true n6
n8 false n6
  n9 return 1
)");
}

TEST_CASE("a load is made once, and passes a store to another alias class") {
  check_graph("(LSample;)I",
              "aload_0; getfield Sample.count:I; aload_0; aload_0; putfield Sample.next:LSample;; "
              "aload_0; getfield Sample.count:I; iadd; ireturn",
              {{"{5}", "returns 10 with Sample{count=5 next=#0}"}, {"null", "throws java.lang.NullPointerException"}},
              R"(
n0 start
  n1 parameter 0
  n2 check != n1 null @1[n1 | n1]
  n3 cast n1 guard=n2
  n4 load Sample.count n3 until=n2
  n5 store Sample.next n3 n3
  n6 add n4 n4
  n7 return n6 memory=n5
)");
}

TEST_CASE("a load does not pass a store that may be to its place") {
  check_graph("(LSample;LSample;)I",
              "aload_0; getfield Sample.count:I; aload_1; iconst_1; putfield Sample.count:I; "
              "aload_0; getfield Sample.count:I; iadd; ireturn",
              {{"{5}, {7}", "returns 10 with Sample{count=5 next=null}, Sample{count=1 next=null}"},
               {"{5}, #0", "returns 6 with Sample{count=1 next=null}, #0"},
               {"{5}, null", "throws java.lang.NullPointerException with Sample{count=5 next=null}"}},
              R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n1 null @1[n1 n2 | n1]
  n4 cast n1 guard=n3
  n5 load Sample.count n4 until=n3
  n6 check != n2 null @6[n1 | n5 n2 1]
  n7 cast n2 guard=n6
  n8 store Sample.count n7 1
  n9 load Sample.count n4 memory=n8 until=n8
  n10 add n5 n9
  n11 return n10 memory=n8
)");
}

TEST_CASE("a lock is the next I/O state, and no load crosses it") {
  check_graph("(LSample;)I",
              "aload_0; getfield Sample.count:I; aload_0; monitorenter; aload_0; getfield Sample.count:I; "
              "aload_0; monitorexit; iadd; ireturn",
              {{"{5}", "returns 10 with Sample{count=5 next=null}"}}, R"(
n0 start
  n1 parameter 0
  n2 check != n1 null @1[n1 | n1]
  n3 cast n1 guard=n2
  n4 load Sample.count n3 until=n2
  n5 lock n3 @5[n1 | n4]
  n6 lock_mismatch n3 io=n5 memory=n5
  n7 load Sample.count n3 memory=n5 until=n5
  n8 check == n6 0 io=n5 memory=n5 @11[| n4 n7 n1]
  n9 unlock io=n5 memory=n5
  n10 add n4 n7
  n11 return n10 io=n9 memory=n9
)");
}

TEST_CASE("a cast is checked once, and a final getter is inlined") {
  check_graph("(Ljava/lang/Object;)I",
              "aload_0; checkcast Sample; pop; aload_0; checkcast Sample; invokevirtual Sample.count:()I; ireturn",
              {{"{5}", "returns 5 with Sample{count=5 next=null}"}, {"null", "throws java.lang.NullPointerException"}},
              R"(
n0 start
  n1 parameter 0
  n2 check fits n1 Sample @1[n1 | n1]
  n3 cast n1 guard=n2
  n4 check != n3 null @6[| n1]
  n5 cast n3 guard=n4
  n6 load Sample.count n5 until=n4
  n7 return n6
)");
}

TEST_CASE("a division stays below the test that makes it safe, while a check between them leaves the loop") {
  check_graph(
      "(II[I)I",
      "iconst_0; istore_3; top:; iload_1; iconst_1; if_icmple next; aload_2; arraylength; iload_0; iload_1; "
      "idiv; iadd; iload_3; iadd; istore_3; next:; iload_3; ifne top; iconst_0; ireturn",
      {{"-4, 2, [0 0]", "returns 0 with [0 0]"}, {"1, 0, []", "returns 0 with []"}, {"1, 0, null", "returns 0"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 parameter 2
  n4 check != n3 null @2[n1 n2 n3 0]
  n5 cast n3 guard=n4
  n6 length_of n5
n7 loop n4 n20
  n8 phi 0 n18
  n9 poll @2[n1 n2 n3 n8]
  n10 if <= n2 1
n11 true n10
n12 false n10
  n13 anchor n12
  n14 div n1 n2 guard=n13
  n15 add n6 n14
  n16 add n15 n8
n17 region n11 n12
  n18 phi n8 n16
  n19 if != n18 0
n20 true n19
n21 false n19
  n22 return 0
)");
}

TEST_CASE("a division and an element leave a loop with the checks that alone make them safe") {
  check_graph(
      "(II[I)I",
      "iconst_0; istore_3; top:; aload_2; iload_0; iaload; iload_1; idiv; iload_3; iadd; istore_3; "
      "iload_3; ifne top; iconst_0; ireturn",
      {{"0, -1, [-2147483648]", "returns 0 with [-2147483648]"},
       {"0, 0, [1]", "throws java.lang.ArithmeticException(/ by zero) with [1]"},
       {"1, 1, [1]", "throws java.lang.ArrayIndexOutOfBoundsException(Index 1 out of bounds for length 1) with [1]"}},
      R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 parameter 2
  n4 check != n3 null @2[n1 n2 n3 0]
  n5 cast n3 guard=n4
  n6 length_of n5
  n7 check unsigned < n1 n6 @2[n1 n2 n3 0]
  n8 check != n2 0 @2[n1 n2 n3 0]
  n9 load int[] n5 n1 guard=n7 until=n13
  n10 div n9 n2 guard=n8
n11 loop n8 n16
  n12 phi 0 n14
  n13 poll @2[n1 n2 n3 n12]
  n14 add n10 n12
  n15 if != n14 0
n16 true n15
n17 false n15
  n18 return 0
)");
}

TEST_CASE("a branch between cheap values is a select, unless it guards one of them") {
  check_graph("(II)I", "iload_0; ifeq zero; iinc 1 5; zero:; iload_1; iconst_3; imul; ireturn",
              {{"0, 2", "returns 6"}, {"1, 2", "returns 21"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 add n2 5
  n4 select n1 0 n2 n3
  n5 mul n4 3
  n6 return n5
)");
  check_graph("([II)I", "aload_0; ifnull none; aload_0; arraylength; istore_1; none:; iload_1; iconst_3; imul; ireturn",
              {{"null, 5", "returns 15"}, {"[0 0], 5", "returns 6 with [0 0]"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 if == n1 null
n4 true n3
n5 false n3
  n6 cast n1 guard=n5
  n7 length_of n6
n8 region n4 n5
  n9 phi n2 n7
  n10 mul n9 3
  n11 return n10
)");
}

TEST_CASE("the checker finds a node that could rise above what makes it safe") {
  for (const Op op : {Op::load, Op::div, Op::cast}) {
    Sample sample("([III)I", "aload_0; iload_1; iaload; iload_2; idiv; ireturn");
    Node* node = sample.find(op);
    node->set_input(*guard_index_of(*node), op == Op::cast ? nullptr : sample.find(Op::check));
    CHECK_THAT(find_fault(sample.graph()), EndsWith("its guard does not make it safe"));
  }
  Sample sample("([I)I", "aload_0; arraylength; ireturn");
  sample.graph().replace(sample.find(Op::cast), sample.find(Op::cast)->uncast());
  CHECK_THAT(find_fault(sample.graph()), EndsWith("its object may be null"));
}

TEST_CASE("the checker finds a node that is out of order with a visible effect") {
  const auto fault_with_start_as = [](Op op, size_t index) {
    Sample sample("(LSample;)I", "invokestatic Sample.outside:()V; aload_0; getfield Sample.count:I; ireturn");
    sample.find(op)->set_input(index, sample.graph().start());
    return find_fault(sample.graph());
  };
  CHECK_THAT(fault_with_start_as(Op::return_, Node::io_index),
             EndsWith("its I/O state is not the latest visible effect"));
  CHECK_THAT(fault_with_start_as(Op::load, Node::memory_index), EndsWith("it crosses a visible effect"));
}

TEST_CASE("the checker finds a phi that does not match its region") {
  Sample sample("(IF)F", "iload_0; ifeq zero; fconst_2; fstore_1; zero:; fload_1; fneg; freturn");
  sample.find(Op::phi)->remove_input(2);
  sample.graph().sweep();
  CHECK_THAT(find_fault(sample.graph()), EndsWith("it does not match its region"));
}

TEST_CASE("a name from a class file stays text in a picture") {
  CHECK_THAT(to_dot(Sample("()V", "return").graph(), nullptr, "a\"]; b\\N &lt;"),
             Catch::Contains(R"(label="a\"]; b\\N &amp;lt;";)"));
}

}  // namespace
}  // namespace vm::opto
