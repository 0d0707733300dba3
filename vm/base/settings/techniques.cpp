#include "base/settings/techniques.hpp"

namespace vm {

std::span<const TechniqueInfo> technique_table() {
  // clang-format off
  static constexpr TechniqueInfo table[] = {
      {"pending-operands", "a local or a constant is read by the instruction that uses it"},
      {"field-operands",   "so is a field, or an array's length"},
      {"element-operands", "so is an array element"},
      {"sum-operands",     "so is a local plus a constant"},
      {"store-folding",    "a local or a field is written by the instruction that computes the value"},
      {"cached-results",   "a result goes to the next instruction in a register"},
      {"branch-fusion",    "a comparison, a bit test or a type test is one instruction with its branch"},
      {"increment-fusion", "a local's step is one instruction with the branch after it, or the load before it"},
      {"product-fusion",   "a multiplication is one instruction with the addition that takes its result"},
      {"return-fusion",    "a value is returned by the instruction that computes it"},
      {"jump-shortening",  "a short block is copied in place of a jump to it, which inverts loops"},
      {"switch-tables",    "a lookupswitch with few gaps becomes a table"},
      {"constant-statics", "a final static number is a constant, and decides a branch on it"},
      {"call-folding",     "a getter is a field read, and an empty constructor is nothing"},
      {"entry-guess",      "a call starts in the method that it usually finds, while that is checked"},
      {"handle-calls",     "a call through a method handle finds its target without a linker's stub"},
      {"intrinsics",       "some of the library's methods are single instructions, or C++"},
      {"direct-sites",     "a lambda, a concatenation or a record's method is linked without method handles"},
      {"charged-entries",  "with a clock, a run's charge and its first instruction share one dispatch"},
      {"retranslation",    "a hot method is translated again, with what has been resolved since"},
      {"tuning",           "it is profiled first, and then polls only where it loops. The rest need this"},
      {"inlining",         "a small method that calls nothing is copied into its hot caller"},
      {"pinned-locals",    "a loop keeps its busiest slots in registers"},
      {"pinned-targets",   "and the targets of its backward branches"},
      {"paired-codelets",  "two instructions that often run in a row share one dispatch"},
      {"known-objects",    "an object is not checked for null twice"},
      {"frame-sizes",      "a call's codelet knows the size of a small frame"},
      {"escape-analysis",  "compiled code makes no object that it alone would use, and does not lock it"},
      {"unrolling",        "compiled code runs several rounds of a counted loop between two tests"},
      {"vectors",          "and works on several elements with one instruction"},
  };
  // clang-format on
  return table;
}

}  // namespace vm
