#include "runtime/boxing.hpp"

#include "object/klass.hpp"
#include "object/known_reflection.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

struct Box {
  BasicType type;
  const KnownClass& klass;
  const KnownField& value;
};

// In the order of BasicType.
constexpr Box boxes[] = {
    {BasicType::boolean, known::BooleanBox, known::boolean_box_value},
    {BasicType::char_, known::CharacterBox, known::character_box_value},
    {BasicType::float_, known::FloatBox, known::float_box_value},
    {BasicType::double_, known::DoubleBox, known::double_box_value},
    {BasicType::byte, known::ByteBox, known::byte_box_value},
    {BasicType::short_, known::ShortBox, known::short_box_value},
    {BasicType::int_, known::IntegerBox, known::integer_box_value},
    {BasicType::long_, known::LongBox, known::long_box_value},
};

const Box& box_of(BasicType type) { return boxes[static_cast<int>(type) - static_cast<int>(BasicType::boolean)]; }

// The types that each one widens to, by descriptor letter.
std::string_view wider_types(BasicType type) {
  switch (type) {
    case BasicType::byte: return "SIJFD";
    case BasicType::short_:
    case BasicType::char_: return "IJFD";
    case BasicType::int_: return "JFD";
    case BasicType::long_: return "FD";
    case BasicType::float_: return "D";
    default: return "";
  }
}

}  // namespace

Klass* box_class(BasicType type) { return box_of(type).klass; }

Handle box(BasicType type, Value value) {
  if (type == BasicType::reference) return value.handle();
  if (type == BasicType::void_) return {};
  const Box& kind = box_of(type);
  initialize_class(kind.klass);
  const Handle object = new_instance(kind.klass);
  store_value(object, kind.value, type, value);
  return object;
}

BasicType boxed_type(Handle object) {
  if (!object || !object.klass()->loader().is_boot()) return BasicType::reference;
  for (const Box& kind : boxes) {
    if (object.klass()->name() == kind.klass.name()) return kind.type;
  }
  return BasicType::reference;
}

Value unbox(Handle object, BasicType type) { return load_value(object, box_of(type).value, type); }

std::optional<Value> widen(Value value, BasicType from, BasicType to) {
  if (from == to) return value;
  if (wider_types(from).find(descriptor_letter(to)) == std::string_view::npos) return std::nullopt;
  if (from == BasicType::float_) return static_cast<double>(value.as<float>());
  const int64_t number = from == BasicType::long_ ? value.as<int64_t>() : value.as<int32_t>();
  switch (to) {
    case BasicType::long_: return number;
    case BasicType::float_: return static_cast<float>(number);
    case BasicType::double_: return static_cast<double>(number);
    default: return value;
  }
}

Value load_value(Handle object, size_t offset, BasicType type) {
  switch (type) {
    case BasicType::reference: return Handle(object->field<Ref>(offset));
    case BasicType::boolean: return object->field<uint8_t>(offset);
    case BasicType::byte: return object->field<int8_t>(offset);
    case BasicType::char_: return object->field<uint16_t>(offset);
    case BasicType::short_: return object->field<int16_t>(offset);
    case BasicType::int_:
    case BasicType::float_: return object->field<uint32_t>(offset);
    default: return object->field<uint64_t>(offset);
  }
}

void store_value(Handle object, size_t offset, BasicType type, Value value) {
  switch (type) {
    case BasicType::reference: object->store_ref(offset, value.handle().ref()); break;
    case BasicType::boolean: object->field<uint8_t>(offset) = value.as<uint8_t>() & 1; break;
    case BasicType::byte: object->field<uint8_t>(offset) = value.as<uint8_t>(); break;
    case BasicType::char_:
    case BasicType::short_: object->field<uint16_t>(offset) = value.as<uint16_t>(); break;
    case BasicType::int_:
    case BasicType::float_: object->field<uint32_t>(offset) = value.as<uint32_t>(); break;
    default: object->field<uint64_t>(offset) = value.bits();
  }
}

}  // namespace vm
