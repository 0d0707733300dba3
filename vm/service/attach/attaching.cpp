#include "service/attach/attaching.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <stdexcept>

#include "base/format.hpp"
#include "jdk/binding/jni_invoker.hpp"
#include "jdk/class_library.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "service/attach/counter_files.hpp"
#include "service/attach/diagnostic_commands.hpp"
#include "service/attach/launch_texts.hpp"
#include "service/heap/heap_dump.hpp"

namespace vm {
namespace {

bool can_be_attached() { return options().service.allows_attaching && !options().recording.is_replayed; }

// A replay writes no file, and the explorer's processes come and go.
bool has_files_from_start() { return !options().recording.is_replayed && !options().may_be_forked(); }

// There is no clock among them, so jstat shows a dash where it would otherwise compute a time of 0.
void add_vm_counters(CounterMemory& counters) {
  constexpr size_t capability_count = 64;
  counters.add_text("sun.rt.jvmCapabilities", (can_be_attached() ? "1" : "0") + std::string(capability_count - 1, '0'));
  counters.add_text("sun.rt.javaCommand", given_property("sun.java.command"));
  counters.add_text("java.rt.vmArgs", vm_arguments_text());
  counters.add_text("java.rt.vmFlags", "");
  counters.add_text("java.property.java.home", options().java_home());
  counters.add_text("java.property.java.class.path", given_property("java.class.path"));
  counters.add_text("java.property.java.vm.specification.version", std::to_string(options().release));
  if (options().schedule.time_follows_ticks) return;
  const int64_t start = ClassLibrary::get().launch.start_time.milliseconds_of_epoch;
  counters.add({"sun.rt.createVmBeginTime", Counter::Units::none, std::bit_cast<std::array<uint8_t, 8>>(start)});
}

}  // namespace

Attaching::Attaching(VmEvents& events) {
  events.run_ends.listen([this] { remove_files(); });
  events.process_is_left.listen([this](int /*status*/) { remove_files(); });
  events.crashed.listen([this] {
    counters_.remove_file();
    listener_.remove_socket();
  });
  // Native code may call exit(). A child that it has forked owns no file, and may find a lock taken.
  std::atexit([] {
    if (!exists()) return;
    instance().counters_.remove_file();
    instance().listener_.remove_socket();
  });
  if (!options().deterministic || !can_be_attached()) return;
  events.native_bound.listen([](const Method& method, NativeInvoker& invoker) {
    if (method.name() == "sendQuitTo" && method.holder()->name() == "sun/tools/attach/VirtualMachineImpl") {
      invoker = send_quit_signal;
    }
  });
}

// A program that attaches to itself polls for the socket. In a run that repeats, the first look must find it.
Slot Attaching::send_quit_signal(Slot* arguments, Method* method) {
  if (from_slot<int32_t>(arguments[0]) == getpid()) {
    instance().listener_.open();
    instance().expects_own_signal_ = true;
  }
  return invoke_jni(arguments, method);
}

void Attaching::start() {
  if (!has_files_from_start()) return;
  // A tool would take one that an earlier process with this id has left for ours.
  remove_stale_socket(attach_socket_path(getpid()));
  counters();
  // Under -Xrs, a tool's SIGQUIT would end the process.
  const bool listens_at_once = options().service.starts_attach_listener || options().reduces_signal_usage;
  if (listens_at_once && can_be_attached()) listener_.open();
}

CounterMemory& Attaching::counters() {
  std::call_once(has_counters_, [this] {
    add_vm_counters(counters_);
    if (options().service.shares_counters && has_files_from_start()) counters_.share(tools_folder);
  });
  return counters_;
}

void Attaching::remove_files() {
  counters_.remove_file();
  listener_.close();
}

bool Attaching::takes_quit_signal() {
  if (expects_own_signal_.exchange(false)) return true;
  if (!can_be_attached() || !has_attach_trigger()) return false;
  listener_.open();
  return true;
}

std::vector<const CommandDescription*> Attaching::bean_commands() const {
  std::vector<const CommandDescription*> descriptions;
  for (const DiagnosticCommand* command : commands_for(Requester::bean)) descriptions.push_back(&command->about);
  return descriptions;
}

std::string Attaching::run_bean_command(std::string_view line) {
  try {
    return run_diagnostic_command(line, Requester::bean);
  } catch (const CommandError& error) {
    throw_new(known::IllegalArgumentException, error.what());
  }
}

std::string Attaching::dump_heap_to(const std::string& path, bool only_live) {
  try {
    dump_heap({.path = path, .live_only = only_live});
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

std::span<uint8_t> Attaching::publish_constant(const Counter& counter) { return counters().add(counter); }

std::span<uint8_t> Attaching::map_counters(int32_t process) {
  if (process == 0 || process == getpid()) return counters().bytes();
  const std::span<uint8_t> memory = map_counter_file(tools_folder, process);
  const std::lock_guard lock(mappings_mutex_);
  if (!memory.empty()) mappings_[memory.data()] = memory.size();
  return memory;
}

void Attaching::unmap_counters(const void* start) {
  const std::lock_guard lock(mappings_mutex_);
  if (const auto mapping = mappings_.extract(start)) munmap(const_cast<void*>(start), mapping.mapped());
}

}  // namespace vm
