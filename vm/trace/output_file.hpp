#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "trace/patient_writer.hpp"

namespace vm {

// The text is for the user.
class OutputError : public std::runtime_error {
 public:
  OutputError(const std::string& message, bool reader_has_left) : runtime_error(message), has_left_(reader_has_left) {}
  bool reader_has_left() const { return has_left_; }  // As `head` does, which is no fault.

 private:
  bool has_left_;
};

// A buffered file that loses nothing silently: whatever can write throws OutputError.
class OutputFile {
 public:
  static constexpr size_t slack = 48;

  // Creates the file, with the process id for %p. An empty path is `standard_descriptor`. `what` names the content.
  OutputFile(std::string path, const char* what, int standard_descriptor);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();  // Drops what close() or flush() has not sent.

  void write(std::string_view text) { std::memcpy(append(text.size()), text.data(), text.size()); }
  // Where to put the next `size` bytes. Up to `slack` more may be written there, and are not kept.
  char* append(size_t size) {
    if (size + slack > buffer_.size() - used_) [[unlikely]] {
      make_room(size + slack);
    }
    used_ += size;
    return buffer_.data() + used_ - size;
  }
  // The buffer goes out in whole lines, so that the program's output never lands inside one.
  void end_line() {
    write("\n");
    if (used_ >= flush_size_) flush();
  }
  void flush();
  void close();

  // Whether the program's standard output or error goes to the same place.
  bool is_shared() const { return is_same_as_[1] || is_same_as_[2]; }
  // If the program's output ends in mid-line, a newline goes before ours.
  void note_foreign_output(int descriptor, uint8_t last_byte);

 private:
  friend class OutputFiles;

  static constexpr size_t usual_flush_size = size_t{1} << 17;
  // The kernel takes larger pieces of a file faster.
  static constexpr size_t flush_size_of_own_file = size_t{1} << 19;

  void use(int descriptor);
  void create();
  void stop_holding();
  void drop();
  void make_room(size_t size);
  void send(std::string_view bytes);
  void give_up();
  std::string name() const;
  [[noreturn]] void fail(int error, const char* way_out);

  std::string path_;
  const char* what_;
  int standard_descriptor_;
  PatientWriter writer_;
  bool is_held_ = false;
  std::array<bool, 3> is_same_as_{};
  bool is_mid_line_ = false;
  bool has_failed_ = false;
  std::vector<char> buffer_;
  size_t used_ = 0;
  size_t flush_size_ = usual_flush_size;
};

// The files of a run. In `--profile Foo.java 100` the output's name was left out, and Foo.java must survive. So until
// the program has been found, a new file is *held*: what is written to it goes to a temporary file.
class OutputFiles {
 public:
  void hold_new_files() { are_held_ = true; }
  void create_held_files();
  // Their content is lost, except for a report's. An earlier report must not be taken for this run's, so the new one
  // still goes to its file if nothing else is in it, and otherwise to standard error.
  void drop_held_files();
  // Whether one is incomplete because its reader stalled. See PatientWriter.
  bool has_given_one_up() const { return has_given_one_up_; }

 private:
  friend class OutputFile;

  bool are_held_ = false;
  std::vector<OutputFile*> held_;
  bool has_given_one_up_ = false;
};

}  // namespace vm
