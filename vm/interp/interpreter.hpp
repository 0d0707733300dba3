#pragma once

#include <memory>

#include "base/part.hpp"
#include "interp/codelet_table.hpp"
#include "interp/dispatch_counts.hpp"
#include "interp/interpreted_frames.hpp"
#include "interp/profile.hpp"
#include "interp/step_ledger.hpp"
#include "interp/stream.hpp"
#include "interp/template_table.hpp"
#include "interp/tiers.hpp"
#include "interp/translation.hpp"

namespace vm {

class LibraryState;
class Metadata;
class Runtime;

// The interpreter's state. Building it generates the stubs and the codelets that options() calls for. That comes after
// the CodeCache, and before any class is loaded.
class Interpreter : public Part<Interpreter> {
 public:
  Interpreter(Metadata& metadata, Runtime& runtime);
  ~Interpreter();

  const TemplateTable templates;
  DispatchCounts dispatch_counts;
  const CodeletTable codelets;

  StreamIndex streams;
  ProfileRegistry profiles;
  StepLedger ledger;                            // BytecodeTracer's.
  std::unique_ptr<LibraryState> library_state;  // Only with --measure-costs.

  // A compiler sets this before any class is loaded. Then a method's first stream finds out whether it is warm, and its
  // second stream profiles it.
  HotCodeHandler* hot_code_handler = nullptr;

 private:
  InterpretedFrames frames_{codelets.stubs(), dispatch_counts};
  DependentStreams dependent_streams_;
};

}  // namespace vm
