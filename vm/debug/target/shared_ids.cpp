#include "debug/target/shared_ids.hpp"

#include <cstring>

#include "base/fatal.hpp"
#include "base/os/open_descriptors.hpp"
#include "heap/births.hpp"

namespace vm::debugger {

void SharedIds::catch_up() {
  const std::string added = contents_of(file_, static_cast<off_t>(births_.size() * sizeof(uint64_t)));
  for (size_t at = 0; at + sizeof(uint64_t) <= added.size(); at += sizeof(uint64_t)) {
    std::memcpy(&births_.emplace_back(), added.data() + at, sizeof(uint64_t));
    ids_.emplace(births_.back(), births_.size());
  }
}

// The processes share the file's position too, so two that write at once still append.
uint64_t SharedIds::id_of(Ref object) {
  const uint64_t birth = Births::get().birth_of(object);
  if (!ids_.contains(birth)) catch_up();
  if (!ids_.contains(birth)) {
    guarantee(write_fully(file_.descriptor(), {reinterpret_cast<const char*>(&birth), sizeof birth}),
              "there is no memory for an object's id");
    catch_up();
  }
  return ids_.at(birth);
}

Ref SharedIds::object_with(uint64_t id) {
  catch_up();
  return id == 0 || id > births_.size() ? Ref::null : Births::get().object_with(births_[id - 1]);
}

}  // namespace vm::debugger
