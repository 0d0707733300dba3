#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "classfile/instruction_text.hpp"
#include "classfile/null_message.hpp"
#include "small_library.hpp"

namespace vm::test {
namespace {

std::vector<uint8_t> varied_class(uint16_t version) {
  ClassBuilder builder;
  builder.version = version;
  builder.fields = {{"size", "J", AccessFlags::static_}};
  builder.methods = {{.descriptor = "(I[Lzoo/Cat;)Lzoo/Animal;", .code = R"(
    line 1; try: iload_0; lookupswitch make 1 load 9 make
    load: frame I [Lzoo/Cat;
      aload_1; iload_0; aaload; goto done
    make: frame I
      new zoo/Dog; dup; getstatic Sample.size:J; invokespecial zoo/Dog.<init>:(J)V
    done: frame I | zoo/Animal
      line 2; dup; invokeinterface java/lang/Runnable.run:()V; areturn
    caught: frame I | java/lang/Error
      iinc 0 1; athrow
    catch try done caught java/lang/Error)"}};
  if (version < 50) {
    builder.methods.push_back(
        {.code = "jsr a; jsr a; return; a: astore_0; jsr b; ret 0; b: astore_1; dconst_0; dstore_2; ret 1"});
  }
  builder.attributes = {{"SourceFile", Blob().u2(builder.text("Sample.java"))},
                        {"InnerClasses", Blob().u2(1).u2(builder.class_constant("Sample$1")).u4(0).u2(0)}};
  return builder.bytes();
}

// What the VM goes on to ask of a class that has passed.
void use(const ClassFile& file) {
  source_file(file);
  inner_classes(file);
  for (const MethodInfo& method : file.methods) {
    for (uint32_t bci = 0; bci < method.code.bytes.size(); bci = method.code.at(bci).next_bci()) {
      line_number_at(file.pool, method.code, bci);
      instruction_text(file, method.code.at(bci));
      null_pointer_message(file, method, bci);
    }
  }
}

TEST_CASE("every truncation of a class is a ClassFormatError") {
  const std::vector<uint8_t> whole = varied_class(61);
  const ParseOptions options{.trusted = GENERATE(false, true)};
  for (auto end = whole.begin(); end != whole.end(); ++end) {
    REQUIRE_THROWS_WITH(parse_class_file({whole.begin(), end}, options), Catch::Contains("is truncated"));
  }
}

TEST_CASE("even a trusted class's names are not looked for outside its pool") {
  ClassBuilder builder;
  const uint16_t text = builder.text(GENERATE("Sample", "java/lang/Object"));
  std::vector<uint8_t> bytes = builder.bytes();
  const std::array<uint8_t, 3> entry{static_cast<uint8_t>(Tag::class_), 0, static_cast<uint8_t>(text)};
  const auto found = std::search(bytes.begin(), bytes.end(), entry.begin(), entry.end());
  REQUIRE(found != bytes.end());
  found[1] = 0x73;
  CHECK_THROWS_WITH(parse_class_file(bytes, {.trusted = true}), Catch::Contains("must be a Utf8 constant"));
}

TEST_CASE("a mutated class is refused or usable, and what its stack maps prove, inference proves too") {
  const std::vector<uint8_t> whole = varied_class(GENERATE(49, 61));
  SmallLibrary library;
  REQUIRE(library.verify(*parse_class_file(whole, {})) == "ok");
  std::mt19937 random(2024);
  std::map<std::string, int> outcomes;
  for (int round = 0; round < 10000; round++) {
    std::vector<uint8_t> bytes = whole;
    // Distances from the end favour the code over the constants.
    const size_t reach = round % 2 == 0 ? bytes.size() : 200;
    for (uint32_t left = 1 + random() % 2; left > 0; left--) {
      uint8_t& byte = bytes[bytes.size() - 1 - random() % reach];
      byte = random() % 2 == 0 ? random() : byte + random() % 5 - 2;
    }
    try {
      const auto file = parse_class_file(bytes, {});
      const bool is_accepted = library.verify(*file) == "ok";
      outcomes[is_accepted ? "accepted" : "unverifiable"]++;
      if (!is_accepted) continue;
      use(*file);
      // Stack maps can spare the verifier a look at a class that is missing.
      const std::string inferred = library.verify(*file, VerifyMode::inference);
      if (inferred != "ok") REQUIRE_THAT(inferred, Catch::StartsWith("missing"));
    } catch (const ClassFileError&) {
      outcomes["malformed"]++;
    }
  }
  for (const char* kind : {"accepted", "unverifiable", "malformed"}) CHECK(outcomes[kind] > 200);
}

TEST_CASE("a method of the largest size verifies, with a thousand classes meeting in one slot") {
  std::string code = "iload_0; tableswitch c0 0";
  std::string cases;
  constexpr int case_count = 5000;
  for (int i = 0; i < case_count; i++) {
    code += vm::format(" c{}", i);
    cases += vm::format("c{}: aconst_null; checkcast C{}; goto_w end\n", i, i % 1000);
  }
  ClassBuilder builder;
  builder.version = 49;
  builder.methods = {{.descriptor = "(I)Ljava/lang/Object;", .code = code + "\n" + cases + "end: areturn"}};
  const auto file = builder.parse();
  CHECK(file->methods[0].code.bytes.size() > 65000);
  CHECK(SmallLibrary().verify(*file) == "ok");
}

}  // namespace
}  // namespace vm::test
