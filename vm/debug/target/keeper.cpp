#include "debug/target/keeper.hpp"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/os/frozen_process.hpp"
#include "base/os/native_thread.hpp"
#include "codegen/code_cache.hpp"
#include "debug/bad_command.hpp"
#include "debug/protocol/orders_json.hpp"
#include "debug/target/leads.hpp"
#include "debug/target/provenance.hpp"
#include "debug/values/inspector.hpp"
#include "heap/heap.hpp"
#include "jdk/entry.hpp"
#include "replay/play/replayer.hpp"
#include "replay/record/recorder.hpp"
#include "runtime/runtime.hpp"
#include "trace/tracing.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

void flush_recording() {
  if (options().recording.records()) replay::Recorder::get().flush();
}

Json answer_engine(const StoppedRun& run, const Sight* sight, const Message& question) {
  if (std::optional<Json> answer = answer_question(run, question)) return *std::move(answer);
  if (question.is<AskLead>()) return lead_of(run, question.as<AskLead>());
  if (sight == nullptr) throw BadCommand(run_has_ended);
  if (question.is<AskStop>()) {
    return StopView{whereabouts_of(sight->actor(), sight->method(), sight->bci, sight->position), sight->address(),
                    sight->is_throw() ? exception_text(run.exception) : ""};
  }
  if (question.is<AskText>()) return text_of_portable(question.as<AskText>().value);
  if (question.is<AskFault>()) return fault_at(*sight);
  if (question.is<AskCulprit>()) return culprit_at(*sight, question.as<AskCulprit>().exception);
  return source_at(*sight, question.as<AskSource>());
}

}  // namespace

Keeper::Keeper(Channel channel, const RunClock& clock, std::function<StoppedRun()> view_run)
    : channel_(std::move(channel)), clock_(clock), view_run_(std::move(view_run)) {
  if (options().recording.follows) return;
  const OpenFile& recording =
      options().recording.records() ? replay::Recorder::get().file() : replay::Replayer::get().file();
  send(Message::of(Hello()), recording.descriptor());
}

void Keeper::start() {
  constexpr size_t stack_size = 4 * megabyte;
  const auto body = [](void* self) -> void* { static_cast<Keeper*>(self)->listen(); };
  if (const int error = start_native_thread(stack_size, body, this))
    throw std::runtime_error(format("the debugger cannot start a thread: {}.", std::strerror(error)));
  Runtime::get().threads.helpers++;
}

void Keeper::send(const Message& message, int file) {
  const std::lock_guard lock(mutex_);
  channel_.send(message, file);
}

void Keeper::tell_progress(Progress progress) {
  flush_recording();
  send(Message::of(progress));
  const SafeRegion safe;
  std::unique_lock lock(mutex_);
  has_order_.wait_for(lock, std::exchange(pause_, {}), [&] { return is_interrupted(); });
}

void Keeper::announce(const Arrival& arrival, State state) {
  state_ = state;
  channel_.send(Message::of(arrival));
}

Quest Keeper::wait_for_quest(const Arrival& arrival, const Sight& sight) {
  flush_recording();
  std::optional<Quest> quest;
  {
    const SafeRegion safe;
    std::unique_lock lock(mutex_);
    sight_ = &sight;
    if (state_ != State::quitting) announce(arrival, State::stopped);
    has_order_.wait(lock, [&] { return next_quest_ || (quit_status_ && state_ == State::stopped); });
    sight_ = nullptr;
    quest = std::exchange(next_quest_, {});
    if (!quest) state_ = State::quitting;
  }
  if (!quest) Tracing::get().quit(quit_status_.value_or(0));
  return *std::move(quest);
}

void Keeper::wait_for_quit(const Arrival& arrival) {
  flush_recording();
  std::optional<SafeRegion> safe;
  if (const Thread* thread = Thread::current_or_null(); thread != nullptr && thread->is_running()) safe.emplace();
  std::unique_lock lock(mutex_);
  if (state_ == State::quitting) return;
  announce(arrival, State::ended);
  has_order_.wait(lock, [&] { return quit_status_.has_value(); });
  if (const int status = quit_status_.value_or(0); status != arrival.end.status) {
    vm_events().process_is_left.post(arrival.end.status);
    leave_process(status);
  }
}

