#pragma once

#include <optional>
#include <string>

#include "base/os/open_file.hpp"
#include "debug/dap/request.hpp"

namespace vm::debugger::dap {

// Cuts a stream into requests: a header with Content-Length, an empty line, and that many bytes. After a bad header
// it takes up again at the next Content-Length.
class RequestReader {
 public:
  explicit RequestReader(OpenFile input) : input_(std::move(input)) {}

  // Waits for one, which may have a fault. Nothing at the end of the input.
  std::optional<Request> next();
  void close() { input_ = OpenFile(); }

 private:
  bool read_more();
  std::optional<std::string> next_header();

  OpenFile input_;
  std::string unread_;
};

}  // namespace vm::debugger::dap
