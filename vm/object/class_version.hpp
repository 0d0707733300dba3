#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "classfile/class_file.hpp"
#include "object/attachment.hpp"

namespace vm {

class Klass;
class Method;

// One class file that a class has had: the one that defined it, or one that an agent has put in its place. All versions
// declare the same members. The first lasts as long as the class, and a later one while it is in use.
class ClassVersion {
 public:
  // While one of these is held, the version is not freed before its class is.
  using Pin = std::shared_ptr<const void>;

  ClassVersion(Klass* klass, std::unique_ptr<ClassFile> file, uint32_t number);
  ~ClassVersion();

  Klass* klass() const { return klass_; }
  bool has_file() const { return file_ != nullptr; }
  const ClassFile& file() const { return *file_; }
  const ConstantPool& pool() const { return file_->pool; }
  uint32_t number() const { return number_; }  // The first has 0.

  Pin pin() const { return token_; }
  // For a frame that is frozen, where nothing can find it. The version is then pinned for good.
  void keep_if_later() const {
    if (number_ != 0) is_kept_ = true;
  }
  bool is_pinned() const { return is_kept_ || token_.use_count() > 1; }

  // Of a later version: the bodies that differ from those before it.
  std::vector<std::unique_ptr<Method>> bodies;
  // What a retransformation starts from, if an agent that can retransform has changed the file.
  std::optional<std::vector<uint8_t>> untransformed;
  AttachmentSlot linkage;  // The loader layer's.

 private:
  Klass* klass_;
  std::unique_ptr<ClassFile> file_;
  uint32_t number_;
  mutable std::atomic<bool> is_kept_ = false;
  Pin token_;
};

}  // namespace vm
