#include "loader/image_classes.hpp"

#include <algorithm>

#include "base/cache/record_coding.hpp"
#include "base/cache/startup_cache.hpp"
#include "base/os/native_thread.hpp"
#include "base/os/process_limits.hpp"
#include "base/settings/settings.hpp"

namespace vm {
namespace {

StartupCache::Shelf shelf_of_boot_classes() { return StartupCache::Shelf(Digest::of(bytes_of("boot classes"))); }

// An embedder may hold the dynamic linker's lock, which the thread needs. And a thread takes much address space.
bool can_spare_a_thread() {
  return is_under_launcher() && std::min(address_space_limit(), data_limit()) == unlimited &&
         Settings::get().machine.processors() > 1;
}

}  // namespace

ImageClasses::ImageClasses() {
  if (StartupCache::is_on()) read_list();
  const auto body = [](void* self) -> void* {
    static_cast<ImageClasses*>(self)->open_image();
    static_cast<ImageClasses*>(self)->parse_ahead();
    return nullptr;
  };
  if (pthread_t thread{}; can_spare_a_thread() && start_native_thread(megabyte, body, this, &thread) == 0) {
    thread_ = thread;
  } else {
    open_image();
  }
}

ImageClasses::~ImageClasses() { stop(); }

void ImageClasses::read_list() {
  list_ = shelf_of_boot_classes().find(0);
  if (list_.empty()) return;
  RecordReader in(list_);
  expected_ = std::vector<Expected>(in.word());
  by_name_.reserve(expected_.size());
  for (Expected& each : expected_) by_name_[each.name = in.text()] = &each;
}

void ImageClasses::open_image() {
  try {
    opened_.set_value(std::make_unique<RuntimeImage>(options().jdk));
  } catch (const std::exception&) {
    opened_.set_exception(std::current_exception());
  }
}

// The thread that needs a class meets any error again, and reports it.
void ImageClasses::parse_ahead() try {
  if (!expected_.empty()) prepare_allocator();
  const ParseOptions as_from_image{.newest_version = static_cast<uint16_t>(class_version_of(options().release)),
                                   .trusted = true,
                                   .has_lasting_names = true};
  for (Expected& each : expected_) {
    if (is_stopped_) return;
    auto waiting = Expected::State::waiting;
    if (each.state != waiting) continue;
    std::optional<std::vector<uint8_t>> bytes = image().read_class("java.base", each.name);
    if (!bytes) continue;
    each.file = parse_class_file(std::move(*bytes), as_from_image);
    if (!each.state.compare_exchange_strong(waiting, Expected::State::parsed)) each.file.reset();
  }
} catch (const std::exception&) {
  return;
}

std::unique_ptr<ClassFile> ImageClasses::take_parsed(Symbol name) {
  const std::lock_guard lock(mutex_);
  if (!is_booting_) return nullptr;
  const auto found = by_name_.find(name.view());
  // The list only shrinks, so it comes to hold what every program needs.
  if (found != by_name_.end() || expected_.empty()) asked_for_.emplace_back(name);
  if (found == by_name_.end()) return nullptr;
  Expected& expected = *found->second;
  return expected.state.exchange(Expected::State::asked_for) == Expected::State::parsed ? std::move(expected.file)
                                                                                        : nullptr;
}

void ImageClasses::stop() {
  is_stopped_ = true;
  const std::lock_guard lock(mutex_);
  if (thread_) pthread_join(*std::exchange(thread_, std::nullopt), nullptr);
  for (Expected& each : expected_) each.file.reset();
}

void ImageClasses::note_end_of_boot() {
  stop();
  const std::lock_guard lock(mutex_);
  is_booting_ = false;
  constexpr size_t most_classes = 500;
  const std::vector<CountedSymbol> names = std::move(asked_for_);
  const size_t count = std::min(names.size(), most_classes);
  if (!StartupCache::is_on() || count == expected_.size()) return;
  RecordWriter out;
  out.word(count);
  for (size_t i = 0; i < count; i++) out.text(names[i].view());
  shelf_of_boot_classes().keep(0, out.finish());
}

}  // namespace vm
