#include "classfile/annotation_indices.hpp"

namespace vm {
namespace {

// A loop, since a file chooses how deep values nest.
void read_element_values(ByteReader& in, uint32_t count, bool are_named, const std::function<void()>& visit) {
  struct Level {
    uint32_t values_left;
    bool is_named;
  };
  const auto read_index = [&] {
    if (in.remaining() >= 2) visit();
    in.u2();
  };
  std::vector<Level> open;
  Level level{count, are_named};
  while (level.values_left > 0 || !open.empty()) {
    if (level.values_left == 0) {
      level = open.back();
      open.pop_back();
      continue;
    }
    level.values_left--;
    if (level.is_named) read_index();
    const uint8_t tag = in.u1();
    if (tag != '[') read_index();
    if (tag == 'e') read_index();
    if (tag == '[' || tag == '@') {
      open.push_back(level);
      level = {in.u2(), tag == '@'};
    }
  }
}

// JVMS 4.7.20: target_info and type_path. Only these kinds of target are on a class, a field or a method.
void skip_type_target(ByteReader& in) {
  switch (in.u1()) {
    case 0x00:
    case 0x01:
    case 0x16: in.take(1); break;
    case 0x10:
    case 0x11:
    case 0x12:
    case 0x17: in.take(2); break;
    case 0x13:
    case 0x14:
    case 0x15: break;
    default: throw ByteReader::Overrun{};
  }
  in.take(size_t{2} * in.u1());
}

}  // namespace

void read_annotation_elements(ByteReader& in, const std::function<void()>& visit) {
  read_element_values(in, in.u2(), true, visit);
}

std::vector<size_t> offsets_of_annotation_indices(std::string_view attribute, Bytes body) {
  std::vector<size_t> offsets;
  ByteReader in(body);
  const auto note = [&] { offsets.push_back(in.position() - body.data()); };
  try {
    if (attribute == "AnnotationDefault") {
      read_element_values(in, 1, false, note);
      return offsets;
    }
    for (uint32_t lists = attribute == "RuntimeVisibleParameterAnnotations" ? in.u1() : 1; lists > 0; lists--) {
      for (uint32_t left = in.u2(); left > 0; left--) {
        if (attribute == "RuntimeVisibleTypeAnnotations") skip_type_target(in);
        offsets.push_back(in.take(2).data() - body.data());
        read_annotation_elements(in, note);
      }
    }
  } catch (const ByteReader::Overrun&) {
    return offsets;  // The library reports the damage.
  }
  return offsets;
}

}  // namespace vm
