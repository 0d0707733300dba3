#pragma once

#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "heap/roots.hpp"
#include "runtime/string_content.hpp"

namespace vm {

// The weak table behind String.intern().
class InternTable final : public RootSource {
 public:
  // Adds `candidate`, if there is one, when the table has no equal string. The flag says that it had none.
  std::pair<Handle, bool> find_or_add(StringContent content, Handle candidate);
  // As if it had died.
  void remove(Ref string);
  void update_weak_roots(bool young_only, const WeakUpdate& update) override;

 private:
  std::mutex mutex_;
  std::unordered_multimap<size_t, Ref> strings_{4096};
  std::vector<Ref*> young_;
};

}  // namespace vm
