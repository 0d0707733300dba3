#include "launch/recording_setup.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <stdexcept>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "launch/jdks/installed_jdks.hpp"
#include "launch/jdks/jdk_release.hpp"
#include "launch/options/option_parser.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

replay::JdkBuild build_of(const Jdk& jdk) {
  std::string version = release_file_fact(jdk.home, "JAVA_RUNTIME_VERSION");
  if (version.empty()) version = release_file_fact(jdk.home, "JAVA_VERSION");
  utsname system{};
  uname(&system);
  return {jdk.home, version.empty() ? std::to_string(jdk.release) : version, release_file_fact(jdk.home, "IMPLEMENTOR"),
          static_cast<const char*>(system.machine), replay::JdkBuild::fingerprint_of(jdk.home)};
}

// Never the folder that the recording names, unless the user has it installed: the VM loads that JDK's libraries.
Jdk jdk_for_replay(const Options& chosen, const replay::JdkBuild& needed, const std::string& file) {
  const Jdk usual{chosen.jdk, chosen.release};
  const auto fits = [&](const Jdk& jdk) {
    const replay::JdkBuild build = build_of(jdk);
    return build.fingerprint == needed.fingerprint && build.version == needed.version;
  };
  if (fits(usual)) return usual;
  const std::vector<Jdk> others = chosen.is_jdk_named ? std::vector<Jdk>() : installed_jdks();
  if (const auto found = std::ranges::find_if(others, fits); found != others.end()) return *found;
  throw std::runtime_error(
      format("{} needs {},\n    but {} is {}{}.\n    Pass --jdk with the home of that build. The run had it at {}.",
             printable(file), needed.name(), printable(usual.home), build_of(usual).name(),
             chosen.is_jdk_named ? "" : ", and no other JDK that is installed fits", printable(needed.home)));
}

}  // namespace

replay::RunHeader describe_run(const Options& chosen, size_t max_heap) {
  std::error_code error;
  replay::RunHeader header{.vm_version = vm_version,
                           .jdk = build_of({chosen.jdk, chosen.release}),
                           .start_time = static_cast<uint64_t>(std::time(nullptr)),
                           .process = static_cast<uint64_t>(getpid()),
                           .folder = std::filesystem::current_path(error),
                           .command = {},
                           .options = chosen};
  for (const auto& [name, value] : chosen.properties) {
    if (name == "sun.java.command") header.command = value;
  }
  header.options.max_heap = max_heap;
  return header;
}

// Memory runs out only where the recording says so. The room to spare is for a release with a wider layout.
void prepare_replay(Options& chosen, const replay::RunHeader& run, const std::string& file) {
  constexpr size_t largest_heap = 30 * gigabyte;
  constexpr size_t largest_stack = gigabyte;
  const Jdk jdk = jdk_for_replay(chosen, run.jdk, file);
  chosen.jdk = chosen.shown_jdk = jdk.home;  // The program gets java.home from the recording.
  chosen.release = jdk.release;
  run.apply_to(chosen);
  chosen.recording = {.file = file, .is_replayed = true};
  if (chosen.max_heap == 0) chosen.max_heap = std::min(run.options.max_heap / 2, largest_heap / 3) * 3 + 64 * megabyte;
  if (std::ranges::count(chosen.flags, "ThreadStackSize", &GivenFlag::name) == 0) {
    chosen.stack_size = Thread::roomy_stack_size(std::min(run.options.stack_size, largest_stack));
  }
}

Options options_for_follower(const Options& leader, const replay::RunHeader& run) {
  Options chosen = parse_replay_options({});
  chosen.jdk = leader.jdk;
  chosen.release = leader.release;
  chosen.compiler.is_enabled = leader.compiler.is_enabled;
  chosen.trace.is_on = true;
  chosen.trace.stop_at = leader.trace.stop_at;
  chosen.trace.scope = leader.trace.scope;
  chosen.trace.within = leader.trace.within;
  chosen.trace.measures_costs = leader.trace.measures_costs;
  prepare_replay(chosen, run, leader.recording.file.empty() ? "the recording" : leader.recording.file);
  if (leader.recording.is_replayed) {
    chosen.max_heap = leader.max_heap;
    chosen.stack_size = leader.stack_size;
  }
  chosen.recording.follows = true;
  return chosen;
}

}  // namespace vm
