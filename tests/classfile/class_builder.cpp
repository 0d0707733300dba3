#include "class_builder.hpp"

namespace vm::test {

uint16_t ClassBuilder::constant(const Blob& entry) {
  const auto [place, is_new] = indices_.try_emplace(entry, pool_count_);
  if (is_new) {
    pool_.append(entry);
    pool_count_ += Tag{entry[0]} == Tag::long_ || Tag{entry[0]} == Tag::double_ ? 2 : 1;
  }
  return place->second;
}

uint16_t ClassBuilder::text(const std::string& text) {
  return constant(Blob().u1(1).u2(text.size()).append({text.begin(), text.end()}));
}

uint16_t ClassBuilder::class_constant(const std::string& name) { return constant(Blob().u1(7).u2(text(name))); }

uint16_t ClassBuilder::name_and_type(const std::string& name, const std::string& descriptor) {
  return constant(Blob().u1(12).u2(text(name)).u2(text(descriptor)));
}

uint16_t ClassBuilder::member(Tag tag, const std::string& reference) {
  const size_t dot = reference.find('.');
  const size_t colon = reference.find(':');
  return constant(Blob()
                      .u1(static_cast<uint8_t>(tag))
                      .u2(class_constant(reference.substr(0, dot)))
                      .u2(name_and_type(reference.substr(dot + 1, colon - dot - 1), reference.substr(colon + 1))));
}

Blob ClassBuilder::attribute_table(const std::vector<RawAttribute>& table) {
  Blob out;
  out.u2(table.size());
  for (const RawAttribute& each : table) out.u2(text(each.name)).u4(each.body.size()).append(each.body);
  return out;
}

std::vector<uint8_t> ClassBuilder::bytes() {
  Blob rest;
  rest.u2(flags).u2(class_constant(name)).u2(super_name.empty() ? 0 : class_constant(super_name));
  rest.u2(interfaces.size());
  for (const std::string& each : interfaces) rest.u2(class_constant(each));
  rest.u2(fields.size());
  for (const FieldSpec& field : fields) {
    rest.u2(field.flags).u2(text(field.name)).u2(text(field.descriptor)).append(attribute_table(field.attributes));
  }
  rest.u2(methods.size());
  for (const MethodSpec& method : methods) {
    std::vector<RawAttribute> table = method.attributes;
    if (!method.code.empty()) table.push_back({"Code", assemble(*this, method)});
    rest.u2(method.flags).u2(text(method.name)).u2(text(method.descriptor)).append(attribute_table(table));
  }
  rest.append(attribute_table(attributes));
  return Blob().u4(0xcafebabe).u2(minor_version).u2(version).u2(pool_count_).append(pool_).append(rest);
}

}  // namespace vm::test
