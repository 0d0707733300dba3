#pragma once

#include "service/jvmti/environment.hpp"

// The event ObjectFree. The JDK's debugging agent reports unloaded classes from its callback, and may wait there. So
// the collector only queues the events, and a thread that Java cannot see sends them. It starts with the first one.
namespace vm::jvmti {

// For the collector, as a tagged object dies and when it has finished.
void note_freed_tag(Environment& environment, jlong tag);
void wake_sender_of_freed_tags();

// Returns once all that were queued have been sent. For a thread that is safe, or not attached.
void send_freed_tags();

}  // namespace vm::jvmti
