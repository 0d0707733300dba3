#pragma once

#include <vector>

#include "object/class_version.hpp"
#include "object/handle.hpp"
#include "object/method.hpp"

namespace vm {

// How many frames a stack trace may have.
size_t deepest_backtrace();
// Whether stack traces and stack walkers leave out the method's frames.
bool is_left_out_of_traces(const Method& method);

struct BacktraceEntry {
  static constexpr int lost_bci = -1;

  // For what was kept as an identity and the number of a version. If that body is gone, so is the bci.
  static BacktraceEntry in_version(Method& identity, uint32_t version, int bci);
  int line_number() const { return bci != lost_bci ? method->line_number_at(bci) : -1; }

  Method* method;  // A body.
  int bci;
  ClassVersion::Pin pin = method->version().pin();
};

// Records the current thread's frames in `backtrace` and `depth`: the newest, without hidden frames or those
// that construct the Throwable. The record keeps their classes alive.
void fill_in_backtrace(Handle throwable);
std::vector<BacktraceEntry> read_backtrace(Handle throwable);
// The same from the value of its `backtrace`.
std::vector<BacktraceEntry> entries_of_backtrace(Handle backtrace);
// Whether the first entry is the frame that raised the exception, rather than the caller of a hidden one.
bool backtrace_starts_at_raiser(Handle throwable);

}  // namespace vm
