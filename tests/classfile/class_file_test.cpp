#include <catch2/catch.hpp>
#include <functional>

#include "class_builder.hpp"
#include "classfile/attributes.hpp"
#include "classfile/descriptor.hpp"

namespace vm::test {
namespace {

using A = AccessFlags;

std::string outcome(std::vector<uint8_t> bytes, const ParseOptions& options = {.name_for_errors = "X"}) {
  try {
    parse_class_file(std::move(bytes), options);
    return "ok";
  } catch (const ClassFileError& error) {
    return std::string(error.java_class()) + ": " + error.what();
  }
}

// Only the problem, if it is a ClassFormatError.
std::string problem(const std::function<void(ClassBuilder&)>& change) {
  ClassBuilder builder;
  change(builder);
  const std::string prefix = "java/lang/ClassFormatError: The class file of X is malformed: ";
  const std::string text = outcome(builder.bytes());
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string method_problem(const MethodSpec& method, uint16_t version = 61) {
  return problem([&](ClassBuilder& b) {
    b.version = version;
    b.methods = {method};
  });
}

TEST_CASE("the parser finds a class's parts") {
  ClassBuilder builder;
  builder.interfaces = {"a/Face"};
  const uint16_t number = builder.constant(Blob().u1(5).u4(1).u4(2));
  builder.fields = {{"size", "J", A::static_ | 0x800, {{"ConstantValue", Blob().u2(number)}}}};
  builder.methods = {{.code = "line 3; a: nop; nop; line 9; b: return; catch a b b any"}};
  builder.attributes = {{"SourceFile", Blob().u2(builder.text("Sample.java"))}};
  const auto file = parse_class_file(builder.bytes(), {.trusted = GENERATE(false, true)});

  CHECK(file->name.view() == "Sample");
  CHECK(file->super_name.view() == "java/lang/Object");
  CHECK(file->interfaces == std::vector{"a/Face"_symbol});
  CHECK(source_file(*file).view() == "Sample.java");
  CHECK(file->fields[0].flags.bits == A::static_);
  CHECK(file->pool.bits(constant_value_index(file->pool, file->fields[0])) == 0x100000002);
  CHECK(file->pool.tag(number + 1) == Tag::unusable);
  const Code& code = file->methods[0].code;
  CHECK(code.bytes.size() == 3);
  CHECK(code.handler(0).end == 2);
  CHECK(line_number_at(file->pool, code, 1) == 3);
  CHECK(line_number_at(file->pool, code, 2) == 9);
}

TEST_CASE("a version that the JDK cannot run names the way out") {
  const auto of_version = [](uint16_t major, uint16_t minor, bool enable_preview = false) {
    ClassBuilder builder;
    builder.version = major;
    builder.minor_version = minor;
    return outcome(builder.bytes(), {.name_for_errors = "X", .enable_preview = enable_preview});
  };
  CHECK(of_version(69, 0) ==
        "java/lang/UnsupportedClassVersionError: The class file of X has version 69.0 (Java 25), but the JDK in use is "
        "17; use a newer JDK, or compile with --release 17");
  CHECK(of_version(45, 3) == "ok");
  CHECK_THAT(of_version(61, 1), Catch::Contains("UnsupportedClassVersionError"));
  CHECK_THAT(of_version(61, 65535), Catch::EndsWith("pass --enable-preview"));
  CHECK(of_version(61, 65535, true) == "ok");
  CHECK_THAT(of_version(60, 65535, true), Catch::EndsWith("preview features of Java 16"));
}

TEST_CASE("constants are well formed") {
  CHECK(problem([](auto& b) { b.constant(Blob().u1(2)); }) == "constant 1 has the unknown tag 2");
  CHECK(problem([](auto& b) { b.text("\xf0\x9f\x98\x80"); }) == "constant 1 is not modified UTF-8");
  CHECK(problem([](auto& b) { b.text("\xc0\x80\xed\xa0\x80"); }) == "ok");
  CHECK(problem([](auto& b) { b.constant(Blob().u1(8).u2(99)); }) ==
        "a constant's text must be a Utf8 constant, but index 99 holds no constant");
  CHECK(problem([](auto& b) { b.class_constant("a.b"); }) == "\"a.b\" is not a class name");
  CHECK(problem([](auto& b) { b.member(Tag::field_ref, "A.f:()V"); }) ==
        "a Fieldref constant cannot have the descriptor \"()V\"");
  CHECK(problem([](auto& b) { b.constant(Blob().u1(15).u1(8).u2(b.member(Tag::method_ref, "A.f:()V"))); }) ==
        "a method handle of kind 8 cannot name f");
  CHECK(problem([](auto& b) { b.constant(Blob().u1(18).u2(0).u2(b.name_and_type("f", "()V"))); }) ==
        "constant 4 needs bootstrap method 0, but there are 0");
}

TEST_CASE("declarations are well formed") {
  CHECK(problem([](auto& b) { b.flags = A::final_ | A::abstract; }) == "a class cannot have flags 0x410");
  CHECK_THAT(problem([](auto& b) { b.flags = A::module; }), Catch::StartsWith("java/lang/NoClassDefFoundError"));
  CHECK(problem([](auto& b) { b.super_name = ""; }) == "it has no superclass");
  CHECK(problem([](auto& b) { b.interfaces = {"I", "I"}; }) == "interface I is declared twice");
  CHECK(problem([](auto& b) { b.fields = {{"f", "I"}, {"f", "J"}}; }) == "ok");
  CHECK(problem([](auto& b) { b.methods = {{}, {}}; }) == "method m is declared twice");
  CHECK(method_problem({.name = "a\n;"}) == R"("a\n;" is not a method name)");
  CHECK(method_problem({.flags = A::public_ | A::private_}) == "method m cannot have flags 0x3");
  CHECK(method_problem({.flags = A::native}) == "method m is abstract or native, but has a Code attribute");
  CHECK(method_problem({.code = ""}) == "method m is neither abstract nor native, but has no Code attribute");
  CHECK(method_problem({.descriptor = "(JJ)V", .flags = 0}) == "the arguments of m need 5 locals, but max_locals is 4");
  CHECK(method_problem({.code = "a: return; catch a a a any"}) == "method m guards the impossible range 0 to 0");
  CHECK(method_problem({.name = "<clinit>", .flags = 0}, 51) == "method <clinit> cannot have flags 0x0");
}

TEST_CASE("old class files get the flags that their compilers left out") {
  ClassBuilder builder;
  builder.version = 49;
  builder.flags = A::interface;
  builder.methods = {{.name = "<clinit>", .flags = A::public_ | A::native}};
  const auto file = builder.parse();
  CHECK(file->flags.bits == (A::interface | A::abstract));
  CHECK(file->methods[0].flags.bits == A::static_);
}

TEST_CASE("an attribute is checked only where and when it means something") {
  const RawAttribute cut_short{"Signature", Blob().u1(0)};
  CHECK(method_problem({.attributes = {cut_short}}) ==
        "in method m, the Signature attribute is too short for its contents");
  CHECK(method_problem({.code_attributes = {cut_short}}) == "ok");
  CHECK(method_problem({.code = "return; line 1"}) == "in method m, line 1 starts at 1, beyond the code");
  CHECK(problem([](auto& b) {
          b.attributes.assign(2, {"SourceFile", Blob().u2(b.text("a"))});
        }) == "the SourceFile attribute is repeated");

  ClassBuilder old;
  old.version = 48;
  old.attributes = {cut_short};
  const auto file = old.parse();
  CHECK_FALSE(generic_signature(file->pool, file->attributes));
}

TEST_CASE("an annotation is found after nested values, and damage hides it") {
  ClassBuilder builder;
  const uint16_t other = builder.text("LOther;");
  Blob body;
  body.u2(2).u2(other).u2(1).u2(other).u1('[').u2(2).u1('e').u4(0).u1('@').u2(other).u2(1).u2(other).u1('I').u2(0);
  body.u2(builder.text("LWanted;")).u2(0);
  const auto has_wanted = [&] {
    builder.attributes = {{"RuntimeVisibleAnnotations", body}};
    const auto file = builder.parse();
    return has_annotation(file->pool, file->attributes, "LWanted;");
  };
  CHECK(has_wanted());
  body.resize(12);
  CHECK_FALSE(has_wanted());
}

TEST_CASE("descriptors are taken apart and checked") {
  const MethodDescriptor method("(J[[La)b;D)[I");
  CHECK(method.parameters() == std::vector<std::string_view>{"J", "[[La)b;", "D"});
  CHECK(method.parameter_slots() == 5);
  CHECK(method.result() == "[I");
  CHECK(source_name_of_descriptor("[[Ljava/lang/String;") == "java.lang.String[][]");
  CHECK(is_legal_field_descriptor(std::string(255, '[') + "I"));
  CHECK_FALSE(is_legal_field_descriptor(std::string(256, '[') + "I"));
  for (const char* bad : {"", "(", "()", "(V)V", "()VV", "(L;)V", "(La//b;)V", "([)V", "()[V", "(La)V"}) {
    INFO(bad);
    CHECK_FALSE(is_legal_method_descriptor(bad));
  }
}

}  // namespace
}  // namespace vm::test
