#pragma once

#include <sys/types.h>

#include <string_view>

namespace vm {

// Writes to a descriptor, and waits for a slow reader as long as it takes. But a writer holds up every step and every
// safepoint, so the process could not end while it waits: after a signal to end, it gives up on a reader that stalls.
class PatientWriter {
 public:
  // Takes the descriptor over. -1 is none.
  explicit PatientWriter(int descriptor = -1);
  PatientWriter& operator=(PatientWriter&& other) noexcept;
  ~PatientWriter() { close(); }

  int descriptor() const { return descriptor_; }
  // These return 0 or an errno. It is ETIME if the reader has been given up.
  int write(std::string_view bytes);
  int close();

  // From a signal handler.
  static void lose_patience();

 private:
  // How a write is kept from blocking.
  enum class Way { plain, socket, small_pieces };

  ssize_t write_some(std::string_view bytes) const;
  bool wait_for_room() const;

  int descriptor_;
  Way way_ = Way::plain;
};

}  // namespace vm
