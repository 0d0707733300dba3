#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interp/bytecode_tracer.hpp"
#include "trace/per_method.hpp"

namespace vm::debugger {

// Numbered from 1. A class need not be loaded yet, so a place that does not exist is simply never reached.
class Breakpoints {
 public:
  explicit Breakpoints(const std::vector<std::string>& places);

  // METHOD, METHOD@BCI, FILE:LINE, CLASS:LINE or `exception [CLASS]`. Returns its number. Throws BadCommand.
  size_t add(const std::string& place);
  void remove(size_t number);  // Throws BadCommand.
  void clear();

  bool is_empty() const { return all_.empty(); }
  // The number of the first that applies, or 0.
  size_t at(const Step& step);
  size_t on_exception(const Klass& thrown);

  std::vector<std::string> places() const;
  std::string listing() const;
  std::string unreached() const;  // A line for each.

 private:
  struct Breakpoint {
    enum class Kind { deleted, bci, line, exception };

    std::string place;
    Kind kind = Kind::deleted;
    std::string pattern = {};
    uint64_t number = 0;  // The bci or the line.
    bool was_reached = false;
  };

  static Breakpoint parse(const std::string& place);
  std::vector<uint32_t> find_in(const Method& method) const;

  std::vector<Breakpoint> all_;
  PerMethod<std::vector<uint32_t>> by_bci_;
};

}  // namespace vm::debugger
