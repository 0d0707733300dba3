#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classfile/source_map.hpp"
#include "debug/protocol/position.hpp"

// What the fronts ask of a stopped run. No question runs Java code, allocates in the heap or loads a class. Texts are
// UTF-8 and escaped for a terminal already, except those of a MethodName and a SourceLine.
namespace vm::debugger {

struct FrameView {
  MethodName method;
  std::string name;  // a.b.Tour.run
  std::string text;  // a.b.Tour.run(Tour.java:7)
  uint32_t bci = 0;
  std::string instruction;  // Empty in a native method.
  SourceLine source;
  bool is_in_scope = false;
  bool is_from_jdk = false;
  FrameAddress address;
  std::vector<std::string> locks;  // The objects whose monitors it holds.
};

struct Backtrace {
  std::vector<FrameView> frames;
  uint32_t total = 0;
};

struct AskBacktrace {
  using Answer = Backtrace;
  uint32_t thread = 0;
  uint32_t first = 0;
  uint32_t count = 1;
};

struct ThreadView {
  uint32_t number = 0;
  std::string name;
  std::string state;  // running, ready, sleeping, waiting, parked or blocked
  bool is_daemon = false;
  bool is_service = false;         // The JDK's own, such as the finalizer.
  std::string place;               // Its newest frame in scope, or else its newest. Empty if it has none.
  std::vector<std::string> holds;  // Monitors, and the locks of java.util.concurrent that have an owner.
  std::string awaited;             // The lock that it wants, or the object on which it waits or is parked.
  uint32_t holder_of_awaited = 0;  // A thread's number, or 0.
};

struct AskThreads {
  using Answer = std::vector<ThreadView>;
};

struct ValueView {
  std::string name;        // n, [3], or a map's key. Empty for an operand, and for a local that has none.
  int32_t index = -1;      // A local's slot, or an operand's place from the bottom.
  std::string type;        // As a trace has it: int, or reference.
  std::string class_name;  // int, java.lang.String or int[]. Empty for null.
  std::string brief;       // As a trace has it.
  std::string content;     // On one line. The same, but boxes, lists, sets and maps show what they hold.
  std::string expression;  // One that gives this value, and says where it is kept if that can be said.
  uint64_t object = 0;     // Its id, if it has parts.
  uint64_t elements = 0;   // How many it has, if it is an array, a collection or a map.
};

struct FrameValueViews {
  std::vector<ValueView> locals;
  std::vector<ValueView> stack;  // The top comes last.
};

struct AskFrameValues {
  using Answer = FrameValueViews;
  FrameId frame;
};

struct Printed {
  ValueView value;
  std::string lines;  // What `print` shows. Each has its newline.
};

struct AskValue {
  using Answer = Printed;
  FrameId frame;
  std::string expression;
  bool is_raw = false;  // Fields, even of a string, a box or a collection.
};

struct AskParts {
  using Answer = std::vector<ValueView>;
  uint64_t object = 0;
  bool wants_elements = false;  // Or else fields. Those of a Class object are its class's statics.
  uint64_t first = 0;
  uint64_t count = 100;
};

// The names that may follow `text`, the start of an expression. Each is the whole word: `this.ro` gives `this.rows`.
struct AskNames {
  using Answer = std::vector<std::string>;
  FrameId frame;
  std::string text;
};

struct InstructionView {
  uint32_t bci = 0;
  std::string text;
  std::string bytes;  // In hexadecimal, with spaces.
  SourceLine source;
};

struct AskInstructions {
  using Answer = std::vector<InstructionView>;
  MethodName method;
};

struct LoadedClass {
  std::string name;  // With slashes.
  bool is_from_jdk = false;
};

// Arrays and hidden classes are left out.
struct AskClasses {
  using Answer = std::vector<LoadedClass>;
};

// The bytes of each loaded class of those names.
struct AskClassFiles {
  using Answer = std::vector<std::string>;
  std::vector<std::string> names;
};

}  // namespace vm::debugger
