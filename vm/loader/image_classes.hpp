#pragma once

#include <pthread.h>

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/jdk_files/runtime_image.hpp"
#include "classfile/class_file.hpp"
#include "loader/class_lists.hpp"

namespace vm {

// The boot loader's class files in the runtime image. With a processor to spare, a second thread opens the image, and
// parses the classes that the run is expected to load before they are asked for.
class ImageClasses {
 public:
  ImageClasses();
  ImageClasses(const ImageClasses&) = delete;
  ImageClasses& operator=(const ImageClasses&) = delete;
  ~ImageClasses();

  // Throws std::runtime_error, with a message for the user, if the image cannot be read.
  const RuntimeImage& image() const { return *image_.get(); }
  // Null unless that class of java.base has been parsed ahead.
  std::unique_ptr<ClassFile> take_parsed(Symbol name);

  void note_end_of_boot();
  // Ends the second thread, and leaves the cache this run's list.
  void finish() noexcept;

  // For a process whose forked copies all load the same classes. After finish(), it lists those that are not parsed
  // ahead. A copy reports its list, and the process parses them for its later copies, with no other thread running.
  void list_misses() { misses_.emplace(); }
  const std::vector<CountedSymbol>& misses() const { return *misses_; }
  void parse_ahead(Symbol name);

 private:
  // Whoever finds it `parsed` and changes that owns the file.
  struct Expected {
    enum class State : uint8_t { waiting, parsed, unwanted };

    std::unique_ptr<ClassFile> take();

    std::atomic<State> state = State::waiting;
    std::unique_ptr<ClassFile> file;
    bool was_asked_for = false;
  };

  void open_image();
  void work_ahead();
  void parse_expected();
  void parse(std::string_view name, Expected& expected) const;
  void end_thread();

  std::promise<std::unique_ptr<RuntimeImage>> opened_;
  std::shared_future<std::unique_ptr<RuntimeImage>> image_ = opened_.get_future();
  std::optional<ClassLists> lists_;
  std::unordered_map<std::string_view, Expected> expected_;
  std::promise<void> end_;
  std::future<void> has_ended_ = end_.get_future();

  std::mutex mutex_;  // Guards the rest.
  std::optional<pthread_t> thread_;
  bool is_listing_ = false;
  std::vector<CountedSymbol> loaded_;
  size_t hits_ = 0;
  std::optional<std::vector<CountedSymbol>> misses_;
};

}  // namespace vm
