#include <catch2/catch.hpp>

#include "class_builder.hpp"
#include "classfile/instruction_text.hpp"
#include "classfile/null_message.hpp"

namespace vm::test {
namespace {

// Calls `describe` for the last instruction of the method.
template <typename Describe>
std::string at_last(ClassBuilder builder, const MethodSpec& method, Describe describe) {
  builder.methods = {method};
  const auto file = builder.parse();
  const Code& code = file->methods[0].code;
  uint32_t bci = 0;
  while (code.at(bci).next_bci() < code.bytes.size()) bci = code.at(bci).next_bci();
  return describe(*file, code.at(bci));
}

std::string text_of(const std::string& code, const ClassBuilder& builder = {}) {
  return at_last(builder, {.code = code}, instruction_text);
}

std::string null_message(const MethodSpec& method, const ClassBuilder& builder = {}) {
  return at_last(builder, method, [](const ClassFile& file, const Instruction& last) {
    return null_pointer_message(file, file.methods[0], last.bci()).value_or("none");
  });
}

std::string null_message(const std::string& code) { return null_message({.descriptor = "(JLA;)V", .code = code}); }

TEST_CASE("an instruction's text has its targets as bcis and its constants resolved") {
  CHECK(text_of("iload_0") == "iload_0");
  CHECK(text_of("iinc 1 -2") == "iinc 1 -2");
  CHECK(text_of("bytes 196 21 1 0") == "wide iload 256");
  CHECK(text_of("newarray 10") == "newarray int");
  CHECK(text_of("nop; a: nop; if_icmpge a") == "if_icmpge 1");
  CHECK(text_of("a: nop; b: tableswitch a 5 b a") == "tableswitch default:0 5:1 6:0");
  CHECK(text_of("getfield a/Tour.depth:I") == "getfield 10 <a/Tour.depth/I>");
  CHECK(text_of("invokestatic a/Tour.factorial:(I)I") == "invokestatic 10 <a/Tour.factorial(I)I>");
  CHECK(text_of("ldc \"a\"b\"") == R"(ldc 6 "a\"b")");
  CHECK(text_of("new #99") == "new 99 <no such operand>");
  ClassBuilder builder;
  builder.constant(Blob().u1(4).u4(0x40000000));
  CHECK(text_of("ldc #1", builder) == "ldc 1 2.0");
}

TEST_CASE("escaped text is one line of valid UTF-8") {
  CHECK(escaped("a\n\x1b\\") == R"(a\n\u001b\\)");
  CHECK(escaped("\xc0\x80") == R"(\u0000)");
  CHECK(escaped("caf\xc3\xa9") == "caf\xc3\xa9");
  CHECK(escaped("\xed\xa0\xbd\xed\xb8\x80") == "\xf0\x9f\x98\x80");
  CHECK(escaped("\xed\xa0\xbd") == R"(\ud83d)");
}

TEST_CASE("a null message names the action and the expression") {
  CHECK(null_message("aload_2; getfield A.next:LA;; dconst_0; putfield A.weight:D") ==
        R"(Cannot assign field "weight" because "<parameter2>.next" is null)");
  CHECK(null_message("getstatic a/B.grid:[[I; iconst_1; aaload; iconst_0; baload") ==
        R"(Cannot load from byte/boolean array because "a.B.grid[1]" is null)");
  CHECK(null_message("invokestatic A.f:()LA;; checkcast B; aconst_null; invokevirtual B.g:([Ljava/lang/String;)V") ==
        R"x(Cannot invoke "B.g(String[])" because the return value of "A.f()" is null)x");
  CHECK(null_message("aconst_null; dup; astore_3; monitorenter") ==
        R"(Cannot enter synchronized block because "null" is null)");
  CHECK(null_message("iconst_1; anewarray A; iconst_0; ineg; aaload; athrow") ==
        R"(Cannot throw exception because "<array>[...]" is null)");
  CHECK(null_message("aload_2; dup; ifnull end; pop; aconst_null; end: arraylength") == "Cannot read the array length");
  CHECK(null_message("new A; invokespecial A.<init>:()V") == "none");
}

TEST_CASE("a null variable is named by the debug table, or else by its place") {
  CHECK(null_message("aconst_null; astore_2; aload_2; athrow") ==
        R"(Cannot throw exception because "<local2>" is null)");
  CHECK(null_message({.flags = 0, .code = "aload_0; getfield A.e:LA;; athrow"}) ==
        R"(Cannot throw exception because "this.e" is null)");
  ClassBuilder builder;
  const Blob table = Blob().u2(1).u2(0).u2(2).u2(builder.text("problem")).u2(builder.text("LA;")).u2(0);
  CHECK(null_message({.code = "aload_0; athrow", .code_attributes = {{"LocalVariableTable", table}}}, builder) ==
        R"(Cannot throw exception because "problem" is null)");
}

}  // namespace
}  // namespace vm::test
