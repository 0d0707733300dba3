#pragma once

#include <cstdint>
#include <memory>

#include "base/part.hpp"
#include "heap/heap.hpp"
#include "object/metadata.hpp"
#include "opto/back_end.hpp"
#include "opto/code/compiled_frames.hpp"
#include "opto/options/commanded_methods.hpp"
#include "opto/options/compilation_log.hpp"
#include "opto/options/shown_methods.hpp"
#include "opto/tiers/code_lifetime.hpp"
#include "opto/tiers/compile_queue.hpp"
#include "opto/tiers/compiler_handles.hpp"
#include "opto/tiers/method_history.hpp"
#include "opto/tiers/tier_policy.hpp"

namespace vm {

// The compiler's state. It is constructed after the interpreter and before any class is loaded, even if it is off.
class Compiler : public Part<Compiler> {
  // These come first, since the members below are built from them.
  const std::unique_ptr<opto::BackEnd> back_end_;
  const bool is_on_;

 public:
  // `back_end` is null on an architecture that has none.
  Compiler(std::unique_ptr<opto::BackEnd> back_end, Metadata& metadata, Heap& heap);

  // Whether there is a back end, and the options leave the compiler on.
  bool is_on() const { return is_on_; }
  const opto::BackEnd& back_end() const { return *back_end_; }

  const opto::SharedCode shared_code;
  opto::CompilationLog log;
  opto::ShownMethods shown_methods;
  opto::Blackholes blackholes;
  opto::Histories histories;
  opto::CompilerHandles handles;
  opto::CompileQueue queue{histories.mutex};

  // These three are how the lower layers reach the compiler.
  opto::TierPolicy tier_policy{queue, histories.mutex};
  opto::CodeLifetime code_lifetime{histories};
  opto::CompiledFrames frames{shared_code};
};

// For a signal handler: where to continue if that instruction is an access to native memory by compiled code, or null.
const uint8_t* trap_for_fault(const uint8_t* instruction);

}  // namespace vm
