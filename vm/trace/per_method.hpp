#pragma once

#include <memory>
#include <vector>

#include "object/method.hpp"

namespace vm {

// A dense index for methods, assigned from 0 at first use. Only closures use it, so it needs no lock.
class TracedMethodNumber : public Attachment {
 public:
  static uint32_t of(const Method& method) {
    const auto* number = method.trace_data.find<TracedMethodNumber>();
    return number != nullptr ? number->value_ : assign(method);
  }

 private:
  [[gnu::noinline]] static uint32_t assign(const Method& method);

  uint32_t value_ = 0;
};

// What an analysis keeps for each method that it has seen. That outlives a method whose class is unloaded.
template <typename T>
class PerMethod {
 public:
  // `make` returns the T of a method that is new.
  template <typename Make>
  T& get(const Method& method, Make make) {
    const uint32_t number = TracedMethodNumber::of(method);
    // A cache of one entry, since most steps are in the same method as the step before.
    if (number == latest_number_) return *latest_;
    latest_ = number < items_.size() && items_[number] != nullptr ? items_[number].get() : &add(number, make);
    latest_number_ = number;
    return *latest_;
  }

 private:
  template <typename Make>
  [[gnu::noinline]] T& add(uint32_t number, Make make) {
    if (number >= items_.size()) items_.resize(number + 1);
    return *(items_[number] = std::make_unique<T>(make()));
  }

  std::vector<std::unique_ptr<T>> items_;
  uint32_t latest_number_ = UINT32_MAX;
  T* latest_ = nullptr;
};

}  // namespace vm
