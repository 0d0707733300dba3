// Each pass, with a graph before it and after it. sample.hpp and graph_text.hpp explain the notation.
#include <catch2/catch.hpp>

#include "opto/compiler.hpp"
#include "opto/sample.hpp"
#include "support/skip.hpp"

namespace vm::opto {
namespace {

// The graph is made after the runs, which resolve the classes that it names.
void check_pass(std::string_view pass, const std::string& descriptor, const std::string& code,
                const std::vector<Run>& runs, const std::string& expected) {
  Sample sample(descriptor, code, runs);
  sample.recompile();
  CHECK(sample.before_and_after(pass) == expected);
}

bool has_vectors() {
  const InTestVm vm;
  return Compiler::get().back_end().vector_unit().bytes != 0;
}

constexpr const char* no_vectors = "the processor lacks AVX2";

TEST_CASE("value numbering removes a phi that merges one value") {
  check_pass("value-numbering", "(I)I", "top:; iinc 0 -1; iload_0; ifgt top; iload_0; ireturn", {{"3", "returns 0"}},
             R"(
n0 start
  n1 parameter 0
n2 loop n0 n8
  n3 phi of memory n0 n3
  n4 phi n1 n6
  n5 poll io=n3 memory=n3 @0[n4]
  n6 add n4 -1
  n7 if > n6 0
n8 true n7
n9 false n7
  n10 return n6 io=n3 memory=n3
becomes
n0 start
  n1 parameter 0
n2 loop n0 n7
  n3 phi n1 n5
  n4 poll @0[n3]
  n5 add n3 -1
  n6 if > n5 0
n7 true n6
n8 false n6
  n9 return n5
)");
}

TEST_CASE("memory splitting lets a load pass a store to another field") {
  check_pass("memory-splitting", "(LSample;I)I",
             "aload_0; getfield Sample.count:I; pop; iload_1; ifeq skip; aload_0; aload_0; "
             "putfield Sample.next:LSample;; skip:; aload_0; getfield Sample.count:I; ireturn",
             {{"{5}, 0", "returns 5 with Sample{count=5 next=null}"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n1 null @1[n1 n2 | n1]
  n4 if == n2 0
n5 true n4
n6 false n4
  n7 cast n1 guard=n3
  n8 store Sample.next n7 n7
n9 region n5 n8
  n10 phi of memory n0 n8
  n11 load Sample.count n7 memory=n10 until=n9
  n12 return n11 io=n10 memory=n10
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n1 null @1[n1 n2 | n1]
  n4 if == n2 0
n5 true n4
n6 false n4
  n7 cast n1 guard=n3
  n8 store Sample.next n7 n7
n9 region n5 n8
  n10 phi of memory n0 n8
  n11 load Sample.count n7 until=n9
  n12 return n11 memory=n10
)");
}

TEST_CASE("a second load of one place goes") {
  check_pass("redundant-loads", "(LSample;)I",
             "aload_0; getfield Sample.count:I; aload_0; getfield Sample.count:I; imul; ireturn",
             {{"{5}", "returns 25 with Sample{count=5 next=null}"}}, R"(
n0 start
  n1 parameter 0
  n2 check != n1 null @1[n1 | n1]
  n3 cast n1 guard=n2
  n4 load Sample.count n3 until=n2
  n5 load Sample.count n3 until=n2
  n6 mul n4 n5
  n7 return n6
becomes
n0 start
  n1 parameter 0
  n2 check != n1 null @1[n1 | n1]
  n3 cast n1 guard=n2
  n4 load Sample.count n3 until=n2
  n5 mul n4 n4
  n6 return n5
)");
}

TEST_CASE("a check that another has settled goes") {
  check_pass("redundant-checks", "([I)I", "aload_0; iconst_1; iaload; aload_0; iconst_0; iaload; iadd; ireturn",
             {{"[3 4]", "returns 7 with [3 4]"}}, R"(
n0 start
  n1 parameter 0
  n2 check != n1 null @2[n1 | n1 1]
  n3 cast n1 guard=n2
  n4 length_of n3
  n5 check unsigned < 1 n4 @2[n1 | n1 1]
  n6 load int[] n3 1 guard=n5 until=n5
  n7 check unsigned < 0 n4 @5[| n6 n1 0]
  n8 load int[] n3 0 guard=n7 until=n7
  n9 add n6 n8
  n10 return n9
becomes
n0 start
  n1 parameter 0
  n2 check != n1 null @2[n1 | n1 1]
  n3 cast n1 guard=n2
  n4 length_of n3
  n5 check unsigned < 1 n4 @2[n1 | n1 1]
  n6 load int[] n3 1 guard=n5 until=n5
  n7 anchor n5
  n8 load int[] n3 0 guard=n7 until=n5
  n9 add n6 n8
  n10 return n9
)");
}

TEST_CASE("constant propagation finds what stays the same around a loop") {
  check_pass("constant-propagation", "(I)I",
             "iconst_1; istore_1; top:; iload_1; iload_1; imul; istore_1; iinc 0 -1; iload_0; "
             "ifgt top; iload_1; ireturn",
             {{"3", "returns 1"}}, R"(
n0 start
  n1 parameter 0
n2 loop n0 n9
  n3 phi n1 n7
  n4 phi 1 n6
  n5 poll @2[n3 n4]
  n6 mul n4 n4
  n7 add n3 -1
  n8 if > n7 0
n9 true n8
n10 false n8
  n11 return n6
becomes
n0 start
  n1 parameter 0
n2 loop n0 n7
  n3 phi n1 n5
  n4 poll @2[n3 1]
  n5 add n3 -1
  n6 if > n5 0
n7 true n6
n8 false n6
  n9 return 1
)");
}

TEST_CASE("a branch between two values becomes a select") {
  check_pass("conditional-moves", "(II)I", "iload_0; ifeq zero; iinc 1 5; zero:; iload_1; iconst_3; imul; ireturn",
             {{"1, 2", "returns 21"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 if == n1 0
n4 true n3
n5 false n3
  n6 add n2 5
n7 region n4 n5
  n8 phi n2 n6
  n9 mul n8 3
  n10 return n9
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 add n2 5
  n4 select n1 0 n2 n3
  n5 mul n4 3
  n6 return n5
)");
}

TEST_CASE("an object that does not escape becomes values, and a trap can make it") {
  check_pass(
      "escape-analysis", "(II)I",
      "new Sample; dup; invokespecial Sample.<init>:()V; astore_2; iload_0; ifeq skip; aload_2; iload_0; "
      "putfield Sample.count:I; skip:; iload_0; iload_1; idiv; aload_2; getfield Sample.count:I; iadd; "
      "ireturn",
      {{"6, 2", "returns 9"}, {"0, 2", "returns 0"}, {"6, 0", "throws java.lang.ArithmeticException(/ by zero)"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 new_instance @0[n1 n2]
  n4 if == n1 0
n5 true n4
n6 false n4
  n7 sink_point io=n3 memory=n3 @12[n1 n2 n3]
  n8 store Sample.count n3 n1 io=n7 memory=n7
n9 region n5 n8
  n10 phi of memory n3 n8
  n11 check != n2 0 io=n10 memory=n10 @19[- - n3 | n1 n2]
  n12 div n1 n2 guard=n11
  n13 load Sample.count n3 memory=n10 until=n11
  n14 add n12 n13
  n15 return n14 io=n10 memory=n10
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 if == n1 0
n4 true n3
n5 false n3
n6 region n4 n5
  n7 phi 0 n1
  n8 check != n2 0 @19[- - virtual | n1 n2] {n7}
  n9 div n1 n2 guard=n8
  n10 add n9 n7
  n11 return n10
)");
}

TEST_CASE("the lock of such an object goes too") {
  check_pass(
      "escape-analysis", "(II)I",
      "new Sample; dup; invokespecial Sample.<init>:()V; dup; astore_2; monitorenter; iload_0; iload_1; "
      "idiv; aload_2; monitorexit; ireturn",
      {{"6, 2", "returns 3"}, {"6, 0", "throws java.lang.IllegalMonitorStateException(current thread is not owner)"}},
      R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 new_instance @0[n1 n2]
  n4 lock n3 io=n3 memory=n3 @9[n1 n2 n3]
  n5 check != n2 0 io=n4 memory=n4 @12[- - n3 | n1 n2]
  n6 lock_mismatch n3 io=n4 memory=n4
  n7 div n1 n2 guard=n5
  n8 check == n6 0 io=n4 memory=n4 @14[| n7 n3]
  n9 unlock io=n4 memory=n4
  n10 return n7 io=n9 memory=n9
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n2 0 @12[- - virtual | n1 n2] {locked}
  n4 div n1 n2 guard=n3
  n5 return n4
)");
}

TEST_CASE("an object that escapes on one path is made on that path") {
  check_pass("escape-analysis", "(LSample;I)I",
             "new Sample; dup; invokespecial Sample.<init>:()V; dup; astore_2; iload_1; putfield Sample.count:I; "
             "iload_1; ifne stays; aload_0; aload_2; putfield Sample.next:LSample;; stays:; iload_1; ireturn",
             {{"{5}, 1", "returns 1 with Sample{count=5 next=null}"},
              {"{5}, 0", "returns 0 with Sample{count=5 next=Sample{count=0 next=null}}"}},
             R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 new_instance @0[n1 n2]
  n4 store Sample.count n3 n2 io=n3 memory=n3
  n5 if != n2 0
n6 true n5
n7 false n5
  n8 sink_point io=n4 memory=n4 @17[n1 n2 n3]
  n9 check != n1 null io=n8 memory=n8 @19[- n2 | n1 n3]
  n10 cast n1 guard=n9
  n11 store Sample.next n10 n3 io=n8 memory=n8
n12 region n6 n11
  n13 phi of memory n4 n11
  n14 return n2 io=n13 memory=n13
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 if != n2 0
n4 true n3
n5 false n3
  n6 new_instance @17[n1 n2 virtual] {n2}
  n7 store Sample.count n6 n2 io=n6 memory=n6
  n8 check != n1 null io=n7 memory=n7 @19[- n2 | n1 n6]
  n9 cast n1 guard=n8
  n10 store Sample.next n9 n6 io=n7 memory=n7
n11 region n4 n10
  n12 phi of memory n0 n10
  n13 return n2 io=n12 memory=n12
)");
}

TEST_CASE("an array that a loop replaces in each round becomes a phi") {
  check_pass("escape-analysis", "(I)I",
             "iconst_1; newarray 10; astore_1; top:; iconst_1; newarray 10; dup; iconst_0; aload_1; iconst_0; "
             "iaload; iload_0; iadd; iastore; astore_1; iinc 0 -1; iload_0; ifgt top; aload_1; iconst_0; iaload; "
             "ireturn",
             {{"4", "returns 10"}}, R"(
n0 start
  n1 parameter 0
  n2 new_array 1 @1[n1 | 1]
n3 loop n2 n20
  n4 phi of memory n2 n17
  n5 phi n1 n18
  n6 phi n2 n8
  n7 poll io=n4 memory=n4 @4[n5 n6]
  n8 new_array 1 io=n4 memory=n4 @5[n5 n6 | 1]
  n9 check != n6 null io=n8 memory=n8 @11[n5 | n8 n8 0 n6 0]
  n10 anchor n9
  n11 cast n6 guard=n9
  n12 cast n11 guard=n10
  n13 length_of n12
  n14 check unsigned < 0 n13 io=n8 memory=n8 @11[n5 | n8 n8 0 n6 0]
  n15 load int[] n12 0 guard=n14 memory=n8 until=n14
  n16 add n15 n5
  n17 store int[] n8 0 n16 io=n8 memory=n8
  n18 add n5 -1
  n19 if > n18 0
n20 true n19
n21 false n19
  n22 sink_point io=n17 memory=n17 @23[- n8]
  n23 return n16 io=n22 memory=n22
becomes
n0 start
  n1 parameter 0
n2 loop n0 n9
  n3 phi n1 n7
  n4 phi 0 n6
  n5 poll @4[n3 virtual] {n4}
  n6 add n4 n3
  n7 add n3 -1
  n8 if > n7 0
n9 true n8
n10 false n8
  n11 return n6
)");
}

TEST_CASE("a counted loop keeps neither its checks nor its invariants") {
  check_pass("loop-invariants", "([II)V",
             "iconst_0; istore_2; top:; iload_2; aload_0; arraylength; if_icmpge out; aload_0; iload_2; iload_1; "
             "iload_1; imul; iastore; iinc 2 1; goto top; out:; return",
             {{"[1 2 3], 4", "returns with [16 16 16]"},
              {"[], 4", "returns with []"},
              {"null, 4", "throws java.lang.NullPointerException"}},
             R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 mul n2 n2
n4 loop n0 n14
  n5 phi of memory n0 n14
  n6 phi 0 n15
  n7 poll memory=n5 @2[n1 n2 n6]
  n8 check != n1 null memory=n5 @4[n1 n2 n6 | n6 n1]
  n9 cast n1 guard=n8
  n10 length_of n9
  n11 if >= n6 n10
n12 false n11
  n13 check unsigned < n6 n10 memory=n5 @13[n1 n2 n6 | n1 n6 n3]
  n14 store int[] n9 n6 n3 memory=n5
  n15 add n6 1
n16 true n11
  n17 return memory=n5
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n1 null @2[n1 n2 0]
  n4 cast n1 guard=n3
  n5 length_of n4
  n6 mul n2 n2
n7 loop n3 n13
  n8 phi of memory n0 n13
  n9 phi 0 n14
  n10 poll memory=n8 @2[n1 n2 n9]
  n11 if >= n9 n5
n12 false n11
  n13 store int[] n4 n9 n6 memory=n8
  n14 add n9 1
n15 true n11
  n16 return memory=n8
)");
}

TEST_CASE("an index with a scale and an offset is checked at its two ends") {
  check_pass("loop-invariants", "([III)V",
             "iconst_0; istore_3; top:; iload_3; iload_1; if_icmpge out; aload_0; iload_3; iconst_2; imul; iload_2; "
             "iadd; iconst_0; iastore; iinc 3 1; goto top; out:; return",
             {{"[1 2 3 4], 2, 1", "returns with [1 0 3 0]"},
              {"[1 2 3 4], 2, 2",
               "throws java.lang.ArrayIndexOutOfBoundsException(Index 4 out of bounds for length 4) with [1 2 0 4]"}},
             R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 parameter 2
n4 loop n0 n16
  n5 phi of memory n0 n16
  n6 phi 0 n17
  n7 poll memory=n5 @2[n1 n2 n3 n6]
  n8 if >= n6 n2
n9 false n8
  n10 shl n6 1
  n11 add n10 n3
  n12 check != n1 null memory=n5 @14[n1 n2 n3 n6 | n1 n11 0]
  n13 cast n1 guard=n12
  n14 length_of n13
  n15 check unsigned < n11 n14 memory=n5 @14[n1 n2 n3 n6 | n1 n11 0]
  n16 store int[] n13 n11 0 memory=n5
  n17 add n6 1
n18 true n8
  n19 return memory=n5
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 parameter 2
  n4 check != n1 null @2[n1 n2 n3 0]
  n5 convert n3
  n6 check < -1 n5 @2[n1 n2 n3 0]
  n7 convert n2
  n8 shl n7 1
  n9 add n5 n8
  n10 add n9 -2
  n11 cast n1 guard=n4
  n12 length_of n11
  n13 convert n12
  n14 check < n10 n13 @2[n1 n2 n3 0]
n15 loop n14 n23
  n16 phi of memory n0 n23
  n17 phi 0 n24
  n18 poll memory=n16 @2[n1 n2 n3 n17]
  n19 if >= n17 n2
n20 false n19
  n21 shl n17 1
  n22 add n21 n3
  n23 store int[] n11 n22 0 memory=n16
  n24 add n17 1
n25 true n19
  n26 return memory=n16
)");
}

TEST_CASE("a loop that only counts becomes a product") {
  check_pass("dead-loops", "(II)I",
             "iconst_0; istore_2; iconst_0; istore_3; top:; iload_3; iload_0; if_icmpge out; iload_2; iload_1; "
             "iadd; istore_2; iinc 3 1; goto top; out:; iload_2; ireturn",
             {{"5, 3", "returns 15"}, {"-5, 3", "returns 0"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
n3 loop n0 n8
  n4 phi 0 n9
  n5 phi 0 n10
  n6 poll @4[n1 n2 n4 n5]
  n7 if >= n5 n1
n8 false n7
  n9 add n4 n2
  n10 add n5 1
n11 true n7
  n12 return n4
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 convert n1
  n4 max n3 0
  n5 convert n4
  n6 mul n2 n5
  n7 return n6
)");
}

TEST_CASE("an element-wise loop gets a vector loop before it") {
  if (!has_vectors()) return test::skip(no_vectors);
  check_pass("vectorization", "([II)V",
             "iconst_0; istore_3; top:; iload_3; aload_0; arraylength; if_icmpge out; aload_0; iload_3; dup2; "
             "iaload; iload_1; imul; iastore; iinc 3 1; goto top; out:; return",
             {{"[0 1 2 3 4 5 6 7 8 9], 2", "returns with [0 2 4 6 8 10 12 14 16 18]"}, {"[1], 2", "returns with [2]"}},
             R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n1 null @2[n1 n2 - 0]
  n4 cast n1 guard=n3
  n5 length_of n4
n6 loop n3 n15
  n7 phi of memory n0 n15
  n8 phi 0 n16
  n9 phi of int[] n0 n15
  n10 poll memory=n7 @2[n1 n2 - n8]
  n11 if >= n8 n5
n12 false n11
  n13 load int[] n4 n8 guard=n12 memory=n9 until=n12
  n14 mul n13 n2
  n15 store int[] n4 n8 n14 memory=n7
  n16 add n8 1
n17 true n11
  n18 return memory=n7
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 check != n1 null @2[n1 n2 - 0]
  n4 cast n1 guard=n3
  n5 length_of n4
  n6 convert n5
  n7 add n6 -7
  n8 convert n7
n9 loop n3 n21
  n10 phi of int[] n0 n21
  n11 phi 0 n24
  n12 phi of memory n0 n21
  n13 poll memory=n12 @2[n1 n2 - n11]
  n14 if < n11 n8
n15 true n14
  n16 convert n11
  n17 sub n6 n16
  n18 min n17 32768
  n19 convert n18
  n20 and n19 -8
  n21 vector loop of 8 lanes: v0 = parameter int #3; v1 = load int #1[#2]; v1 = mul int v1 v0; store int #1[#2] v1; n20 n4 n11 n2 memory=n12
  n22 add n11 n20
  n23 anchor n21
  n24 cast n22 guard=n23
n25 false n14
n26 loop n25 n35
  n27 phi of memory n12 n35
  n28 phi n11 n36
  n29 phi of int[] n10 n35
  n30 poll memory=n27 @2[n1 n2 - n28]
  n31 if >= n28 n5
n32 false n31
  n33 load int[] n4 n28 guard=n32 memory=n29 until=n32
  n34 mul n33 n2
  n35 store int[] n4 n28 n34 memory=n27
  n36 add n28 1
n37 true n31
  n38 return memory=n27
)");
}

TEST_CASE("so does a sum") {
  if (!has_vectors()) return test::skip(no_vectors);
  check_pass("vectorization", "([I)I",
             "iconst_0; istore_2; iconst_0; istore_3; top:; iload_3; aload_0; arraylength; if_icmpge out; iload_2; "
             "aload_0; iload_3; iaload; iadd; istore_2; iinc 3 1; goto top; out:; iload_2; ireturn",
             {{"[0 1 2 3 4 5 6 7 8 9 10]", "returns 55 with [0 1 2 3 4 5 6 7 8 9 10]"}}, R"(
n0 start
  n1 parameter 0
  n2 check != n1 null @4[n1 - 0 0]
  n3 cast n1 guard=n2
  n4 length_of n3
n5 loop n2 n10
  n6 phi 0 n12
  n7 phi 0 n13
  n8 poll @4[n1 - n6 n7]
  n9 if >= n7 n4
n10 false n9
  n11 load int[] n3 n7 guard=n10 until=n10
  n12 add n6 n11
  n13 add n7 1
n14 true n9
  n15 return n6
becomes
n0 start
  n1 parameter 0
  n2 check != n1 null @4[n1 - 0 0]
  n3 cast n1 guard=n2
  n4 length_of n3
  n5 convert n4
  n6 add n5 -7
  n7 convert n6
n8 loop n2 n19
  n9 phi 0 n23
  n10 phi 0 n21
  n11 poll @4[n1 - n10 n9]
  n12 if < n9 n7
n13 true n12
  n14 convert n9
  n15 sub n5 n14
  n16 min n15 32768
  n17 convert n16
  n18 and n17 -8
  n19 vector loop of 8 lanes: v1 = load int #1[#2]; add all v1; n18 n3 n9
  n20 add n9 n18
  n21 add n10 n19
  n22 anchor n19
  n23 cast n20 guard=n22
n24 false n12
n25 loop n24 n30
  n26 phi n10 n32
  n27 phi n9 n33
  n28 poll @4[n1 - n26 n27]
  n29 if >= n27 n4
n30 false n29
  n31 load int[] n3 n27 guard=n30 until=n30
  n32 add n26 n31
  n33 add n27 1
n34 true n29
  n35 return n26
)");
}

TEST_CASE("a small loop that is no vector loop is unrolled") {
  check_pass("unrolling", "(I)I",
             "iconst_1; istore_2; iconst_0; istore_3; top:; iload_3; iload_0; if_icmpge out; iload_2; iload_2; "
             "imul; iload_3; ixor; istore_2; iinc 3 1; goto top; out:; iload_2; ireturn",
             {{"0", "returns 1"}, {"4", "returns 7"}, {"5", "returns 53"}}, R"(
n0 start
  n1 parameter 0
n2 loop n0 n7
  n3 phi 1 n9
  n4 phi 0 n10
  n5 poll @4[n1 - n3 n4]
  n6 if >= n4 n1
n7 false n6
  n8 mul n3 n3
  n9 xor n8 n4
  n10 add n4 1
n11 true n6
  n12 return n3
becomes
n0 start
  n1 parameter 0
  n2 convert n1
  n3 add n2 -3
  n4 max n3 -2147483648
  n5 convert n4
n6 loop n0 n11
  n7 phi 0 n28
  n8 phi 1 n27
  n9 poll @4[n1 - n8 n7]
  n10 if < n7 n5
n11 true n10
  n12 add n7 1
  n13 mul n8 n8
  n14 xor n13 n7
  n15 add n7 2
  n16 mul n14 n14
  n17 anchor n11
  n18 cast n12 guard=n17
  n19 xor n16 n18
  n20 add n7 3
  n21 mul n19 n19
  n22 cast n15 guard=n17
  n23 xor n21 n22
  n24 add n7 4
  n25 mul n23 n23
  n26 cast n20 guard=n17
  n27 xor n25 n26
  n28 cast n24 guard=n17
n29 false n10
n30 loop n29 n35
  n31 phi n8 n37
  n32 phi n7 n38
  n33 poll @4[n1 - n31 n32]
  n34 if >= n32 n1
n35 false n34
  n36 mul n31 n31
  n37 xor n36 n32
  n38 add n32 1
n39 true n34
  n40 return n31
)");
}

TEST_CASE("a short loop loses its poll") {
  check_pass("short-loops", "(I)I",
             "iconst_0; istore_3; top:; iload_3; bipush 9; if_icmpge out; iload_0; iload_3; iconst_1; iadd; idiv; "
             "istore_0; iinc 3 1; goto top; out:; iload_0; ireturn",
             {{"1000000", "returns 2"}}, R"(
n0 start
  n1 parameter 0
n2 loop n0 n9
  n3 phi n1 n10
  n4 phi 0 n8
  n5 poll @2[n3 - - n4]
  n6 if >= n4 9
n7 false n6
  n8 add n4 1
  n9 check != n8 0 @12[- - - n4 | n3 n8]
  n10 div n3 n8 guard=n9
n11 true n6
  n12 return n3
becomes
n0 start
  n1 parameter 0
n2 loop n0 n8
  n3 phi n1 n9
  n4 phi 0 n7
  n5 if >= n4 9
n6 false n5
  n7 add n4 1
  n8 check != n7 0 @12[- - - n4 | n3 n7]
  n9 div n3 n7 guard=n8
n10 true n5
  n11 return n3
)");
}

TEST_CASE("a constant in an index moves into the access") {
  check_pass("addressing", "([II)I", "aload_0; iload_1; iconst_3; iand; iconst_2; iadd; iaload; ireturn",
             {{"[1 2 3 4], 1", "returns 4 with [1 2 3 4]"}}, R"(
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 and n2 3
  n4 add n3 2
  n5 check != n1 null @6[| n1 n4]
  n6 cast n1 guard=n5
  n7 length_of n6
  n8 check unsigned < n4 n7 @6[| n1 n4]
  n9 load int[] n6 n4 guard=n8 until=n8
  n10 return n9
becomes
n0 start
  n1 parameter 0
  n2 parameter 1
  n3 and n2 3
  n4 add n3 2
  n5 check != n1 null @6[| n1 n4]
  n6 cast n1 guard=n5
  n7 length_of n6
  n8 check unsigned < n4 n7 @6[| n1 n4]
  n9 anchor n8
  n10 load int[] +2 n6 n3 guard=n9 until=n8
  n11 return n10
)");
}

TEST_CASE("a loop whose rounds depend on each other is not vectorised") {
  if (!has_vectors()) return test::skip(no_vectors);
  const auto is_vectorized = [](const std::string& distance, const std::string& outcome) {
    const Sample sample("([I)V",
                        "iconst_0; istore_1; top:; iload_1; bipush 9; if_icmpge out; aload_0; iload_1; " + distance +
                            "; iadd; aload_0; iload_1; iaload; iastore; iinc 1 1; goto top; out:; return",
                        {{"[1 2 3 4 5 6 7 8 9 0 0 0 0 0 0 0 0]", "returns with " + outcome}});
    return sample.before_and_after("vectorization").find("vector loop") != std::string::npos;
  };
  CHECK(!is_vectorized("bipush 7", "[1 2 3 4 5 6 7 1 2 3 4 5 6 7 1 2 0]"));
  CHECK(is_vectorized("bipush 8", "[1 2 3 4 5 6 7 8 1 2 3 4 5 6 7 8 1]"));
}

}  // namespace
}  // namespace vm::opto
