#pragma once

#include <atomic>
#include <mutex>

#include "base/memory/low_memory.hpp"
#include "base/part.hpp"
#include "object/class_provider.hpp"
#include "object/dependencies.hpp"
#include "object/loader_data.hpp"
#include "object/selector.hpp"

namespace vm {

// The object layer's state: what all classes and methods share.
class Metadata : public Part<Metadata> {
 public:
  LoaderRegistry loaders;

  // Guards every class's selectors and selector table.
  std::mutex selector_mutex;
  // Shared by the classes that have had no call through a selector.
  const LowAddress empty_selector_table = low_address(allocate_low(sizeof(SelectorEntry)));
  // Interfaces and deep classes take the hashed words of the supertype display in turn.
  std::atomic<uint32_t> next_hashed_word = 0;

  // Higher layers set the rest, before any class is loaded.

  LowAddress first_call_entry = 0;   // A new method's entry, which translates or binds it.
  LowAddress interpreted_entry = 0;  // A method's compiled entry while it has no code.
  ClassProvider* provider = nullptr;
  Dependencies dependencies;
};

}  // namespace vm
