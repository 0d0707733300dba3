#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace vm::bench {

using Command = std::vector<std::string>;

// Thrown in place of a signal that ends the command, so that no process and no file is left behind.
struct Interrupted {
  int signal;
};

// A temporary folder for the files of the runs. While it exists, SIGINT, SIGTERM and SIGHUP become Interrupted.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& path() const { return path_; }
  std::string new_file_name(const char* ending);

 private:
  std::filesystem::path path_;
  unsigned files_ = 0;
};

// Reads a file and removes it. Empty if there is none.
std::string take_file(const std::string& path);

struct Outcome {
  std::string failure;  // How the process ended, or empty for status 0.
  std::string output;
  std::string errors;
};

// A child with empty standard input. The destructor kills it unless it has been waited for.
class Process {
 public:
  // Throws std::system_error.
  Process(Command command, Workspace& workspace);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Outcome wait();

 private:
  std::string output_file_;
  std::string error_file_;
  pid_t id_ = 0;
};

}  // namespace vm::bench
