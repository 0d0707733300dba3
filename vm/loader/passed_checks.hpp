#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "base/digest.hpp"
#include "object/klass.hpp"

// What the start-up cache knows of a class file that has passed the format checks or the verifier in an earlier run.
// Only success is kept, so every error comes from the check itself.
namespace vm {

// `file` may be zero, and then nothing is known or kept.
bool is_known_well_formed(Digest file);
void note_well_formed(Digest file);

// The verifier's verdict rests on the class's file and on those of the classes that it has loaded, with their
// superclasses. This notes them all.
class VerifiedAgainst {
 public:
  explicit VerifiedAgainst(Klass* verified);

  // The verifier has asked for this class by name.
  void add(Klass* found);
  // It has accepted the class.
  void keep() const;

  // Loads the same classes as the verifier did then, in its order, and is true if they have not changed. It stops at
  // the first that has, so it loads nothing that the verifier would not.
  static bool holds_again(Klass* verified, const std::function<Klass*(Symbol)>& load);

 private:
  struct Step {
    Symbol name;
    Digest facts;  // Zero if a class has no name in the cache.
  };

  Digest facts_about(const Klass* klass);

  Klass* verified_;
  // In the order in which they were first met. The verifier tells two classes apart even if their files are equal.
  std::unordered_map<const Klass*, uint64_t> numbers_;
  std::vector<Step> steps_;
};

}  // namespace vm
