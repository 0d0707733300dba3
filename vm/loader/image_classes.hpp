#pragma once

#include <pthread.h>

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/jdk_files/runtime_image.hpp"
#include "classfile/class_file.hpp"

namespace vm {

// The boot loader's class files in the runtime image. Every boot asks for the same few hundred in the same order, which
// the start-up cache remembers. So with a processor to spare, a second thread opens the image and parses those ahead.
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

  // Ends the second thread, and frees what was not taken.
  void stop();
  // The classes that have been asked for so far are this run's boot.
  void note_end_of_boot();

 private:
  // A class that is expected. Whoever comes second leaves it alone.
  struct Expected {
    enum class State : uint8_t { waiting, parsed, asked_for };

    std::string_view name;
    std::atomic<State> state = State::waiting;
    std::unique_ptr<ClassFile> file;
  };

  void read_list();
  void open_image();
  void parse_ahead();

  std::promise<std::unique_ptr<RuntimeImage>> opened_;
  std::shared_future<std::unique_ptr<RuntimeImage>> image_ = opened_.get_future();
  std::vector<uint8_t> list_;  // The cache's record, which holds the names.
  std::vector<Expected> expected_;
  std::unordered_map<std::string_view, Expected*> by_name_;
  std::atomic<bool> is_stopped_ = false;

  std::mutex mutex_;  // Guards the rest.
  std::optional<pthread_t> thread_;
  std::vector<CountedSymbol> asked_for_;
  bool is_booting_ = true;
};

}  // namespace vm
