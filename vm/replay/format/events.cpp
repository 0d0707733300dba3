#include "replay/format/events.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"

namespace vm::replay {

const char* describe(EventKind kind) {
  switch (kind) {
    case EventKind::header: return "a header";
    case EventKind::end: return "the end of the run";
    case EventKind::checkpoint: return "a checkpoint";
    case EventKind::turn: return "a switch of threads";
    case EventKind::wait: return "a wait";
    case EventKind::thread_ends: return "the thread's end";
    case EventKind::thread_attaches: return "a thread that attaches";
    case EventKind::number: return "a number from the VM, such as the time";
    case EventKind::text: return "a text from the VM";
    case EventKind::collection: return "a collection";
    case EventKind::allocation_fails: return "an OutOfMemoryError";
    case EventKind::stack_overflows: return "a StackOverflowError";
    case EventKind::call: return "a call of native code";
    case EventKind::result: return "a return from native code";
    case EventKind::jni: return "a call of a JNI function";
    case EventKind::array_bytes: return "a write to an array by native code";
    case EventKind::exception: return "an exception in native code";
    case EventKind::entry: return "a call from native code into the VM";
    case EventKind::printed:
    case EventKind::output: return "output";
    case EventKind::memory: return "a read of native memory";
    case EventKind::memory_fault: return "a fault in native memory";
  }
  return "";
}

TurnEvent TurnEvent::of(const Event& event) {
  Decoder fields = event.fields();
  return {fields.choice(Cause::waits), fields.number(), fields.number(), fields.choice(Role::service)};
}

Encoder TurnEvent::encoded() const { return Encoder().choice(cause).number(thread).number(ticks).choice(role); }

Ending Ending::of(const Event& event) {
  Decoder fields = event.fields();
  return {fields.choice(Cause::damage), static_cast<int>(fields.signed_number()), fields.number(),
          std::string(fields.rest())};
}

Encoder Ending::encoded() const {
  return Encoder().choice(cause).signed_number(status).number(milliseconds).rest(detail);
}

std::string Ending::description() const {
  switch (cause) {
    case Cause::returned:
    case Cause::exit: return format("ended with status {}", status);
    case Cause::deadlock: return format("ended in a deadlock, with status {}", status);
    case Cause::crash: return "ends where the run crashed";
    case Cause::refusal: return format("ends early, because {}", printable(detail));
    case Cause::cut: return "is cut short: the run was killed, the disk was full, or a part of the file is missing";
    case Cause::damage: return format("cannot be read further: {}", printable(detail));
  }
  return {};
}

}  // namespace vm::replay
