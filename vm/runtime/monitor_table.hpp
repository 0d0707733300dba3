#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "heap/roots.hpp"
#include "runtime/thread.hpp"

namespace vm {

// The threads that want an object's lock, and those that wait on the object.
struct Monitor {
  Ref object;
  std::deque<Thread*> entering;
  std::deque<Thread*> waiting;
};

// The side table of monitors, keyed by the object's address.
class MonitorTable final : public RootSource {
 public:
  // Runs `change` on the object's Monitor, which exists only while it has threads.
  template <typename Change>
  void edit(Handle object, Change change) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = monitors_.try_emplace(object.ref());
    Monitor& monitor = entry->second;
    if (is_new) {
      monitor.object = object.ref();
      object->mark().fetch_or(Mark::has_monitor);
    }
    change(monitor);
    if (monitor.entering.empty() && monitor.waiting.empty()) {
      object->mark().fetch_and(~Mark::has_monitor);
      monitors_.erase(entry);
    }
  }

  void visit_strong_roots(RootVisitor& visitor) override {
    for (auto& [key, monitor] : monitors_) visitor.visit(monitor.object);
  }

  void after_collection() override {
    for (auto stale = std::exchange(monitors_, {}); !stale.empty();) {
      auto node = stale.extract(stale.begin());
      node.key() = node.mapped().object;
      monitors_.insert(std::move(node));
    }
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Ref, Monitor> monitors_;
};

}  // namespace vm
