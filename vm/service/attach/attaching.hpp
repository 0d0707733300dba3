#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "jdk/management/tools.hpp"
#include "runtime/vm_events.hpp"
#include "service/attach/counter_memory.hpp"
#include "service/attach/listener.hpp"

namespace vm {

// What lets the JDK's tools find this process and ask it things. docs/jdk-tools.md has the rules.
class Attaching final : public Tools {
 public:
  explicit Attaching(VmEvents& events);

  // On the main thread, which is running, once the library has booted.
  void start();

  bool takes_quit_signal() override;
  void answer_request() override { listener_.answer_request(); }
  std::vector<const CommandDescription*> bean_commands() const override;
  std::string run_bean_command(std::string_view line) override;
  std::string dump_heap_to(const std::string& path, bool only_live) override;
  std::span<uint8_t> publish_constant(const Counter& counter) override;
  std::span<uint8_t> map_counters(int32_t process) override;
  void unmap_counters(const void* start) override;

 private:
  static Attaching& instance() { return static_cast<Attaching&>(get()); }
  static Slot send_quit_signal(Slot* arguments, Method* method);

  CounterMemory& counters();
  void remove_files();

  std::once_flag has_counters_;
  CounterMemory counters_;
  AttachListener listener_;
  std::atomic<bool> expects_own_signal_ = false;
  std::mutex mappings_mutex_;
  std::map<const void*, size_t> mappings_;  // The counters of other processes, with their sizes.
};

}  // namespace vm
