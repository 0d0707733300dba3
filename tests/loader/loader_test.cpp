// The loader over the JDK's real classes, with no tier: a call into Java is noted, and does nothing.
#include "loader/loader.hpp"

#include <catch2/catch.hpp>

#include "base/format.hpp"
#include "base/settings/settings.hpp"
#include "classfile/class_builder.hpp"
#include "loader/default_jdk.hpp"
#include "loader/defining.hpp"
#include "loader/dictionary.hpp"
#include "loader/linking.hpp"
#include "loader/loading.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/runtime.hpp"

namespace vm::test {
namespace {

using Notes = std::vector<std::string>;

class IdleVm : CallStub, DependentCode {
 public:
  // Each case has its own names for its classes, as they all go to the boot loader.
  static IdleVm& get() {
    static auto* const made = new IdleVm();
    made->calls.clear();
    made->invalidations.clear();
    return *made;
  }

  mutable Notes calls;
  Notes invalidations;

 private:
  IdleVm() {
    runtime_.frame_kinds.call_stub = this;
    metadata_.dependencies.add(*this);
    Thread::create(megabyte)->attach();
    loader_.load_first_classes();
  }

  Slot resume(Thread&, size_t) const override { throw std::logic_error("no continuation runs here"); }
  void update_frames(Thread&) const override { throw std::logic_error("no continuation runs here"); }

  static std::string name_of(const Method& method) {
    return format("{}.{}", method.holder()->name().view(), method.name().view());
  }

  Slot call(Thread&, Method* method, Slot*) const override {
    if (!method->holder()->is_from_jdk()) calls.push_back(name_of(*method));
    return 0;
  }

  void give_up_bodies(const MethodSet& /*methods*/) override {}
  void invalidate(Assumption broken, Method& method) override {
    invalidations.push_back(name_of(method) + (broken == Assumption::not_overridden ? " overridden" : " finalizes"));
  }

