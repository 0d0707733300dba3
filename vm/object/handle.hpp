#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory/growing_mapping.hpp"
#include "base/memory/memory.hpp"
#include "object/object.hpp"

namespace vm {

// A thread's stack of cells that the collector updates. JNI's local references are these cells too.
class HandleArea {
 public:
  HandleArea();

  static HandleArea& current() { return *current_; }
  void make_current() { current_ = this; }

  Ref* push(Ref ref) {
    if (top_ == limit_) [[unlikely]] {
      grow();
    }
    *top_ = ref;
    return top_++;
  }
  Ref* begin() const { return reinterpret_cast<Ref*>(memory_.begin()); }
  Ref* top() const { return top_; }
  void pop_to(Ref* top) { top_ = top; }

 private:
  [[gnu::cold]] void grow() noexcept;

  static inline thread_local HandleArea* current_ = nullptr;
  GrowingMapping memory_;
  Ref* top_;
  Ref* limit_;
};

// How C++ holds an object: through a cell that the collector updates. A new one lives until the innermost
// HandleScope ends. `handle->` gives a raw pointer, so nothing else in that expression may allocate.
class Handle {
 public:
  Handle() = default;
  explicit Handle(Ref ref) : cell_(ref == Ref::null ? nullptr : HandleArea::current().push(ref)) {}
  // Borrows a cell that is a root already, such as a jobject.
  static Handle of_cell(const Ref* cell) {
    Handle handle;
    if (cell != nullptr && *cell != Ref::null) handle.cell_ = cell;
    return handle;
  }

  const Ref* cell() const { return cell_; }
  Ref ref() const { return cell_ == nullptr ? Ref::null : *cell_; }
  explicit operator bool() const { return cell_ != nullptr; }
  bool operator==(Handle other) const { return ref() == other.ref(); }
  Object* operator->() const { return Object::at(*cell_); }

  Klass* klass() const { return (*this)->klass(); }
  int32_t length() const { return (*this)->length(); }

  // Fields, by offset or by KnownField. None of these allocates.
  template <typename T>
  T get(uint32_t offset) const {
    return (*this)->field<T>(offset);
  }
  template <typename T>
  void set(uint32_t offset, T value) const {
    (*this)->field<T>(offset) = value;
  }
  Handle get_ref(uint32_t offset) const { return Handle(get<Ref>(offset)); }
  void set_ref(uint32_t offset, Handle value) const { (*this)->store_ref(offset, value.ref()); }

  // Arrays of references. Neither the index nor the element's class is checked.
  Handle element(size_t index) const { return Handle((*this)->elements<Ref>()[index]); }
  void set_element(size_t index, Handle value) const {
    (*this)->store_ref(Object::ref_element_offset(index), value.ref());
  }

 private:
  const Ref* cell_ = nullptr;
};

// Frees the handles made during its life. Every native and every call from generated code has one.
class HandleScope {
 public:
  HandleScope() = default;
  HandleScope(const HandleScope&) = delete;
  HandleScope& operator=(const HandleScope&) = delete;
  ~HandleScope() { area_.pop_to(top_); }

  // Frees the handles now, but for `result`, which moves to the enclosing scope.
  Handle escape(Handle result) {
    const Ref ref = result.ref();
    area_.pop_to(top_);
    result = Handle(ref);
    top_ = area_.top();
    return result;
  }

 private:
  HandleArea& area_ = HandleArea::current();
  Ref* top_ = area_.top();
};

}  // namespace vm
