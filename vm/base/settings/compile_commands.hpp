#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vm {

enum class Directive { blackhole, compile_only, dont_inline, exclude, inline_, print };

// What -XX:CompileCommand and its relatives say about methods.
class CompileCommands {
 public:
  // Takes a line such as "exclude,java/lang/String.indexOf" or "dontinline *.Parser::next()I". Returns why it cannot be
  // followed, or null.
  const char* add(std::string_view line);
  // Repeats the commands on standard output as HotSpot does, which is how JMH finds that they are understood.
  void announce() const;

  bool has(Directive directive) const;
  // The class's name has slashes. The last command that matches counts.
  bool applies(Directive directive, std::string_view klass, std::string_view method, std::string_view descriptor) const;

 private:
  struct Command {
    Directive directive;
    // A star at either end of a name matches anything.
    std::string klass;
    std::string method;
    std::string descriptor_start;
    bool is_on = true;
  };

  std::vector<Command> commands_;
  bool is_quiet_ = false;
  std::string echo_;
};

}  // namespace vm
