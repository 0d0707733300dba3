#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "interp/stream.hpp"
#include "interp/stubs.hpp"
#include "interp/type_flow.hpp"

namespace vm {

// Makes calls of the method start at `entry`, after its intrinsic if it has one.
void install_entry(Method& method, LowAddress entry);
// Null if the method has no intrinsic, or has not been called yet.
IntrinsicEntry* intrinsic_entry_of(const Method& method);

// What the interpreter keeps with a method.
class Translation : public Attachment {
 public:
  explicit Translation(Method& method) : method_(method) {}

  static Translation& of(Method& method) { return method.translation.get<Translation>(method); }

  // Translates the method, unless a stream newer than `outdated` exists already, and makes calls start there.
  // Reaches no safepoint. Throws WorkBudget::Spent.
  const Stream& stream_after(const Stream* outdated);
  const TypeFlow& type_flow();

 private:
  Method& method_;
  std::recursive_mutex mutex_;
  std::vector<std::unique_ptr<Stream>> streams_;  // Frames may still be in the older ones.
  std::unique_ptr<TypeFlow> type_flow_;
};

}  // namespace vm
