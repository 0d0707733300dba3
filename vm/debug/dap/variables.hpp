#pragma once

#include <map>
#include <string>
#include <vector>

#include "debug/dap/handles.hpp"
#include "debug/dap/request.hpp"
#include "debug/engine/engine.hpp"

namespace vm::debugger::dap {

// The tree of values that an editor shows for a frame.
class Variables {
 public:
  struct Named {
    FrameId frame;
    std::string expression;
  };

  explicit Variables(Engine& engine) : engine_(engine) {}

  // These three answer `scopes`, `variables` and `evaluate`.
  Json scopes(FrameId frame);
  Json children(const Arguments& arguments);
  Json evaluate(FrameId frame, const std::string& expression);

  // Throws BadCommand if there is no such child.
  Named child(int64_t reference, const std::string& name);
  void forget() { parents_.forget(); }

 private:
  struct Parent {
    enum class Kind : uint8_t { locals, operands, statics, object };

    Kind kind;
    FrameId frame;
    uint64_t object = 0;
    uint64_t elements = 0;
    std::map<std::string, std::string> expressions = {};  // Of the children that have been shown, by name.
  };

  std::vector<ValueView> named_children(const Parent& parent);
  Json describe(const ValueView& value, FrameId frame, const char* text_key);

  Engine& engine_;
  Handles<Parent> parents_{"variablesReference"};
};

}  // namespace vm::debugger::dap
