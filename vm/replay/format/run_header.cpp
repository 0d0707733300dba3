#include "replay/format/run_header.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <concepts>
#include <type_traits>
#include <vector>

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/os/open_file.hpp"
#include "base/text/printable.hpp"

namespace vm::replay {
namespace {

// The one list of the options that a replay takes over. `visit` gets a name, and that member of each of the sets.
void for_each_kept_option(const auto& visit, auto&... sets) {
  visit("assertions", sets.assertions...);
  visit("boot-class-path", sets.boot_class_path...);
  visit("exits-on-out-of-memory", sets.on_out_of_memory.exits...);
  visit("explains-null-pointers", sets.explains_null_pointers...);
  visit("has-agents", sets.service.has_agents...);
  visit("has-continuations", sets.has_continuations...);
  visit("explicit-gc", sets.explicit_gc...);
  visit("finalization", sets.finalization...);
  visit("preview", sets.enable_preview...);
  visit("properties", sets.properties...);
  visit("records-stack-traces", sets.records_stack_traces...);
  visit("shows-hidden-frames", sets.shows_hidden_frames...);
  visit("stack-maps", sets.use_stack_maps...);
  visit("stack-trace-depth", sets.stack_trace_depth...);
  visit("system-assertions", sets.system_assertions...);
}

void for_each_header_field(const auto& visit, auto& header) {
  visit("vm", header.vm_version);
  visit("jdk-home", header.jdk.home);
  visit("jdk-version", header.jdk.version);
  visit("jdk-vendor", header.jdk.vendor);
  visit("jdk-machine", header.jdk.machine);
  visit("jdk-fingerprint", header.jdk.fingerprint);
  visit("start-time", header.start_time);
  visit("process", header.process);
  visit("folder", header.folder);
  visit("command", header.command);
  visit("arguments", header.options.arguments);
  visit("seed", header.options.schedule.seed);
  visit("heap", header.options.max_heap);
  visit("stack", header.options.stack_size);
  for_each_kept_option(visit, header.options);
}

void put_field(Encoder& to, std::integral auto value) { to.number(value); }
void put_field(Encoder& to, const std::string& value) { to.text(value); }
void put_field(Encoder& to, const std::pair<std::string, std::string>& value) {
  to.text(value.first).text(value.second);
}
void put_field(Encoder& to, const AssertionRule& rule) {
  to.text(rule.name).number(rule.is_package).number(rule.enabled);
}
template <typename T>
void put_field(Encoder& to, const std::vector<T>& values) {
  for (const T& value : values) put_field(to, value);
}

template <std::integral T>
void get_field(Decoder& from, T& value) {
  value = static_cast<T>(from.number());
}
void get_field(Decoder& from, std::string& value) { value = from.text(); }
void get_field(Decoder& from, std::pair<std::string, std::string>& value) {
  value.first = from.text();
  value.second = from.text();
}
void get_field(Decoder& from, AssertionRule& rule) {
  rule = {std::string(from.text()), from.number() != 0, from.number() != 0};
}
template <typename T>
void get_field(Decoder& from, std::vector<T>& values) {
  while (!from.is_done()) get_field(from, values.emplace_back());
}

}  // namespace

// The image begins with an index that gives the place and size of every class.
uint64_t JdkBuild::fingerprint_of(const std::string& home) {
  const OpenFile image(open((home + "/lib/modules").c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (fstat(image.descriptor(), &status) != 0) return 0;
  std::vector<uint8_t> piece(64 * kilobyte);
  auto fingerprint = static_cast<uint64_t>(status.st_size);
  for (size_t at = 0; at < 2 * megabyte && image.read_at(at, piece); at += piece.size()) {
    fingerprint = fingerprint * 31 + checksum_of(piece);
  }
  return fingerprint;
}

std::string JdkBuild::name() const {
  return printable(
      format("JDK {}{}{} for {} (image {:016x})", version, vendor.empty() ? "" : " of ", vendor, machine, fingerprint));
}

// A later release may add fields, which this one passes over.
RunHeader RunHeader::of(Decoder fields) {
  RunHeader header;
  while (!fields.is_done()) {
    const std::string_view name = fields.text();
    Decoder value(fields.text());
    for_each_header_field(
        [&](std::string_view each, auto& member) {
          if (each == name) get_field(value, member);
        },
        header);
  }
  return header;
}

Encoder RunHeader::encoded() const {
  Encoder fields;
  for_each_header_field(
      [&](std::string_view name, const auto& member) {
        Encoder value;
        put_field(value, member);
        fields.text(name).text(value.bytes());
      },
      *this);
  return fields;
}

void RunHeader::apply_to(Options& replay) const {
  for_each_kept_option([](std::string_view /*name*/, const auto& from, auto& to) { to = from; }, options, replay);
  replay.stack_trace_depth = std::max(replay.stack_trace_depth, 0);
}

}  // namespace vm::replay
