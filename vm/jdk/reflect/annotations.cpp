#include "jdk/reflect/annotations.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "classfile/annotation_indices.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

struct AddedConstants : Attachment {
  std::mutex mutex;
  std::vector<AnnotationConstant> constants;
};

// An entry of any other kind is as wrong as none.
AnnotationConstant annotation_constant_at(const ConstantPool& pool, uint16_t index) {
  const Tag tag = pool.tag(index);
  if (tag == Tag::utf8) return {tag, 0, std::string(pool.text(index))};
  return tag >= Tag::integer && tag <= Tag::double_ ? AnnotationConstant{tag, pool.bits(index)}
                                                    : AnnotationConstant{Tag::unusable};
}

size_t lasting_index_of(const Klass& klass, const AnnotationConstant& constant) {
  const ConstantPool& first = klass.file().pool;
  for (uint16_t index = 0; index < first.size(); index++) {
    if (first.tag(index) == constant.tag && annotation_constant_at(first, index) == constant) return index;
  }
  auto& added = klass.annotation_constants.get<AddedConstants>();
  const std::lock_guard lock(added.mutex);
  const size_t position = std::ranges::find(added.constants, constant) - added.constants.begin();
  if (position == added.constants.size() && first.size() + position <= UINT16_MAX) added.constants.push_back(constant);
  return first.size() + position;
}

}  // namespace

Handle raw_annotation_attribute(const ClassVersion& version, const Attributes& attributes, std::string_view name) {
  const std::optional<Bytes> body = attributes.find(version.pool(), name);
  if (!body) return {};
  if (version.number() == 0) return new_byte_array(*body);
  std::vector<uint8_t> bytes(body->begin(), body->end());
  for (const size_t offset : offsets_of_annotation_indices(name, *body)) {
    const size_t index =
        lasting_index_of(*version.klass(), annotation_constant_at(version.pool(), load_u2(&bytes[offset])));
    if (index > UINT16_MAX) throw_out_of_memory("the annotations of a class's versions have over 65,535 constants");
    bytes[offset] = static_cast<uint8_t>(index >> 8);
    bytes[offset + 1] = static_cast<uint8_t>(index);
  }
  return new_byte_array(bytes);
}

std::optional<AnnotationConstant> added_annotation_constant(const Klass& klass, int32_t index) {
  auto* added = klass.annotation_constants.find<AddedConstants>();
  if (added == nullptr || index < klass.file().pool.size()) return {};
  const std::lock_guard lock(added->mutex);
  const size_t position = index - klass.file().pool.size();
  return position < added->constants.size() ? std::optional(added->constants[position]) : std::nullopt;
}

}  // namespace vm
