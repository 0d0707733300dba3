// Recordings that are cut, damaged, or not of this run.
#include <algorithm>
#include <random>

#include "replay/recorded_run.hpp"
#include "replay/rewriting.hpp"

namespace vm::test {
namespace {

using replay::Ending;
using replay::Event;
using replay::EventKind;

constexpr int stopped_status = 122;

bool is_same_event(const Event& left, const Event& right) {
  return left.kind == right.kind && left.ticks == right.ticks && left.payload == right.payload;
}

WholeRecording random_recording(std::mt19937_64& random) {
  WholeRecording whole;
  whole.header.command = "Main " + std::to_string(random());
  whole.header.options.assertions = {{"a.b", true, random() % 2 == 0}};
  for (uint64_t left = random() % 200; left != 0; left--) {
    std::string payload(random() % 50 == 0 ? random() % 600'000 : random() % 20, '\0');
    const uint64_t mask = random();
    std::ranges::generate(payload, [&] { return static_cast<char>(random() & mask); });
    whole.events.push_back(
        {random() % 2 == 0 ? EventKind::text : EventKind::memory, random() >> random() % 64, payload});
  }
  whole.events.push_back({EventKind::end, random(), std::string(Ending{Ending::Cause::exit, -7}.encoded().bytes())});
  return whole;
}

// What is read must be a part of what was written, and say that it is not all.
Ending::Cause check_prefix(const std::string& path, const WholeRecording& written) {
  try {
    const std::vector<Event> events = WholeRecording::read(path).events;
    REQUIRE(events.size() <= written.events.size());
    CHECK(std::equal(events.begin(), events.end() - 1, written.events.begin(), is_same_event));
    return Ending::of(events.back()).cause;
  } catch (const replay::BadRecording&) {
    return Ending::Cause::refusal;
  }
}

TEST_CASE("random events are read as written, and no cut or changed byte goes unnoticed") {
  const uint64_t seed = GENERATE(range(0, 25));
  CAPTURE(seed);
  std::mt19937_64 random(seed);
  const Scratch scratch;
  const WholeRecording written = random_recording(random);
  written.write(scratch / "whole", 1 + random() % 30);
  const WholeRecording read = WholeRecording::read(scratch / "whole");
  CHECK(read.header.encoded().bytes() == written.header.encoded().bytes());
  CHECK(std::ranges::equal(read.events, written.events, is_same_event));

  const std::string bytes = read_file(scratch / "whole");
  for (int i = 0; i < 6; i++) {
    const size_t at = random() % (i % 2 == 0 ? bytes.size() : std::min<size_t>(bytes.size(), 400));
    CAPTURE(at);
    const Ending::Cause of_cut = check_prefix(scratch.write("cut", bytes.substr(0, at)), written);
    CHECK((of_cut == Ending::Cause::cut || of_cut == Ending::Cause::refusal));
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ (1 + random() % 255));
    const Ending::Cause of_changed = check_prefix(scratch.write("changed", changed), written);
    CHECK((of_changed == Ending::Cause::damage || of_changed == Ending::Cause::refusal));
  }
}

TEST_CASE("a file that is cut or damaged replays as far as it can, and says why no further") {
  const RecordedRun recorded(test_program({"Ends", "noise"}));
  std::string bytes = read_file(recorded.file);
  const auto check_stops = [&](const std::string& changed, int status, const char* message) {
    recorded.scratch.write("run.rec", changed);
    const Outcome replayed = recorded.replay();
    CHECK(replayed.status == status);
    CHECK_THAT(replayed.errors, Contains(message));
    CHECK_THAT(recorded.outcome.output, StartsWith(replayed.output));
    return replayed.output;
  };
  CHECK(check_stops(bytes.substr(0, bytes.size() / 2), stopped_status, "is cut short") != "");
  check_stops(bytes.substr(0, 30), 1, "cut short before the run begins");
  check_stops("", 1, "it is empty");
  check_stops("codelet-recording 2\n", 1, "needs a later release");
  bytes[bytes.size() / 2] ^= 1;
  CHECK(check_stops(bytes, stopped_status, "it is damaged") != "");
}

TEST_CASE("a replay of a file that is cut at any event stops cleanly") {
  const RecordedRun recorded(test_program({"Ends", "throw"}));
  WholeRecording whole = WholeRecording::read(recorded.file);
  std::mt19937_64 random(1);
  for (whole.events.pop_back(); !whole.events.empty();
       whole.events.resize(whole.events.size() * (50 + random() % 45) / 100)) {
    CAPTURE(whole.events.size());
    whole.write(recorded.file);
    const Outcome replayed = recorded.replay();
    CHECK_THAT(replayed.errors, Contains("is cut short"));
    CHECK(replayed.status == stopped_status);
  }
}

TEST_CASE("a replay that diverges stops with the step and the cause") {
  const RecordedRun recorded(test_program({"Ends", "throw"}));
  WholeRecording whole = WholeRecording::read(recorded.file);
  const auto last_of = [&](EventKind kind) {
    return std::ranges::find(whole.events.rbegin(), whole.events.rend(), kind, &Event::kind);
  };
  std::string cause;
  SECTION("in a value") {
    last_of(EventKind::number)->payload[0] ^= 2;
    cause = "printed something else";
  }
  SECTION("in a step") {
    last_of(EventKind::number)->ticks += 3;
    cause = "the recording has a number from the VM";
  }
  SECTION("in a missed event") {
    last_of(EventKind::number)->ticks -= 3;
    cause = "the recording has a number from the VM";
  }
  whole.write(recorded.file);
  const Outcome replayed = recorded.replay();
  CHECK(replayed.status == stopped_status);
  CHECK_THAT(replayed.errors,
             Contains("the replay stops at step ") && Contains("of thread \"main\"") && Contains(cause));
  CHECK_THAT(replayed.errors, !Contains("IllegalStateException"));
}

TEST_CASE("another build of the JDK is refused by name, and the folder that a recording names is never used") {
  const RecordedRun recorded({in_build("classfiles/Hello.class")});
  WholeRecording whole = WholeRecording::read(recorded.file);
  whole.header.jdk.home = "/no/such/jdk";
  whole.write(recorded.file);
  recorded.check_replay();

  SECTION("another version") { whole.header.jdk.version = "17.0.99+1"; }
  SECTION("another image") { whole.header.jdk.fingerprint++; }
  whole.write(recorded.file);
  const Outcome refused = recorded.replay();
  CHECK(refused.status == 1);
  CHECK_THAT(refused.errors, Contains("needs JDK " + whole.header.jdk.version) && Contains("--jdk"));
}

}  // namespace
}  // namespace vm::test
