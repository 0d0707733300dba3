#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "base/part.hpp"

namespace vm {

// For -XX:+HeapDumpOnOutOfMemoryError. The service layer implements it.
class OutOfMemoryDumper : public Part<OutOfMemoryDumper> {
 public:
  // Says on `output` how it went. Throws only std::bad_alloc.
  virtual void dump(const char* message, FILE* output) = 0;

 protected:
  ~OutOfMemoryDumper() = default;
};

// %p is the process's id, and %% a percent sign.
std::string expand_process_id(std::string_view pattern);

// Does what -XX:OnOutOfMemoryError and its like ask for, the first time that the heap or the VM's own memory runs out.
// It may end the process.
void act_on_out_of_memory(const char* message) noexcept;

}  // namespace vm
