// Boots the VM in this process, which can happen only once.
#include <jni.h>

#include <array>
#include <catch2/catch.hpp>

#include "base/format.hpp"
#include "interp/bytecode_tracer.hpp"
#include "support/process.hpp"

namespace vm::test {
namespace {

class Recorder : public BytecodeClosure {
 public:
  uint64_t next_wanted_step() const override { return steps.size() == 3 ? 13 : 1; }
  void trace(const Step& step) override {
    steps.push_back(format("{} [{}] {} {} n={}", step.number, step.thread, step.bci,
                           info(step.instruction().code()).name, from_slot<int32_t>(step.frame.slots[0])));
  }

  std::vector<std::string> steps;
};

TEST_CASE("a closure sees the steps that it asks for, in the methods of its scope") {
  std::string class_path = "-Djava.class.path=" + in_build("tests/trace");
  std::string turns_tracing_on = "--trace-scope=app";
  std::array vm_options{JavaVMOption{class_path.data(), nullptr}, JavaVMOption{turns_tracing_on.data(), nullptr}};
  JavaVMInitArgs arguments{JNI_VERSION_10, vm_options.size(), vm_options.data(), JNI_FALSE};
  JavaVM* java = nullptr;
  JNIEnv* env = nullptr;
  REQUIRE(JNI_CreateJavaVM(&java, reinterpret_cast<void**>(&env), &arguments) == JNI_OK);
  auto* recorder = new Recorder();
  BytecodeTracer::set_closure(recorder);
  BytecodeTracer::set_scope([](const Method& method) { return method.name() == "factorial"; });

  jclass tour = env->FindClass("a/b/Tour");
  REQUIRE(tour != nullptr);
  CHECK(env->CallStaticIntMethod(tour, env->GetStaticMethodID(tour, "factorial", "(I)I"), 2) == 2);

  CHECK(recorder->steps == std::vector<std::string>{"1 [1] 0 iload_0 n=2", "2 [1] 1 iconst_2 n=2",
                                                    "3 [1] 2 if_icmpge n=2", "13 [1] 6 goto n=1",
                                                    "14 [1] 17 ireturn n=1", "15 [1] 16 imul n=2",
                                                    "16 [1] 17 ireturn n=2"});
  uint64_t total = 0;
  BytecodeTracer::finish([&](uint64_t steps) { total = steps; });
  CHECK(total == 16);
}

}  // namespace
}  // namespace vm::test
