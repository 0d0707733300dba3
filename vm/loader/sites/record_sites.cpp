// What ObjectMethods.bootstrap specifies: a record's toString, hashCode and equals.
#include <algorithm>

#include "base/format.hpp"
#include "loader/constants.hpp"
#include "loader/resolution.hpp"
#include "loader/sites/site_linkers.hpp"
#include "object/known_releases.hpp"
#include "runtime/boxing.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

using enum Bytecode;
using Components = std::vector<const Field*>;

constexpr std::string_view objects = "java/util/Objects";

// Empty unless each getter reads a field of the record itself, and is named after it.
std::optional<Components> components_of(const DynamicSite& site) {
  const ConstantPool& pool = site.pool();
  Components components;
  std::string names;
  for (const uint16_t index : site.arguments.subspan(2)) {
    if (pool.tag(index) != Tag::method_handle) return {};
    const MethodHandleRef getter = pool.method_handle(index);
    if (ReferenceKind{getter.kind} != ReferenceKind::get_field) return {};
    const NameAndType member = pool.name_and_type(getter.member_index);
    const Field* field = site.from->find_field(member.name, member.descriptor);
    if (pool.class_name(pool.class_index(getter.member_index)) != site.from->name()) return {};
    if (field == nullptr || field->flags.is_static()) return {};
    resolve_field_type(site.from, member.descriptor.view());
    names += format("{}{}", components.empty() ? "" : ";", member.name.view());
    components.push_back(field);
  }
  return names == pool.string(site.arguments[1]) ? std::optional(components) : std::nullopt;
}

void read(CodeWriter& code, const Field& component, uint32_t record_local = 0) {
  code.load(BasicType::reference, record_local);
  code.access(getfield, {component.holder->name().view(), component.name.view(), component.descriptor.view()});
}

void write_to_string(CodeWriter& code, Klass* record, const Components& components) {
  constexpr std::string_view builder = "java/lang/StringBuilder";
  const auto append = [&](BasicType type) {
    const bool is_int = type == BasicType::byte || type == BasicType::short_;
    const std::string parameter =
        type == BasicType::reference ? "Ljava/lang/String;" : std::string{is_int ? 'I' : descriptor_letter(type)};
    code.call(invokevirtual, {builder, "append", format("({})L{};", parameter, builder)});
  };
  const auto append_text = [&](const std::string& text) {
    code.push(text);
    append(BasicType::reference);
  };
  code.with_class(new_, builder);
  code.op(dup);
  code.call(invokespecial, {builder, "<init>", "()V"});
  append_text(string_text(call_java(known::class_get_simple_name, {record->mirror()}).handle()) + "[");
  for (const Field* const& component : components) {
    append_text(format("{}{}=", &component == components.data() ? "" : ", ", component->name.view()));
    read(code, *component);
    if (component->type == BasicType::reference)
      code.call(invokestatic, {objects, "toString", "(Ljava/lang/Object;)Ljava/lang/String;"});
    append(component->type);
  }
  append_text("]");
  code.call(invokevirtual, {builder, "toString", "()Ljava/lang/String;"});
  code.op(areturn);
}

void write_hash_code(CodeWriter& code, Klass* /*record*/, const Components& components) {
  code.op(iconst_0);
  for (const Field* component : components) {
    code.push(31);
    code.op(imul);
    read(code, *component);
    if (component->type == BasicType::reference) {
      code.call(invokestatic, {objects, "hashCode", "(Ljava/lang/Object;)I"});
    } else {
      code.call(invokestatic,
                {box_class(component->type)->name().view(), "hashCode", format("({})I", component->descriptor.view())});
    }
    code.op(iadd);
  }
  code.op(ireturn);
}

// Takes the two values.
void return_unless_equal(CodeWriter& code, BasicType type) {
  if (stack_type_of(type) == BasicType::int_) return code.return_unless(if_icmpeq, false);
  if (type == BasicType::reference) {
    code.call(invokestatic, {objects, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z"});
    return code.return_unless(ifne, false);
  }
  code.call(invokestatic, {box_class(type)->name().view(), "compare", format("({0}{0})I", descriptor_letter(type))});
  code.return_unless(ifeq, false);
}

// The library compares the last component first.
void write_equals(CodeWriter& code, Klass* record, const Components& components) {
  code.op(aload_0);
  code.op(aload_1);
  code.return_unless(if_acmpne, true);
  code.op(aload_1);
  code.with_class(instanceof, record->name().view());
  code.return_unless(ifne, false);
  code.op(aload_1);
  code.with_class(checkcast, record->name().view());
  code.op(astore_1);
  for (size_t i = components.size(); i-- != 0;) {
    read(code, *components[i], 0);
    read(code, *components[i], 1);
    return_unless_equal(code, components[i]->type);
  }
  code.op(iconst_1);
  code.op(ireturn);
}

struct RecordMethod {
  std::string_view name;
  std::string_view rest_of_descriptor;  // After the record itself.
  void (*write)(CodeWriter&, Klass*, const Components&);
};

constexpr RecordMethod record_methods[] = {
    {"toString", ")Ljava/lang/String;", write_to_string},
    {"hashCode", ")I", write_hash_code},
    {"equals", "Ljava/lang/Object;)Z", write_equals},
};

}  // namespace

std::optional<SiteTarget> link_record_method(const DynamicSite& site) {
  constexpr size_t most_arguments = 2 + 255;
  constexpr size_t longest_names = 60'000;
  const ConstantPool& pool = site.pool();
  const std::string_view record = site.from->name().view();
  const auto* method = std::ranges::find(record_methods, site.name.view(), &RecordMethod::name);
  if (method == std::end(record_methods) || site.descriptor != format("(L{};{}", record, method->rest_of_descriptor))
    return {};
  if (site.arguments.size() < 2 || site.arguments.size() > most_arguments) return {};
  if (pool.tag(site.arguments[0]) != Tag::class_ || pool.class_name(site.arguments[0]) != record) return {};
  if (pool.tag(site.arguments[1]) != Tag::string) return {};
  if (record.size() + pool.string(site.arguments[1]).size() > longest_names) return {};
  const std::optional<Components> components = components_of(site);
  if (!components) return {};

  constexpr uint16_t without_stack_maps = 49;
  constexpr uint16_t spare = 2;
  const std::string name = format("{}$${}", record, method->name);
  ClassWriter writer(name, without_stack_maps);
  CodeWriter code = writer.new_code();
  method->write(code, site.from, *components);
  writer.add_method(AccessFlags::static_, adapter_name, site.descriptor.view(), code, spare);
  return SiteTarget{define_adapter(site.from, name, writer)};
}

}  // namespace vm
