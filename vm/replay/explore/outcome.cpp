#include "replay/explore/outcome.hpp"

#include <span>

#include "base/cache/record_coding.hpp"
#include "base/format.hpp"
#include "base/os/open_descriptors.hpp"

namespace vm::explore {
namespace {

template <typename T>
void read_list(RecordReader& in, std::vector<T>& values) {
  const std::span<const T> stored = in.list<T>();
  values.assign(stored.begin(), stored.end());
}

}  // namespace

std::string exit_summary(int status) { return format("the program exits with status {}", status); }

// The size comes first, and is written last.
bool Outcome::write_to(const OpenFile& file) const {
  RecordWriter out;
  out.word(static_cast<uint32_t>(ending));
  out.word(status);
  out.text(exception);
  out.text(summary);
  out.text(work);
  for (const uint64_t number : {ticks, length, switch_points, hurried_timers, longest_busy_timer}) {
    out.word(number >> 32);
    out.word(number);
  }
  out.list<Stint>(schedule);
  out.list<SiteVisit>(races);
  out.list<PlaceVisit>(places);
  out.list<PlaceVisit>(contested_places);
  out.word(switches.size());
  for (const std::string& text : switches) out.text(text);
  const std::vector<uint8_t> bytes = out.finish();
  const uint64_t size = bytes.size();
  return file.write_at(sizeof size, bytes) && file.write_at(0, bytes_of(std::span(&size, 1)));
}

std::optional<Outcome> Outcome::read_from(const OpenFile& file) {
  uint64_t size = 0;
  if (!file.read_at(0, {reinterpret_cast<uint8_t*>(&size), sizeof size})) return std::nullopt;
  if (size == 0 || size + sizeof size != static_cast<uint64_t>(size_of(file))) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  if (!file.read_at(sizeof size, bytes)) return std::nullopt;

  RecordReader in(bytes);
  Outcome outcome;
  outcome.ending = static_cast<Ending>(in.word());
  outcome.status = static_cast<int>(in.word());
  outcome.exception = in.text();
  outcome.summary = in.text();
  outcome.work = in.text();
  for (uint64_t* number : {&outcome.ticks, &outcome.length, &outcome.switch_points, &outcome.hurried_timers,
                           &outcome.longest_busy_timer}) {
    *number = uint64_t{in.word()} << 32;
    *number |= in.word();
  }
  read_list(in, outcome.schedule);
  read_list(in, outcome.races);
  read_list(in, outcome.places);
  read_list(in, outcome.contested_places);
  outcome.switches.resize(in.word());
  for (std::string& text : outcome.switches) text = in.text();
  return outcome;
}

}  // namespace vm::explore
