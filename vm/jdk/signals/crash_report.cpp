#include "jdk/signals/crash_report.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "base/build_facts.hpp"
#include "base/build_kind.hpp"
#include "base/settings/options.hpp"
#include "base/text/printable.hpp"
#include "classfile/instruction_text.hpp"
#include "codegen/code_blob.hpp"
#include "codegen/code_cache.hpp"
#include "codegen/stub_code_mark.hpp"
#include "interp/stream.hpp"
#include "interp/stubs.hpp"
#include "object/method_globs.hpp"
#include "opto/code/compiled_method.hpp"
#include "runtime/frame_names.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

constexpr int most_machine_frames = 24;
constexpr int most_java_frames = 100;

bool is_codelet(const StubCode* stub) { return stub != nullptr && stub->group == std::string_view("codelets"); }

// False if the address is in a library or the program.
bool print_code_address(const uint8_t* pc) {
  // A library comes first, since finding it allocates nothing.
  if (Dl_info found{}; dladdr(pc, &found) != 0) {
    const char* slash = std::strrchr(found.dli_fname, '/');
    CrashReport::say("    %s+%#tx%s%s\n", slash != nullptr ? slash + 1 : found.dli_fname,
                     pc - static_cast<const uint8_t*>(found.dli_fbase), found.dli_sname != nullptr ? " in " : "",
                     found.dli_sname != nullptr ? found.dli_sname : "");
    return false;
  }
  if (const StubCode* stub = CodeCache::get().find_stub(pc)) {
    CrashReport::say("    %s `%s` +%td\n", is_codelet(stub) ? "codelet" : "stub", stub->name().c_str(),
                     pc - stub->code.data());
  } else if (const CodeBlob* blob = CodeCache::get().find_blob(pc)) {
    CrashReport::say("    generated code `%s` +%td\n", printable(blob->name).c_str(), pc - blob->code.data());
  } else {
    CrashReport::say("    %p, which is no known code\n", pc);
  }
  return true;
}

// Only an instruction that can throw or call has a site, so this is the nearest place before it that has a bci.
FrameAnchor anchor_in_stream(LowAddress position, Slot* frame) {
  const Stream& stream = Stream::holding(position);
  const auto latest = [&](const std::vector<Site>& table) {
    LowAddress found = 0;
    for (const Site& site : table) {
      if (stream.address_of(site.word) <= position) found = stream.address_of(site.word);
    }
    return found;
  };
  const LowAddress site = latest(stream.sites);
  const LowAddress label = latest(stream.labels);
  if (site == 0 && label == 0) return {low_address(&stream.method()), FrameState::native, frame};
  return {position, label > site ? FrameState::label : FrameState::instruction, frame};
}

const opto::CompiledMethod* compiled_method_at(const uint8_t* pc) {
  return static_cast<const opto::CompiledMethod*>(CodeCache::get().heap().blob_at(pc));
}

// Generated code records its frame only before some calls, so the thread's own anchor may be stale. In a compiled
// method, this is its caller's.
FrameAnchor anchor_at(const Thread& thread, MachineState state, bool has_called_out) {
  auto* frame = std::bit_cast<Slot*>(state.frame);
  if (frame < thread.stack_begin() || state.frame >= thread.stack_limit()) return thread.anchor;
  if (const opto::CompiledMethod* code = compiled_method_at(state.pc))
    return {0, FrameState::compiled, code->return_slot_of_caller(state.pc, std::bit_cast<Slot*>(state.stack))};
  const StubCode* stub = CodeCache::get().find_stub(state.pc);
  if (has_called_out && stub != nullptr && stub->group == std::string_view("compiler")) return thread.anchor;
  const auto position = static_cast<LowAddress>(state.ip);
  if (stub != nullptr && stub->name() == "intrinsic") {
    return {from_low<IntrinsicEntry>(position)->method, FrameState::native, frame};
  }
  if (has_called_out && thread.anchor.frame == frame) return thread.anchor;
  if (is_codelet(stub)) return anchor_in_stream(position, frame);
  return {0, FrameState::entering, frame};  // The callers alone are known.
}

}  // namespace

void CrashReport::say(const char* pattern, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, pattern);
  const size_t length = std::clamp<int>(std::vsnprintf(line, sizeof line, pattern, arguments), 1, sizeof line - 1);
  va_end(arguments);
  if (length == sizeof line - 1) line[length - 1] = '\n';
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, length);
}

