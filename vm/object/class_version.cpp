#include "object/class_version.hpp"

#include "object/method.hpp"

namespace vm {

ClassVersion::ClassVersion(Klass* klass, std::unique_ptr<ClassFile> file, uint32_t number)
    : klass_(klass),
      file_(std::move(file)),
      number_(number),
      token_(number != 0 ? std::make_shared<char>() : nullptr) {}

// The bodies point into the file.
ClassVersion::~ClassVersion() { bodies.clear(); }

}  // namespace vm
