#pragma once

#include <pthread.h>

#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "arch/foreign_stubs.hpp"
#include "object/object.hpp"

// The machine code of foreign calls is never freed, so it is shared and reused.
namespace vm {

// Calls that move the same words share a stub.
class DowncallStubs {
 public:
  DowncallStub stub_for(const std::vector<ForeignMove>& moves);

 private:
  std::mutex mutex_;
  std::map<std::vector<ForeignMove>, DowncallStub> by_moves_;
};

// What an upcall stub calls. Its method handle takes and returns only words.
struct Upcall {
  void* stub = nullptr;
  Ref* handle = nullptr;  // A global root; null while the stub is not in use.
  std::vector<ForeignStorage> arguments;
  std::vector<ForeignStorage> results;
};

// Stubs are made a page at a time and used again, the longest free first, so a program may make any number in turn.
class UpcallPool {
 public:
  // Returns a stub that makes that upcall.
  void* take(Upcall wanted);
  // Returns the stub's root, or null if it is not one in use.
  Ref* give_back(void* stub);
  // For a replay, which has no stubs. The first takes the address that was recorded. The second is false if there is no
  // such upcall, and throws what that throws.
  void stand_in(const Upcall& recorded);
  bool call(std::span<const uint64_t> stub_and_words);
  // The current thread, which C made, is to be detached from the VM when it ends.
  void detach_at_thread_exit();

 private:
  void grow();

  std::mutex mutex_;
  std::deque<Upcall> upcalls_;
  std::deque<Upcall*> free_;
  std::unordered_map<void*, Upcall*> by_stub_;
  pthread_key_t detaching_key_{};  // Made with the first stubs.
};

}  // namespace vm
