#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/part.hpp"
#include "object/klass.hpp"

namespace vm {

// A class whose file is about to be parsed.
struct TransformedClass {
  LoaderData& loader;
  std::string_view name;  // Empty if it is not known yet.
  Handle protection_domain;
  Klass* redefined = nullptr;
};

// The agents that may change class files.
class ClassTransformer : public Part<ClassTransformer> {
 public:
  // The agents of the second kind come last, and are asked again at each retransformation.
  enum class Agents : bool { once, retransforming };

  // Empty if they leave the file as it is. It may run Java code.
  virtual std::optional<std::vector<uint8_t>> transform(Agents agents, const TransformedClass& subject, Bytes file) = 0;

 protected:
  ~ClassTransformer() = default;
};

struct Transformation {
  std::optional<std::vector<uint8_t>> changed;
  std::optional<std::vector<uint8_t>> untransformed;  // As in a ClassVersion.
};

// These two throw JavaException.
Transformation transform_class_file(const TransformedClass& subject, Bytes file);
Transformation retransform_class_file(const TransformedClass& subject, Bytes file);

}  // namespace vm
