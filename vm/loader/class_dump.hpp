#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "loader/defining.hpp"

namespace vm {

// --dump-classes. Without that option it does nothing. If a write fails, the run ends with status 1.
class ClassDump {
 public:
  // Throws std::runtime_error, with a message for the user, if the folder could not be made or used.
  ClassDump();

  void create_folder();
  // Saves the class if it was made at run time. It has not been parsed, and may be anything.
  void save(LoaderData& loader, const ClassSource& source);

 private:
  std::filesystem::path folder_;
  bool is_input_ = false;  // Then the run may load what an earlier one dumped.
  std::mutex mutex_;
  std::map<std::string, int> uses_of_name_;
};

}  // namespace vm
