#pragma once

#include "heap/roots.hpp"
#include "object/dependencies.hpp"

namespace vm::opto {

// What ends compiled code's life from outside: a class that overrides a method, and a collection.
class CodeLifetime final : public DependentCode, public RootSource {
 public:
  void invalidate(Assumption broken, Method& method) override;
  // The collection has visited every compiled frame, so retired code that it did not meet can be freed.
  void after_collection() override;
};

}  // namespace vm::opto
