#pragma once

#include <cstdint>
#include <memory>

#include "base/memory/low_memory.hpp"
#include "base/part.hpp"
#include "object/klass.hpp"
#include "object/method.hpp"

namespace vm {

class Stream;

// A bytecode at which a thread may meet another: it uses a field, an element or a lock, calls a method that may do
// so without bytecode, or begins a static initialiser of the application.
struct AccessSite {
  uint32_t bci;
  uint32_t counter;    // Its index in each table of counters.
  uint32_t stack_top;  // The slot just past its operands.
};

struct SiteCounter {
  int32_t countdown;  // The site calls the watch when it takes this to 0 or below.
  uint32_t tally;     // The watch's own.
};

// While one exists, the translator begins a run at each access site, with a charge that also counts the site down. So a
// site costs little until its countdown ends, and then the thread is between two bytecodes with an exact clock.
//
// It is made before any method is translated, in a run whose threads take turns and that has no compiler.
class AccessWatch : public Part<AccessWatch> {
 public:
  // Sites beyond this many share counters.
  static constexpr uint32_t counter_count = 1 << 20;

  // Before the bytecode runs, with every value in its slot. It sets the countdown, to less than the largest int, and
  // may end the thread's slice. It must not allocate in the heap, call Java or wait.
  virtual void reach(Method& method, const AccessSite& site, SiteCounter& counter, const Slot* frame) = 0;

  // The table that generated code uses from now on.
  void use_counters(SiteCounter* table) { cell_->table = table; }
  SiteCounter& counter_of(const AccessSite& site) const { return cell_->table[site.counter]; }

  static bool may_have_sites(const Method& method);
  // Before a charged stream runs. It gives each site a counter, unless an earlier stream of the method has.
  void connect(Stream& stream);
  // Null unless that bytecode is a site of a connected stream.
  static const AccessSite* site_at(Method& method, uint32_t bci);

 protected:
  ~AccessWatch() = default;

 private:
  struct Cell : LowAllocated {
    SiteCounter* table = nullptr;
  };

  std::unique_ptr<Cell> cell_ = std::make_unique<Cell>();
  uint32_t site_count_ = 0;
};

// Whether that is an access site, in a method that may have some.
bool may_meet_other_thread(const Method& method, Instruction instruction);

inline bool begins_application_initializer(const Method& method, uint32_t bci) {
  return bci == 0 && !method.holder()->is_from_jdk() && method.name() == "<clinit>"_symbol;
}

}  // namespace vm
