#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "debug/dap/client.hpp"
#include "debug/dap/conventions.hpp"
#include "debug/dap/hit_condition.hpp"
#include "debug/engine/engine.hpp"

namespace vm::debugger::dap {

// The editor sends a whole group of breakpoints each time: those of a file, or all of another kind. This keeps the
// engine's in step with them. One that is sent again unchanged keeps its id and its count of hits.
class BreakpointTable {
 public:
  enum class Kind : uint8_t { source, function, instruction, exception, data };

  struct Wish {
    std::string place = {};  // What tells it from the others of its group.
    std::string condition = {};
    std::string hit_condition = {};
    // Throws BadCommand.
    std::function<Breakpoint&(const std::string& condition)> add;
  };

  BreakpointTable(Engine& engine, Client& client, const Conventions& conventions)
      : engine_(engine), client_(client), conventions_(conventions) {}

  // Gives the protocol's Breakpoint for each wish. One that cannot be granted is not verified, and says why.
  Json replace(Kind kind, const std::string& file, const std::vector<Wish>& wishes);
  // Counts hits anew for those that made the stop, and tells the editor of any that is now verified or gone.
  void note_stop(const Stop& stop);
  // The protocol's word for a stop at that breakpoint.
  const char* reason_for(uint32_t number) const;

 private:
  struct Entry {
    Kind kind;
    std::string file;
    Wish wish;
    HitCondition hits;
    CheckedPlace checked;
  };

  uint32_t grant(Kind kind, const std::string& file, const Wish& wish);
  bool has_become_verified(uint32_t number, Entry& entry, bool was_hit);
  Json describe(uint32_t number) const;

  Engine& engine_;
  Client& client_;
  const Conventions& conventions_;
  std::map<uint32_t, Entry> entries_;  // By the engine's number, which is the protocol's id.
};

}  // namespace vm::debugger::dap
