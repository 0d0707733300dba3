#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "classfile/byte_reader.hpp"

// Where annotations name constants. Nothing has checked their attributes.
namespace vm {

// Reads past an annotation's name-value pairs, and calls `visit` just before each index. Throws ByteReader::Overrun.
void read_annotation_elements(ByteReader& in, const std::function<void()>& visit);

// In the body of one of the attributes that reflection reads, up to any damage.
std::vector<size_t> offsets_of_annotation_indices(std::string_view attribute, Bytes body);

}  // namespace vm
