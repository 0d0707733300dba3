#include "interp/translator/draft.hpp"

#include <catch2/catch.hpp>

#include "base/format.hpp"
#include "interp/interpreter.hpp"
#include "runtime/java_calls.hpp"
#include "sample_method.hpp"

namespace vm::test {
namespace {

// A method whose calls start in its draft, and stay there.
class Drafted {
 public:
  explicit Drafted(const std::string& code, const std::string& helper = "")
      : method_(define_method("(I)I", code, helper)), stream_(draft(method_, INT32_MAX)) {
    REQUIRE(stream_ != nullptr);
    method_.set_entry(stream_->address_of(0));
  }

  int32_t operator()(int32_t argument) const { return call_java(&method_, {argument}).as<int32_t>(); }

  // The bcis of the instructions that still have a resolver.
  std::vector<int> unresolved() const {
    std::vector<int> bcis;
    for (const Site& site : stream_->sites) {
      const LowAddress resolver = Interpreter::get().codelets.entry(method_.code().at(site.place.bci).code(), 0).start;
      if (stream_->words()[site.word] == resolver) bcis.push_back(site.place.bci);
    }
    return bcis;
  }

 private:
  Method& method_;
  std::unique_ptr<Stream> stream_;
};

// Each block jumps to the one before it, and the first returns.
std::string backward_chain(int length) {
  std::string code = format("iload_0; goto b{}; b0:; ireturn", length);
  for (int i = 1; i <= length; i++) code += format("; b{}:; iconst_1; iadd; goto b{}", i, i - 1);
  return code;
}

TEST_CASE("a draft keeps values of both widths on the stack, across a branch") {
  const Drafted run(
      "iload_0; i2l; lconst_1; ladd; iload_0; ifeq zero; dup2; lmul; goto done; zero:; iconst_3; lshl; "
      "done:; l2i; ireturn");
  CHECK(run(6) == 49);
  CHECK(run(0) == 8);
}

TEST_CASE("a draft has both kinds of switch") {
  const Drafted run(
      "iload_0; tableswitch other 5 five; five:; iconst_1; ireturn; "
      "other:; iload_0; lookupswitch none 900 many; many:; iconst_2; ireturn; none:; iconst_3; ireturn");
  CHECK(run(5) == 1);
  CHECK(run(900) == 2);
  CHECK(run(6) == 3);
}

TEST_CASE("a draft finds the blocks that only a later branch reaches, unless they take too many passes") {
  CHECK(Drafted(backward_chain(5))(10) == 15);
  CHECK(draft(define_method("(I)I", backward_chain(50)), 1) == nullptr);
}

TEST_CASE("resolving an instruction of a draft resolves the later ones that have its bytecode and constant") {
  const Drafted run(
      "iload_0; ifeq second; iload_0; invokestatic Sample.helper:(I)I; ireturn; "     // The call is at 5,
      "second:; iload_0; invokestatic Sample.helper:(I)I; dup; ifne done; "           // at 10,
      "invokestatic Sample.helper:(I)I; invokestatic Sample.m:(I)I; done:; ireturn",  // and at 17 and 20.
      "iload_0; iconst_2; iadd; ireturn");
  CHECK(run.unresolved() == std::vector{5, 10, 17, 20});
  CHECK(run(0) == 2);
  CHECK(run.unresolved() == std::vector{5, 20});
  CHECK(run(1) == 3);
  CHECK(run.unresolved() == std::vector{20});
}

TEST_CASE("a method with a subroutine or a monitor has no draft") {
  CHECK(draft(define_method("()V", "jsr sub; return; sub:; astore_0; ret 0"), 1) == nullptr);
  CHECK(draft(define_method("(LSample;)V", "aload_0; monitorenter; aload_0; monitorexit; return"), 1) == nullptr);
}

}  // namespace
}  // namespace vm::test
