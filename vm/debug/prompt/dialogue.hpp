#pragma once

#include <map>
#include <optional>
#include <string>

#include "debug/engine/engine.hpp"
#include "debug/prompt/console.hpp"

namespace vm::debugger::prompt {

// What the commands share.
struct Dialogue {
  void say(const std::string& lines) const { console.say(lines); }
  bool has_run_ended() const { return engine.stop().cause == Stop::Cause::end; }

  // These three throw BadCommand if the run has ended.
  void require_frames() const;
  FrameId frame() const;
  FrameView frame_view() const;

  Engine& engine;
  Console& console;
  FrameId selected = {};
  std::map<uint64_t, std::string> displays = {};  // Expressions, by number.
  uint64_t last_display = 0;
  std::string repeated = {};  // What an empty line does.
  bool has_quit = false;
};

}  // namespace vm::debugger::prompt
