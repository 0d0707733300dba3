#include "small_library.hpp"

#include "../../tools/verify/flat_hierarchy.hpp"

namespace vm::test {

SmallLibrary::SmallLibrary() {
  const auto add = [&](const std::string& name, const std::string& super_name, auto... adjust) {
    ClassBuilder builder;
    builder.name = name;
    builder.super_name = super_name;
    (adjust(builder), ...);
    classes_[name] = builder.parse();
  };
  const std::string object = "java/lang/Object";
  constexpr uint16_t protected_ = AccessFlags::protected_;
  add(object, "", [](ClassBuilder& b) { b.methods = {{"clone", "()Ljava/lang/Object;", protected_}}; });
  add("java/lang/String", object);
  add("java/lang/Throwable", object);
  add("java/lang/Error", "java/lang/Throwable");
  add("java/lang/Runnable", object, [](ClassBuilder& b) { b.flags = AccessFlags::interface | AccessFlags::abstract; });
  add("zoo/Animal", object, [](ClassBuilder& b) {
    b.fields = {{"age", "I", protected_}};
    b.methods = {{"<init>", "()V", protected_}};
  });
  add("zoo/Cat", "zoo/Animal");
  add("zoo/Dog", "zoo/Animal");
}

std::string SmallLibrary::verify(const ClassFile& file, VerifyMode mode) {
  asked_for.clear();
  FlatHierarchy hierarchy(file, [&](Symbol name) -> const ClassFile* {
    const std::string word = std::string(name.view()) + " ";
    if (name != "java/lang/Object"_symbol && asked_for.find(word) == std::string::npos) asked_for += word;
    const auto found = classes_.find(name.c_str());
    return found == classes_.end() ? nullptr : found->second.get();
  });
  try {
    verify_class(file, hierarchy, mode);
    return "ok";
  } catch (const ClassFileError& thrown) {
    error = std::string_view(thrown.java_class()).substr(sizeof "java/lang");
    return thrown.what();
  } catch (const MissingClass& missing) {
    return std::string("missing ") + missing.name.c_str();
  }
}

std::string problem_in(const std::string& message) {
  const std::string line = message.substr(0, message.find('\n'));
  const size_t colon = line.find(": ");
  return colon == std::string::npos ? line : line.substr(colon + 2);
}

}  // namespace vm::test