  Settings settings_{for_default_jdk()};
  Metadata metadata_;
  Heap heap_;
  Runtime runtime_{heap_};
  Loader loader_{metadata_, runtime_.events};
};

struct Declaration {
  std::string name;
  std::string super = "java/lang/Object";
  std::vector<std::string> interfaces = {};
  std::vector<MethodSpec> methods = {};
  uint16_t flags = AccessFlags::public_;
};

constexpr uint16_t an_interface = AccessFlags::public_ | AccessFlags::interface | AccessFlags::abstract;
const MethodSpec initializer{.name = "<clinit>"};
const MethodSpec greet{.name = "greet", .flags = AccessFlags::public_};

Klass* define(const Declaration& declared) {
  ClassBuilder builder;
  builder.name = declared.name;
  builder.super_name = declared.super;
  builder.interfaces = declared.interfaces;
  builder.methods = declared.methods;
  builder.flags = declared.flags;
  return define_class(LoaderData::boot(), {builder.bytes()});
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const JavaException&) {
    return take_pending_exception().klass()->external_name();
  }
  return "none";
}

TEST_CASE("the boot loader finds a class of java.base once, with its supertypes and its arrays") {
  IdleVm::get();
  Klass* list = find_boot_class(Symbol::of("java/util/ArrayList"));
  REQUIRE(list != nullptr);
  CHECK(list->is_subtype_of(find_loaded_class(LoaderData::boot(), Symbol::of("java/lang/Iterable"))));
  CHECK(Klass::of_mirror(list->mirror()) == list);
  CHECK(find_boot_class(Symbol::of("[Ljava/util/ArrayList;")) == array_class_of(list));
  CHECK(find_boot_class(Symbol::of("java/util/Nothing")) == nullptr);
}

TEST_CASE("a class is initialised once, after its superclass and those of its interfaces that have default methods") {
  IdleVm& vm = IdleVm::get();
  define({.name = "order/Plain", .methods = {initializer}, .flags = an_interface});
  define({.name = "order/WithDefault", .methods = {initializer, greet}, .flags = an_interface});
  define({.name = "order/Base", .methods = {initializer}});
  Klass* klass = define({"order/Derived", "order/Base", {"order/Plain", "order/WithDefault"}, {initializer}});
  initialize_class(klass);
  initialize_class(klass);
  CHECK(vm.calls == Notes{"order/Base.<clinit>", "order/WithDefault.<clinit>", "order/Derived.<clinit>"});
}

TEST_CASE("selection takes the most specific default method, and refuses two that are unrelated") {
  IdleVm::get();
  Klass* general = define({.name = "select/General", .methods = {greet}, .flags = an_interface});
  Klass* specific =
      define({.name = "select/Specific", .interfaces = {"select/General"}, .methods = {greet}, .flags = an_interface});
  define({.name = "select/Unrelated", .methods = {greet}, .flags = an_interface});
  Klass* clear = define({.name = "select/Clear", .interfaces = {"select/General", "select/Specific"}});
  Klass* torn = define({.name = "select/Torn", .interfaces = {"select/General", "select/Unrelated"}});
  CHECK(select_virtual(clear, &general->methods()[0]) == &specific->methods()[0]);
  CHECK(error_of([&] { select_virtual(torn, &general->methods()[0]); }) ==
        (known::default_conflict_is_abstract_method_error ? "java.lang.AbstractMethodError"
                                                          : "java.lang.IncompatibleClassChangeError"));
}

TEST_CASE("code that took a method to be final is told when an overriding class is initialised, and not before") {
  IdleVm& vm = IdleVm::get();
  Klass* base = define({.name = "assume/Base", .methods = {greet}});
  REQUIRE(base->methods()[0].try_to_assume_final());
  Klass* derived = define({.name = "assume/Derived", .super = "assume/Base", .methods = {greet}});
  link_class(derived);
  CHECK(vm.invalidations.empty());
  initialize_class(derived);
  CHECK(vm.invalidations == Notes{"assume/Base.greet overridden"});
  CHECK_FALSE(base->methods()[0].try_to_assume_final());
}

TEST_CASE("a class with a finalizer invalidates its superclass's constructors") {
  IdleVm& vm = IdleVm::get();
  const MethodSpec constructor{"<init>", "()V", 0, 1, 1, "aload_0; invokespecial java/lang/Object.<init>:()V; return"};
  const MethodSpec finalizer{.name = "finalize", .flags = AccessFlags::public_, .code = "nop; return"};
  define({.name = "finalize/Base", .methods = {constructor}});
  initialize_class(define({.name = "finalize/Derived", .super = "finalize/Base", .methods = {finalizer}}));
  CHECK(vm.invalidations == Notes{"finalize/Base.<init> finalizes"});
}

TEST_CASE("a constraint holds its loaders to a class for as long as one of them has loaded it") {
  IdleVm::get();
  Klass* first = define({"constraint/First"});
  Klass* second = define({"constraint/Second"});
  const Symbol name = Symbol::of("constraint/Shared");
  std::array<std::optional<Dictionary>, 5> loaders;
  for (auto& loader : loaders) loader.emplace();
  REQUIRE(loaders[1]->record(name, first) == first);
  REQUIRE(Dictionary::constrain(name, *loaders[0], *loaders[1]));
  REQUIRE(Dictionary::constrain(name, *loaders[2], *loaders[3]));
  REQUIRE(Dictionary::constrain(name, *loaders[3], *loaders[4]));
  REQUIRE(Dictionary::constrain(name, *loaders[0], *loaders[4]));
  CHECK(loaders[2]->record(name, second) == nullptr);
  CHECK(loaders[2]->record(name, first) == first);
  CHECK(loaders[2]->record(name, first) == first);
  loaders[1].reset();
  CHECK(loaders[3]->record(name, second) == nullptr);
  loaders[2].reset();
  CHECK(loaders[3]->record(name, second) == second);
  loaders[4].reset();
  CHECK(loaders[0]->record(name, first) == nullptr);
}

TEST_CASE("each way in which a definition fails has its error") {
  IdleVm::get();
  define({"errors/Twice"});
  CHECK(error_of([] { define({"errors/Twice"}); }) == "java.lang.LinkageError");
  CHECK(error_of([] { define({"errors/Orphan", "errors/Missing"}); }) == "java.lang.NoClassDefFoundError");
  CHECK(error_of([] { define({"errors/Text", "java/lang/String"}); }) == "java.lang.IncompatibleClassChangeError");
}

}  // namespace
}  // namespace vm::test
