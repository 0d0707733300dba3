#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/cache/record_coding.hpp"
#include "object/klass.hpp"

// Writes objects of the boot loader's classes to a record, and makes them again in another run. All that the roots
// reach is copied, with its identity hashes, but for what has an identity of its own in every run: a Class object, an
// interned string, and a constant in a static. Those are written by name.
namespace vm {

struct ArchiveRules {
  // Whether this class will take the values of its statics from the archive, so that they must be copied.
  std::function<bool(const Klass&)> is_client;
  std::vector<const Field*> forgotten;  // These are null in the copies.
};

// False if the roots reach an object that cannot be copied, such as a thread. Reaches no safepoint.
bool write_objects(RecordWriter& out, std::span<const Handle> roots, const ArchiveRules& rules);

struct ReadObjects {
  std::vector<Handle> roots;
  std::vector<Klass*> classes;  // The caller must initialise these before any copy is used.
};

// Initialises the classes whose statics the copies refer to. Empty if such a value is missing, or has another identity
// hash than it had, which would lose it in a copied table. Throws JavaException.
std::optional<ReadObjects> read_objects(RecordReader& in);

}  // namespace vm
