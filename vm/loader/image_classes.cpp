#include "loader/image_classes.hpp"

#include <algorithm>
#include <chrono>

#include "base/cache/startup_cache.hpp"
#include "base/os/native_thread.hpp"
#include "base/os/process_limits.hpp"
#include "base/settings/releases.hpp"
#include "base/settings/settings.hpp"

namespace vm {
namespace {

// An embedder may hold the dynamic linker's lock, which the thread needs. And a thread takes much address space.
bool can_spare_a_thread() {
  return is_under_launcher() && std::min(address_space_limit(), data_limit()) == unlimited &&
         Settings::get().machine.processors() > 1;
}

}  // namespace

std::unique_ptr<ClassFile> ImageClasses::Expected::take() {
  return state.exchange(State::unwanted) == State::parsed ? std::move(file) : nullptr;
}

ImageClasses::ImageClasses() {
  const bool wants_thread = can_spare_a_thread();
  is_listing_ = wants_thread && StartupCache::is_on();
  if (is_listing_) {
    expected_.reserve(lists_.emplace().expected().size());
    for (const std::string_view name : lists_->expected()) expected_[name];
  }
  const auto body = [](void* self) -> void* {
    static_cast<ImageClasses*>(self)->work_ahead();
    return nullptr;
  };
  if (pthread_t thread{}; wants_thread && start_native_thread(megabyte, body, this, &thread) == 0) {
    thread_ = thread;
  } else {
    open_image();
  }
}

ImageClasses::~ImageClasses() { end_thread(); }

void ImageClasses::open_image() {
  try {
    opened_.set_value(std::make_unique<RuntimeImage>(options().jdk, options().java_home()));
  } catch (const std::exception&) {
    opened_.set_exception(std::current_exception());
  }
}

void ImageClasses::work_ahead() {
  open_image();
  if (expected_.empty()) return;
  try {
    parse_expected();
  } catch (const std::exception&) {
    // The thread that needs the class meets the same error, and reports it.
  }
  // A run that has not asked for a class by then is past its start, and should not carry it.
  constexpr std::chrono::seconds patience{1};
  if (has_ended_.wait_for(patience) == std::future_status::ready) return;
  for (auto& [name, expected] : expected_) expected.take();
}

void ImageClasses::parse_expected() {
  prepare_allocator();
  for (const std::string_view name : lists_->expected()) {
    if (has_ended_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return;
    parse(name, expected_.at(name));
  }
}

void ImageClasses::parse(std::string_view name, Expected& expected) const {
  const ParseOptions as_from_image{.newest_version = static_cast<uint16_t>(class_version_of(options().release)),
                                   .trusted = true,
                                   .has_lasting_names = true};
  auto waiting = Expected::State::waiting;
  std::optional<std::vector<uint8_t>> bytes;
  if (expected.state == waiting) bytes = image().read_class("java.base", name);
  if (!bytes) return;
  expected.file = parse_class_file(std::move(*bytes), as_from_image);
  if (!expected.state.compare_exchange_strong(waiting, Expected::State::parsed)) expected.file.reset();
}

void ImageClasses::parse_ahead(Symbol name) {
  Expected& expected = expected_[name.view()];
  if (expected.state == Expected::State::unwanted) expected.state = Expected::State::waiting;
  parse(name.view(), expected);
}

std::unique_ptr<ClassFile> ImageClasses::take_parsed(Symbol name) {
  const std::lock_guard lock(mutex_);
  if (misses_) {
    const auto found = expected_.find(name.view());
    if (found != expected_.end() && found->second.state == Expected::State::parsed) return found->second.take();
    misses_->emplace_back(name);
  }
  if (!is_listing_) return nullptr;
  const auto found = expected_.find(name.view());
  if (loaded_.size() < ClassLists::most_classes) {
    loaded_.emplace_back(name);
    hits_ += found != expected_.end() && !std::exchange(found->second.was_asked_for, true) ? 1 : 0;
  }
  return found != expected_.end() ? found->second.take() : nullptr;
}

void ImageClasses::note_end_of_boot() {
  const std::lock_guard lock(mutex_);
  if (is_listing_) lists_->learn_from_boot(loaded_);
}

void ImageClasses::end_thread() {
  if (!thread_) return;
  end_.set_value();
  pthread_join(*std::exchange(thread_, std::nullopt), nullptr);
}

void ImageClasses::finish() noexcept {
  const std::lock_guard lock(mutex_);
  end_thread();
  try {
    if (std::exchange(is_listing_, false)) lists_->learn_from_run(loaded_, hits_);
  } catch (const std::bad_alloc&) {
    // A later run will leave the same list.
  }
}

}  // namespace vm
