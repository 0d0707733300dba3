#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/work_budget.hpp"

namespace vm {

// A value for each slot of a frame, T{} at first. An analysis keeps a copy for each block, so beyond the first page,
// which is all that most methods have, copies share their pages until they differ.
template <typename T>
class SharedSlots {
 public:
  // The budget, if there is one, pays for the pages that are copied or searched.
  explicit SharedSlots(WorkBudget* budget = nullptr) : budget_(budget) {}
  void charge_to(WorkBudget* budget) { budget_ = budget; }

  T operator[](uint32_t index) const {
    if (index < first_.size()) return first_[index];
    const std::span<const T> values = page(index / page_size);
    return index % page_size < values.size() ? values[index % page_size] : T{};
  }

  void set(uint32_t index, T value) {
    if (index < first_.size()) {
      first_[index] = value;
    } else if ((*this)[index] == value) {
      return;
    } else if (index < page_size) {
      first_.resize(index + 1);
      first_[index] = value;
    } else {
      own_page(index / page_size)[index % page_size] = value;
    }
  }

  size_t bytes_of_a_copy() const { return sizeof(*this) + first_.size() * sizeof(T); }

  // Calls `visit` with the index and value of each that is not T{}. It may set that one.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (uint32_t number = 0; number < page_count(); number++) visit_page(number, visit);
  }

  // The same, but only for those that the other does not have. Shared pages are passed over.
  template <typename Visit>
  void for_each_unlike(const SharedSlots& other, Visit visit) const {
    const uint32_t count = later_ == other.later_ ? 1 : page_count();
    spend(count);
    for (uint32_t number = 0; number < count; number++) {
      if (page(number).data() == other.page(number).data()) continue;
      visit_page(number, [&](uint32_t index, T value) {
        if (other[index] != value) visit(index, value);
      });
    }
  }

  // Joins each value with the other's, where they differ. T{} must stay T{}. Returns whether any changed.
  template <typename Join>
  bool merge(const SharedSlots& other, Join join) {
    bool changed = false;
    for_each_unlike(other, [&](uint32_t index, T known) {
      const T joined = join(known, other[index]);
      if (joined == known) return;
      set(index, joined);
      changed = true;
    });
    return changed;
  }

 private:
  static constexpr uint32_t page_size = 256;
  using Page = std::array<T, page_size>;
  using Pages = std::vector<std::shared_ptr<Page>>;  // By number. Null for the first, and for one of T{} alone.

  void spend(size_t units) const {
    if (budget_ != nullptr) budget_->spend(units);
  }

  uint32_t page_count() const { return later_ != nullptr ? static_cast<uint32_t>(later_->size()) : 1; }

  std::span<const T> page(uint32_t number) const {
    if (number == 0) return first_;
    if (number >= page_count() || (*later_)[number] == nullptr) return {};
    return *(*later_)[number];
  }

  // A page that `visit` replaces was shared, so it lives on.
  template <typename Visit>
  void visit_page(uint32_t number, Visit&& visit) const {
    const std::span<const T> values = page(number);
    spend(values.size() + 1);
    for (uint32_t i = 0; i < values.size(); i++) {
      if (values[i] != T{}) visit(number * page_size + i, values[i]);
    }
  }

  Page& own_page(uint32_t number) {
    if (later_.use_count() != 1) {
      spend(std::max(page_count(), number) * sizeof(std::shared_ptr<Page>));
      later_ = later_ != nullptr ? std::make_shared<Pages>(*later_) : std::make_shared<Pages>();
    }
    if (number >= later_->size()) later_->resize(number + 1);
    std::shared_ptr<Page>& held = (*later_)[number];
    if (held.use_count() != 1) {
      spend(sizeof(Page));
      held = held != nullptr ? std::make_shared<Page>(*held) : std::make_shared<Page>();
    }
    return *held;
  }

  std::vector<T> first_;
  std::shared_ptr<Pages> later_;
  WorkBudget* budget_;
};

}  // namespace vm
