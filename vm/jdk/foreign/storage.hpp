#pragma once

#include <vector>

#include "arch/foreign_stubs.hpp"
#include "object/handle.hpp"
#include "object/known_library.hpp"

namespace vm {

inline ForeignStorage storage_of(Handle storage) {
  const uint32_t type = known::storage_type;
  const uint32_t index = known::storage_index;
  return {storage.get<int8_t>(type), storage.get<int32_t>(index)};
}

// Of a VMStorage[] with no nulls.
inline std::vector<ForeignStorage> storages_of(Handle array) {
  std::vector<ForeignStorage> storages;
  for (int32_t i = 0; i < array.length(); i++) storages.push_back(storage_of(array.element(i)));
  return storages;
}

}  // namespace vm
