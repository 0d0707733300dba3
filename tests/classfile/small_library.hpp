#pragma once

#include <map>
#include <memory>
#include <string>

#include "class_builder.hpp"
#include "classfile/verifier.hpp"

namespace vm::test {

// Classes to verify against: Object with its protected clone, String, Throwable, Error, Runnable, and
// zoo/Animal with a protected field `age` and constructor, which zoo/Cat and zoo/Dog extend.
class SmallLibrary {
 public:
  SmallLibrary();

  // "ok", or the message of the error. A class that is not here gives "missing NAME".
  std::string verify(const ClassFile& file, VerifyMode mode = VerifyMode::by_version);

  std::string asked_for;  // The names that the last verification looked up, other than Object, each with a space after.
  std::string error;      // The class of the last error, such as "VerifyError".

 private:
  std::map<std::string, std::unique_ptr<ClassFile>> classes_;
};

// What the first line of a verifier's message says after the method and bci.
std::string problem_in(const std::string& message);

}  // namespace vm::test
