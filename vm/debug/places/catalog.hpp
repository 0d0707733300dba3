#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/settings/options.hpp"
#include "debug/protocol/place.hpp"
#include "debug/protocol/questions.hpp"

namespace vm::debugger {

struct CheckedPlace {
  Place place;
  bool is_pending = false;  // No class that is loaded has it.
  // Empty, or sentences for the user, escaped already: why it is pending, the nearest names, or that it has moved.
  std::string note = {};
  int line = -1;  // Where it stops, if that is known and is one line.
};

// The classes that the run has loaded, and those that it could load. It runs in the debugger's own process.
class Catalog {
 public:
  struct LoadedClasses {
    std::function<std::vector<LoadedClass>()> list;
    std::function<std::vector<std::string>(const std::vector<std::string>& names)> files;
  };

  // The options are the run's, and outlive it.
  Catalog(const Options& run, LoadedClasses loaded);
  ~Catalog();

  // For METHOD, METHOD@BCI, FILE:LINE, CLASS:LINE and `exception [CLASS]`. Throws BadCommand if the text is none of
  // those, or if a class that it names has no such place.
  CheckedPlace check(const std::string& text);
  // Exactly that instruction.
  static Place place_at(const MethodName& method, uint32_t bci);
  // The classes, methods and files whose names begin so. Each is the whole word.
  std::vector<std::string> complete(const std::string& start, bool wants_only_classes = false);

 private:
  class Index;
  std::unique_ptr<Index> index_;
};

}  // namespace vm::debugger
