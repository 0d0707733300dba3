#include "opto/test_vm.hpp"

#include <catch2/catch.hpp>

#include "jdk/entry.hpp"
#include "opto/compiler.hpp"
#include "opto/passes/passes.hpp"
#include "opto/tiers/method_history.hpp"
#include "support/process.hpp"

namespace vm::opto {

// Assembled methods have no stack maps. A profile of 100 calls is long enough for a path to count as never taken.
JNIEnv* InTestVm::environment() {
  static JNIEnv* const booted = [] {
    std::vector<std::string> flags{"-noverify",
                                   "-Xbatch",
                                   "--compile-after=100",
                                   "-XX:CompileCommand=quiet",
                                   "-XX:CompileOnly=No.method",
                                   "-Djava.class.path=" + test::in_build("tests/generated:") + test::asm_jar};
    std::vector<JavaVMOption> options(flags.size());
    for (size_t i = 0; i < flags.size(); i++) options[i].optionString = flags[i].data();
    JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
    JavaVM* java = nullptr;
    JNIEnv* env = nullptr;
    REQUIRE(JNI_CreateJavaVM(&java, reinterpret_cast<void**>(&env), &arguments) == JNI_OK);
    return env;
  }();
  return booted;
}

Klass* InTestVm::find_class(const std::function<jclass(JNIEnv*)>& find) const {
  jclass found = nullptr;
  {
    const SafeRegion safe;
    found = find(env_);
    const bool has_thrown = env_->ExceptionCheck() == JNI_TRUE;
    env_->ExceptionDescribe();
    REQUIRE(!has_thrown);
  }
  return Klass::of_mirror(Handle::of_cell(cell_of(found)));
}

void note_trap(Method& method, uint32_t bci, TrapReason reason) {
  const std::lock_guard lock(Compiler::get().histories.mutex);
  MethodHistory::of(method).note_trap(bci, reason);
}

OptimizedGraph::OptimizedGraph(const ParseRequest& request, const AfterPass& after_pass) : assumptions(request.method) {
  parse(request, graph, values, assumptions);
  optimize(graph, values, [&](const char* pass) {
    CAPTURE(pass);
    REQUIRE(find_fault(graph) == "");
    after_pass(graph, pass);
  });
}

}  // namespace vm::opto