void Keeper::listen() {
  pthread_setname_np(pthread_self(), "debugger");
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  Thread::create_for_vm()->attach();
  Thread::current().become_safe();
  std::optional<int> status;
  while (const std::optional<Message> message = await_order()) {
    // The engine's process ends next, and this one is to outlast it.
    if (message->is<Quit>()) {
      status = message->as<Quit>().status;
    } else {
      obey(*message);
    }
  }
  if (options().recording.follows) _exit(0);
  // Without a word, it was killed: by a second Ctrl-C, if the first is still unanswered.
  quit(status.value_or(is_interrupted_ ? 128 + SIGINT : 1));
  for (;;) pause();
}

// The run counts the ticks to its next look. Those may take long, if it turns to switching threads or to huge arrays.
std::optional<Message> Keeper::await_order() {
  constexpr int longest_round = 50;  // Milliseconds.
  const auto is_running = [&] {
    const std::lock_guard lock(mutex_);
    return state_ == State::running;
  };
  for (pollfd order{channel_.descriptor(), POLLIN, 0}; is_running() && poll(&order, 1, longest_round) == 0;) {
    if (nudge_ == Nudge::given || nudge_.exchange(Nudge::next) == Nudge::needless) continue;
    const RunningScope running;
    stop_the_world([&] {
      nudge_ = Nudge::given;
      if (is_running() && clock_.holder() != nullptr) clock_.holder()->clock.look_after(0);
    });
  }
  return channel_.receive();
}

void Keeper::obey(const Message& message) {
  if (message.is<Quest>()) {
    const std::lock_guard lock(mutex_);
    is_interrupted_ = false;
    pause_ = {};
    state_ = State::running;
    next_quest_ = message.as<Quest>();
    has_order_.notify_all();
  } else if (message.is<Interrupt>()) {
    const std::lock_guard lock(mutex_);
    is_interrupted_ = true;
    has_order_.notify_all();
  } else if (message.is<Pause>()) {
    const std::lock_guard lock(mutex_);
    pause_ = std::chrono::milliseconds(message.as<Pause>().milliseconds);
  } else if (message.is<AskProgress>()) {
    answer_progress();
  } else if (message.is<Freeze>()) {
    freeze();
  } else {
    answer(message);
  }
}

void Keeper::answer(const Message& question) {
  Message reply{question.kind, {}};
  try {
    const RunningScope running;
    const HandleScope scope;
    reply.body = answer_engine(view_run_(), sight_, question);
  } catch (const BadCommand& error) {
    reply = Message::of(Refusal{error.what()});
  } catch (const std::bad_alloc&) {
    reply = Message::of(Refusal{"there is not enough memory to answer that."});
  }
  send(reply);
}

// The run takes no steps, so it cannot say itself how far it has come.
void Keeper::answer_progress() {
  const RunningScope running;
  stop_the_world([&] {
    const std::lock_guard lock(mutex_);
    if (state_ != State::running) return;
    flush_recording();
    channel_.send(Message::of(Progress{clock_.ticks(), true}));
    if (clock_.holder() != nullptr) clock_.holder()->clock.look_after(0);
  });
}

// A stopped thread does it, so that the recording ends with its ticks.
void Keeper::quit(int status) {
  {
    const std::lock_guard lock(mutex_);
    quit_status_ = status;
    has_order_.notify_all();
    if (state_ != State::running) return;
    state_ = State::quitting;
  }
  Tracing::get().quit(status);
}

// Only a copy returns, with a channel of its own.
void Keeper::freeze() {
  std::optional<FrozenProcess> frozen;
  try {
    {
      const RunningScope running;
      shed_young_space();
    }
    wait_until_other_threads_sleep();
    frozen.emplace();
  } catch (const std::runtime_error& error) {
    return send(Message::of(Refusal{error.what()}));
  }
  std::signal(SIGCHLD, SIG_IGN);
  channel_.send({typeid(Freeze).name(), getpid()});
  for (OpenFile socket; channel_.receive(&socket); socket = OpenFile()) {
    if (frozen->copy() != 0) continue;
    channel_ = Channel(std::move(socket));
    if (!CodeCache::get().heap().unshare()) fatal("the memory for a checkpoint's code cannot be mapped again");
    try {
      frozen->thaw();
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "vm: %s\n", error.what());
      _exit(1);
    }
    return channel_.send(Message::of(Arrival{.position = sight_->position}));
  }
  _exit(0);
}

}  // namespace vm::debugger