// A codelet crashes where it reads an object. The first site in its words is that of the read, even if that was folded.
void CrashReport::anchor_faulting_read() const {
  Thread* thread = Thread::current_or_null();
  if (thread == nullptr) return;
  if (thread->anchor.state == FrameState::faulted) thread->anchor.state = FrameState::instruction;  // It may be stale.
  if (!is_codelet(CodeCache::get().find_stub(fault_.pc))) return;
  const auto position = static_cast<LowAddress>(fault_.ip);
  const Stream& stream = Stream::holding(position);
  const auto is_ahead = [&](const Site& site) { return stream.address_of(site.word) >= position; };
  const auto site = std::ranges::find_if(stream.sites, is_ahead);
  const auto label = std::ranges::find_if(stream.labels, is_ahead);
  if (site != stream.sites.end() && (label == stream.labels.end() || site->word < label->word))
    thread->anchor = {stream.address_of(site->word), FrameState::faulted, std::bit_cast<Slot*>(fault_.frame)};
}

void CrashReport::print_signal() const {
  const int number = signal_.si_signo;
  say("\nvm: crashed with SIG%s (%s)", sigabbrev_np(number), sigdescr_np(number));
  if (signal_.si_code > 0 && signal_.si_code != SI_KERNEL)
    say(" at address %#zx", std::bit_cast<size_t>(signal_.si_addr));
  if (signal_.si_code <= 0 && signal_.si_pid != getpid()) say(", sent by process %d", signal_.si_pid);
  say(".\n    Unless native code or Unsafe caused it, this is a bug in the VM.\n");
  say("Version: Codelet VM %s%s, on %s\n", vm_version, is_product ? " (product build)" : "", options().jdk.c_str());
}

void CrashReport::print_native_message(const char* message) {
  say("\nvm: an agent or a native method ended the run with FatalError: %s\n", printable(message).c_str());
}

void CrashReport::note_machine_frame(MachineState state) {
  // Past the frames that are shown, only generated code is of interest.
  const bool is_shown = ++machine_frames_ <= most_machine_frames;
  if (machine_frames_ == most_machine_frames + 1) say("    ...\n");
  if ((is_shown || CodeCache::get().find_blob(state.pc) != nullptr) && print_code_address(state.pc)) generated_ = state;
}

// Generated code has no unwind tables, so the walk ends there.
void CrashReport::print_machine_stack() {
  say("Machine stack:\n");
  note_machine_frame(fault_);
  if (generated_) return;
  struct Walk {
    CrashReport& report;
    bool is_past_fault = false;
  } walk{*this};
  _Unwind_Backtrace(
      [](_Unwind_Context* unwound, void* argument) {
        auto& [report, is_past_fault] = *static_cast<Walk*>(argument);
        const auto* pc = std::bit_cast<const uint8_t*>(_Unwind_GetIP(unwound));
        if (is_past_fault && pc != nullptr) report.note_machine_frame(MachineState::in_frame(unwound));
        is_past_fault |= pc == report.fault_.pc;
        return report.generated_ ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &walk);
}

void CrashReport::print_thread() {
  if (Thread::current_or_null() == nullptr) return say("The thread is not a Java thread.\n");
  say("Java stack of \"%s\":\n", printable(to_utf8(current_thread_name())).c_str());
}

void CrashReport::print_java_stack() const {
  Thread* thread = Thread::current_or_null();
  if (thread == nullptr) return;
  if (generated_) thread->anchor = anchor_at(*thread, *generated_, generated_->pc != fault_.pc);
  // Away from its sites, compiled code has no bci, and does not say which inlined method it is in.
  if (const opto::CompiledMethod* code = generated_ ? compiled_method_at(generated_->pc) : nullptr)
    say("    at %s(compiled code)\n", escaped(dotted_name(code->method)).c_str());
  int count = 0;
  for (FrameIterator frame; !frame.done(); frame.next()) {
    if (++count > most_java_frames) return say("    ...\n");
    say("    at %s", frame_text(*frame->method, frame->bci()).c_str());
    frame->has_bci() ? say(" bci %d\n", frame->bci()) : say("\n");
  }
}

}  // namespace vm
