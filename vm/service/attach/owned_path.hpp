#pragma once

#include <unistd.h>

#include <atomic>
#include <string>
#include <utility>

namespace vm {

// The name of a file that goes when the process that made it ends. A forked copy of that process leaves it alone.
class OwnedPath {
 public:
  void claim(std::string path) {
    owner_ = 0;
    path_ = std::move(path);
    owner_ = getpid();
  }

  bool is_ours() const { return owner_ != 0 && owner_ == getpid(); }

  // A signal's handler may call this.
  void remove() {
    if (is_ours() && owner_.exchange(0) != 0) unlink(path_.c_str());
  }

 private:
  std::string path_;
  std::atomic<pid_t> owner_ = 0;
};

}  // namespace vm
