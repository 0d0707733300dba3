#pragma once

#include <functional>

#include "object/handle.hpp"

// The life of a java.lang.Thread, from its start or attachment to its end.
namespace vm {

class Thread;

// Makes the two first groups, and the Thread object of the booting thread.
void create_main_thread();

// Thread.start0. Throws OutOfMemoryError if the system has no more threads to give.
// With a `body`, the thread runs that in place of run().
void start_thread(Handle thread_object, std::function<void()> body = {});
// Thread.stop. The thread throws the exception at its next poll. The world is stopped.
void send_exception(Thread& thread, Handle exception);

struct ThreadWish {
  const char* name = nullptr;
  const Ref* group = nullptr;  // A global root; null for the main group.
  bool is_daemon = false;
};

// For an operating-system thread that the VM does not know. Leaves it safe.
bool attach_current_thread(const ThreadWish& wish);
// Starts a thread of the VM's own that attaches, and then runs `body`, safe. False if the system has no more to give.
bool start_vm_thread(const ThreadWish& wish, void (*body)(bool is_attached));
// Reports a pending exception, wakes those that joined the thread, and frees it. The thread is running.
void end_current_thread();
// The same without running Java code.
void abandon_current_thread();

// By a thread that is safe or not attached.
void wait_for_other_user_threads();
// They run no more Java code once they have polled.
void freeze_other_threads();

// Shows the name in debuggers and in /proc.
void set_native_thread_name(Handle name);

}  // namespace vm
