#include "replay/explore/report.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string_view>

#include "base/format.hpp"
#include "base/memory/memory.hpp"
#include "base/os/open_descriptors.hpp"
#include "base/settings/options.hpp"
#include "base/text/printable.hpp"
#include "replay/record/recording_file.hpp"

namespace vm::explore {
namespace {

constexpr off_t longest_output = 64 * kilobyte;
constexpr size_t last_switches = 12;
constexpr size_t most_earlier_preemptions = 8;

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
  return format("{} {}", count, count == 1 ? one : many);
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  for (size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos; text.remove_prefix(end + 1)) {
    shown += printable(text.substr(0, end)) + text[end];
  }
  return shown + printable(text);
}

void show_output(int descriptor, const OpenFile* earlier, const OpenFile& own) {
  const auto tail_of = [](const OpenFile& file) {
    return contents_of(file, std::max<off_t>(size_of(file) - longest_output, 0));
  };
  std::string text = (earlier != nullptr ? tail_of(*earlier) : "") + tail_of(own);
  const off_t size = (earlier != nullptr ? size_of(*earlier) : 0) + size_of(own);
  if (size > longest_output) {
    text.erase(0, text.size() - std::min<size_t>(text.size(), longest_output));
    if (const size_t end = text.find('\n'); end + 1 < text.size()) text.erase(0, end + 1);
    text = format("[{} bytes are left out here. `vm replay` prints them.]\n{}", size - text.size(), text);
  }
  if (!text.empty() && text.back() != '\n') text += '\n';
  write_fully(descriptor, isatty(descriptor) != 0 ? printable_lines(text) : text);
}

void show_outputs(const TrialFiles& own, const TrialFiles* earlier) {
  show_output(STDOUT_FILENO, earlier != nullptr ? &earlier->output : nullptr, own.output);
  show_output(STDERR_FILENO, earlier != nullptr ? &earlier->errors : nullptr, own.errors);
}

std::string switch_lines(size_t index, std::string_view text) {
  std::string lines = format("{:>4}. ", index + 1);
  const std::string indent(lines.size() + 4, ' ');
  for (const char letter : text) lines += letter == '\n' ? '\n' + indent : std::string(1, letter);
  return lines + '\n';
}

// The last ones, and the preemptions before those, since they are what the failure needs.
std::string switches_text(const Outcome& outcome, size_t found_switches) {
  const size_t count = outcome.switches.size();
  if (count == 0) return "It needs no thread switch.\n";
  const size_t preemptions = preemptions_in(outcome.schedule);
  std::string text = format("It has {}{}, {} by preemption:\n", counted(count, "thread switch", "thread switches"),
                            found_switches > count ? format(" (reduced from {})", found_switches) : "",
                            preemptions == 0 ? "none" : std::to_string(preemptions));
  std::vector<size_t> shown;
  for (size_t i = count; i-- != 0 && shown.size() < last_switches + most_earlier_preemptions;) {
    if (shown.size() < last_switches || outcome.schedule[i].end == Stint::End::is_preempted) shown.push_back(i);
  }
  std::ranges::reverse(shown);
  size_t expected = 0;
  for (const size_t index : shown) {
    text += (index != expected ? "      ...\n" : "") + switch_lines(index, outcome.switches[index]);
    expected = index + 1;
  }
  return text;
}

// Returns what to tell the user.
std::string save_recording(const OpenFile& recording) {
  const std::string& path = options().recording.file;
  try {
    replay::RecordingFile name(path);
    if (write_fully(name.create().descriptor(), contents_of(recording))) {
      name.keep();
      const std::string jdk = options().is_jdk_named ? format("--jdk={} ", printable(options().jdk)) : "";
      return format("The recording is saved. To see the failure again: vm replay {}{}\n", jdk, printable(path));
    }
    const int error = errno;
    name.discard();
    return format("The recording cannot be saved as {}: {}.\n    Give --record another file, and the same --seed.\n",
                  printable(path), std::strerror(error));
  } catch (const std::runtime_error& refusal) {
    return format("The recording is not saved: {}\n", refusal.what());
  }
}

std::string notes_text(const Tally& tally) {
  std::string text;
  for (const std::string& note : tally.notes) text += format("Note: {}\n", note);
  return text;
}

}  // namespace

int report_failure(const Result& trial, const TrialFiles* earlier, size_t found_switches, const Tally& tally) {
  // First, since a reader of the output may leave early.
  const std::string saving = save_recording(trial.files.recording);
  show_outputs(trial.files, earlier);
  const Outcome& outcome = trial.outcome;
  write_fully(
      STDOUT_FILENO,
      format("\nSchedule {} of --seed={} fails: {}\n{}{}{}", tally.schedules, options().schedule.seed, outcome.summary,
             outcome.schedule.empty() ? "" : switches_text(outcome, found_switches), notes_text(tally), saving));
  return 1;
}

int report_success(const Tally& tally) {
  const double seconds = tally.seconds();
  write_fully(STDOUT_FILENO,
              format("No failure in {} of --seed={}, in {:.1f} s ({:.0f} a second).\n"
                     "They passed {}, and threads met at {} in the code.\n{}"
                     "Only sequentially consistent runs were tried, so a missing `volatile` may go unseen.\n",
                     counted(tally.schedules, "schedule", "schedules"), options().schedule.seed, seconds,
                     static_cast<double>(tally.schedules) / seconds,
                     counted(tally.switch_points, "switch point", "switch points"),
                     counted(tally.race_sites, "place", "places"), notes_text(tally)));
  return 0;
}

int report_single_thread() {
  write_fully(STDOUT_FILENO, "No failure in 1 schedule. The program starts no thread, so it has no other.\n");
  return 0;
}

int report_failed_start(const Result& trial) {
  show_outputs(trial.files, nullptr);
  return trial.outcome.status;
}

int report_breakdown(const std::string& cause) {
  write_fully(
      STDERR_FILENO,
      format("vm: the program cannot be explored: {}.\n    If the system is short of something, lower --jobs or "
             "raise the limits of `ulimit`.\n    `vm run --seed=N` tries one schedule without copying the process.\n",
             cause));
  return 1;
}

}  // namespace vm::explore
