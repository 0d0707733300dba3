#pragma once

#include <memory>
#include <vector>

#include "object/method.hpp"

namespace vm {

// From 0, in the order of first asking. Only a closure may ask, so the order is that of the steps.
inline uint32_t traced_method_number(const Method& method) {
  static uint32_t next = 0;
  struct Number : Attachment {
    uint32_t value = next++;
  };
  return method.trace_data.get<Number>().value;
}

// What an analysis keeps for each method that it has seen. That outlives a method whose class is unloaded.
template <typename T>
class PerMethod {
 public:
  // `make` returns the T of a method that is new.
  template <typename Make>
  T& get(const Method& method, Make make) {
    const uint32_t number = traced_method_number(method);
    if (number >= items_.size()) items_.resize(number + 1);
    if (items_[number] == nullptr) items_[number] = std::make_unique<T>(make());
    return *items_[number];
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& item : items_) {
      if (item != nullptr) visit(*item);
    }
  }

 private:
  std::vector<std::unique_ptr<T>> items_;
};

}  // namespace vm
