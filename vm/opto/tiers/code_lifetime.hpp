#pragma once

#include <functional>
#include <string_view>
#include "heap/roots.hpp"
#include "object/dependencies.hpp"
#include "opto/tiers/method_history.hpp"

namespace vm::opto {

// Invalidates compiled code when a new class breaks one of its dependencies, and frees dead code after a collection.
class CodeLifetime final : public DependentCode, public RootSource {
 public:
  explicit CodeLifetime(Histories& histories) : histories_(histories) {}

  void invalidate(Assumption broken, Method& method) override;
  void give_up_bodies(const MethodSet& methods) override;
  // Retires that code, and deoptimises its frames. The world is stopped.
  void discard(const std::function<bool(const CompiledMethod&)>& is_chosen, std::string_view reason);
  void update_weak_roots(bool young_only, const WeakUpdate& update) override;
  // If the collection has visited every compiled frame, retired code that it did not meet can be freed.
  void after_collection() override;

 private:
  Histories& histories_;
  uint32_t collections_in_vain_ = 0;
};

}  // namespace vm::opto
