#pragma once

#include <atomic>
#include <memory>

namespace vm {

// What a higher layer keeps with a class, a method or a loader, for as long as that lives.
class Attachment {
 public:
  virtual ~Attachment() = default;
};

// Holds one Attachment, always of the same type, made on first use. Of two racing threads' one is kept.
class AttachmentSlot {
 public:
  AttachmentSlot() = default;
  AttachmentSlot(const AttachmentSlot&) = delete;
  AttachmentSlot& operator=(const AttachmentSlot&) = delete;
  ~AttachmentSlot() { delete held_.load(); }

  template <typename T>
  T* find() const {
    return static_cast<T*>(held_.load(std::memory_order_acquire));
  }

  template <typename T, typename... Args>
  T& get(Args&&... arguments) const {
    if (T* held = find<T>()) return *held;
    auto made = std::make_unique<T>(std::forward<Args>(arguments)...);
    Attachment* held = nullptr;
    return held_.compare_exchange_strong(held, made.get()) ? *made.release() : *static_cast<T*>(held);
  }

 private:
  mutable std::atomic<Attachment*> held_ = nullptr;
};

}  // namespace vm
