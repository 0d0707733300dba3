// What LambdaMetafactory specifies: a class with a field for each captured value, and one method that
// converts its arguments and calls the implementation.
#include <algorithm>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "loader/constants.hpp"
#include "loader/loader.hpp"
#include "loader/loading.hpp"
#include "loader/resolution.hpp"
#include "loader/sites/site_linkers.hpp"
#include "object/known_releases.hpp"
#include "runtime/boxing.hpp"
#include "runtime/objects.hpp"

namespace vm {
namespace {

using enum Bytecode;

std::string descriptor_of(const Klass* type) {
  if (type->is_primitive()) return {descriptor_letter(type->value_type())};
  return type->is_array() ? std::string(type->name().view()) : format("L{};", type->name().view());
}

Klass* boxed(Klass* type) { return type->is_primitive() ? box_class(type->value_type()) : type; }
bool is_void(const Klass* type) { return type->value_type() == BasicType::void_; }

// The same type, or a subclass.
bool is_instance_of(Klass* from, Klass* to) {
  return from == to || (!from->is_primitive() && !to->is_primitive() && from->is_subtype_of(to));
}

// Or boxing, or unboxing. Widening a number is left to the library.
bool converts(Klass* from, Klass* to) {
  return !is_void(from) && !is_void(to) &&
         (to->is_primitive() ? boxed(from) == boxed(to) : boxed(from)->is_subtype_of(to));
}

// A result may also be cast down, as a generic method's is.
bool result_converts(Klass* from, Klass* to) {
  if (is_void(to) || converts(from, to)) return true;
  return !from->is_primitive() && (!to->is_primitive() || from == known::Object);
}

void cast(CodeWriter& code, const Klass* from, const Klass* to) {
  if (from != to && to != known::Object) code.with_class(checkcast, to->name().view());
}

void unbox(CodeWriter& code, const Klass* from, Klass* to) {
  const BasicType type = to->value_type();
  const bool is_any_number = from == known::Object && type != BasicType::boolean && type != BasicType::char_;
  const std::string_view box = is_any_number ? "java/lang/Number" : boxed(to)->name().view();
  if (from->name() != box) code.with_class(checkcast, box);
  code.call(invokevirtual, {box, format("{}Value", java_name(type)), format("(){}", descriptor_letter(type))});
}

void convert(CodeWriter& code, Klass* from, Klass* to) {
  if (from == to || is_void(to)) return;
  if (to->is_primitive()) return unbox(code, from, to);
  if (!from->is_primitive()) return cast(code, from, to);
  const Klass* box = boxed(from);
  code.call(invokestatic, {box->name().view(), "valueOf", format("({}){}", descriptor_of(from), descriptor_of(box))});
}

// An error in an initialiser is the library's to wrap.
bool is_ordinary_interface(Klass* interface) {
  const auto may_fail = [](const Klass* type) {
    return !type->is_from_jdk() && !type->is_initialized() && type->find_method("<clinit>"_symbol, {}) != nullptr;
  };
  return interface->is_interface() && !may_fail(interface) &&
         std::ranges::none_of(interface->all_interfaces(), may_fail);
}

class Lambda {
 public:
  Lambda(const DynamicSite& site, bool is_serializable)
      : site_(site),
        is_serializable_(is_serializable),
        captured_(resolve_classes_of(site.from, site.descriptor)),
        erased_descriptor_(site.pool().method_type(site.arguments[0])),
        erased_(resolve_classes_of(site.from, erased_descriptor_)),
        handle_(site.pool().method_handle(site.arguments[1])),
        kind_(ReferenceKind{handle_.kind}),
        method_(resolve_method_of_handle(site.version, handle_)),
        named_(resolve_class(site.version, site.pool().class_index(handle_.member_index))),
        implementation_(resolve_classes_of(site.from, site.pool().name_and_type(handle_.member_index).descriptor)),
        exact_(resolve_classes_of(site.from, site.pool().method_type(site.arguments[2]))) {
    if (kind_ == ReferenceKind::new_invoke_special) {
      implementation_.result = named_;
    } else if (kind_ != ReferenceKind::invoke_static) {
      implementation_.parameters.insert(implementation_.parameters.begin(), named_);
    }
  }

  // The library gives a lambda that is serializable against its will the methods that refuse.
  bool is_ordinary() const {
    return is_ordinary_interface(captured_.result) && (is_serializable_ || !has_serializable_interface()) &&
           can_call_method() && types_agree();
  }

  SiteTarget link() {
    name_ = format("{}$$Lambda", site_.from->name().view());
    if (known::lambda_classes_are_numbered) name_ += format("${}", ++Loader::get().lambdas_named);
    std::vector<std::string_view> interfaces{captured_.result->name().view()};
    if (is_serializable_ && !has_serializable_interface()) interfaces.emplace_back(known::Serializable.name());
    ClassWriter writer(name_, class_version_of(options().release), interfaces);
    write_constructor(writer);
    write_method(writer);
    if (is_serializable_) write_replacement(writer);
    write_adapter(writer);
    Method* adapter = define_adapter(site_.from, name_, writer);
    // A lambda that captures nothing is one object.
    return {adapter, captured_.parameters.empty() ? new_instance(adapter->holder()) : Handle()};
  }

 private:
  bool has_serializable_interface() const { return captured_.result->is_subtype_of(known::Serializable); }

  // A nestmate has the caller's rights, but is no subclass and is another caller.
  bool can_call_method() const {
    const Klass* holder = method_->holder();
    if (kind_ == ReferenceKind::invoke_special && (holder != site_.from || !method_->flags().is_private()))
      return false;
    if (kind_ == ReferenceKind::new_invoke_special && named_->flags().is_abstract()) return false;
    return !named_->is_array() && !method_->flags().is_protected() && !method_->is_caller_sensitive() &&
           !is_signature_polymorphic(site_.pool(), handle_.member_index);
  }

  bool types_agree() const {
    const std::vector<Klass*>& wanted = implementation_.parameters;
    const size_t captures = captured_.parameters.size();
    const size_t count = exact_.parameters.size();
    if (erased_.parameters.size() != count || wanted.size() != captures + count) return false;
    const bool has_receiver = !method_->flags().is_static() && kind_ != ReferenceKind::new_invoke_special;
    for (size_t i = 0; i < wanted.size(); i++) {
      Klass* given = i < captures ? captured_.parameters[i] : exact_.parameters[i - captures];
      const bool fits = i == 0 && has_receiver ? is_instance_of(given, wanted[i])
                        : i < captures         ? given == wanted[i]
                                               : converts(given, wanted[i]);
      if (!fits || (i >= captures && !is_instance_of(given, erased_.parameters[i - captures]))) return false;
    }
    return result_converts(implementation_.result, exact_.result) && is_instance_of(exact_.result, erased_.result);
  }

  void access_capture(CodeWriter& code, Bytecode access, size_t index) const {
    code.access(access, {name_, field_name(index), descriptor_of(captured_.parameters[index])});
  }
  static std::string field_name(size_t index) { return format("arg${}", index + 1); }
  std::string constructor_descriptor() const {
    const std::string_view site = site_.descriptor.view();
    return format("{}V", site.substr(0, site.size() - MethodDescriptor(site).result().size()));
  }

  void write_constructor(ClassWriter& writer) const {
    CodeWriter code = writer.new_code();
    code.op(aload_0);
    code.call(invokespecial, {"java/lang/Object", "<init>", "()V"});
    for (size_t i = 0, local = 1; i < captured_.parameters.size(); i++) {
      const Klass* type = captured_.parameters[i];
      writer.add_field(AccessFlags::private_ | AccessFlags::final_, field_name(i), descriptor_of(type));
      code.op(aload_0);
      code.load(type->value_type(), local);
      access_capture(code, putfield, i);
      local += slots_of(type->value_type());
    }
    code.op(return_);
    writer.add_method(AccessFlags::private_, "<init>", constructor_descriptor(), code, 0);
  }

  void write_method(ClassWriter& writer) const {
    CodeWriter code = writer.new_code();
    Bytecode call = named_->is_interface() ? invokeinterface : invokevirtual;
    if (kind_ == ReferenceKind::invoke_static) call = invokestatic;
    if (kind_ == ReferenceKind::new_invoke_special) {
      code.with_class(new_, named_->name().view());
      code.op(dup);
      call = invokespecial;
    }
    const size_t captures = captured_.parameters.size();
    for (size_t i = 0; i < captures; i++) {
      code.op(aload_0);
      access_capture(code, getfield, i);
    }
    for (size_t i = 0, local = 1; i < erased_.parameters.size(); i++) {
      code.load(erased_.parameters[i]->value_type(), local);
      cast(code, erased_.parameters[i], exact_.parameters[i]);
      convert(code, exact_.parameters[i], implementation_.parameters[captures + i]);
      local += slots_of(erased_.parameters[i]->value_type());
    }
    code.call(call,
              {named_->name().view(), method_->name().view(), method_->descriptor().view(), named_->is_interface()});
    convert(code, implementation_.result, erased_.result);
    code.return_value(erased_.result->value_type());
    // The most that the stack holds is a new object twice, and then the arguments, or one that is not boxed yet.
    const auto spare = static_cast<uint16_t>(method_->argument_slots() + 2);
    writer.add_method(AccessFlags::public_, site_.name.view(), erased_descriptor_.view(), code, spare);
  }

  // As MethodHandleInfo gives it, by where the method is declared.
  ReferenceKind revealed_kind() const {
    if (kind_ != ReferenceKind::invoke_virtual && kind_ != ReferenceKind::invoke_interface) return kind_;
    return method_->holder()->is_interface() ? ReferenceKind::invoke_interface : ReferenceKind::invoke_virtual;
  }

  void write_replacement(ClassWriter& writer) const {
    constexpr std::string_view replacement = "java/lang/invoke/SerializedLambda";
    CodeWriter code = writer.new_code();
    code.with_class(new_, replacement);
    code.op(dup);
    code.push_class(site_.from->name().view());
    for (const Symbol text : {captured_.result->name(), site_.name, erased_descriptor_}) code.push(text.view());
    code.push(static_cast<int8_t>(revealed_kind()));
    for (const Symbol text : {method_->holder()->name(), method_->name(), method_->descriptor(),
                              site_.pool().method_type(site_.arguments[2])}) {
      code.push(text.view());
    }
    code.push(static_cast<int8_t>(captured_.parameters.size()));
    code.with_class(anewarray, known::Object.name());
    for (size_t i = 0; i < captured_.parameters.size(); i++) {
      code.op(dup);
      code.push(static_cast<int8_t>(i));
      code.op(aload_0);
      access_capture(code, getfield, i);
      convert(code, captured_.parameters[i], known::Object);
      code.op(aastore);
    }
    const std::string descriptor =
        format("(Ljava/lang/Class;{0}{0}{0}I{0}{0}{0}{0}[Ljava/lang/Object;)V", "Ljava/lang/String;");
    code.call(invokespecial, {replacement, "<init>", descriptor});
    code.op(areturn);
    constexpr uint16_t spare = 16;
    writer.add_method(AccessFlags::private_ | AccessFlags::final_, "writeReplace", "()Ljava/lang/Object;", code, spare);
  }

  void write_adapter(ClassWriter& writer) const {
    CodeWriter code = writer.new_code();
    std::string descriptor(site_.descriptor.view());
    if (captured_.parameters.empty()) {
      descriptor = format("({0}){0}", descriptor_of(captured_.result));
      code.op(aload_0);
    } else {
      code.with_class(new_, name_);
      code.op(dup);
      code.load_parameters(descriptor, 0);
      code.call(invokespecial, {name_, "<init>", constructor_descriptor()});
    }
    code.op(areturn);
    writer.add_method(AccessFlags::private_ | AccessFlags::static_, adapter_name, descriptor, code, 1);
  }

  const DynamicSite& site_;
  const bool is_serializable_;
  const MethodClasses captured_;  // Its result is the interface.
  const Symbol erased_descriptor_;
  const MethodClasses erased_;  // The interface method's types.
  const MethodHandleRef handle_;
  const ReferenceKind kind_;
  Method* const method_;
  Klass* const named_;
  MethodClasses implementation_;  // With its receiver.
  const MethodClasses exact_;     // What the interface method's types stand for at this site.
  std::string name_;
};

std::optional<SiteTarget> link_if_ordinary(const DynamicSite& site, bool is_serializable) {
  constexpr Tag expected[] = {Tag::method_type, Tag::method_handle, Tag::method_type};
  constexpr uint32_t most_slots = 120;
  constexpr size_t longest_name = 60'000;
  const auto tag_of = [&](uint16_t index) { return site.pool().tag(index); };
  if (!std::ranges::equal(site.arguments, expected, {}, tag_of) || site.name.view().starts_with('<')) return {};
  if (ReferenceKind{site.pool().method_handle(site.arguments[1]).kind} < ReferenceKind::invoke_virtual) return {};
  for (const Symbol descriptor : {site.descriptor, site.pool().method_type(site.arguments[0])}) {
    if (MethodDescriptor(descriptor.view()).parameter_slots() > most_slots) return {};
    if (2 * descriptor.view().size() + site.from->name().view().size() > longest_name) return {};
  }
  if (is_serializable && site.name == "writeReplace") return {};
  Lambda lambda(site, is_serializable);
  return lambda.is_ordinary() ? std::optional(lambda.link()) : std::nullopt;
}

}  // namespace

std::optional<SiteTarget> link_lambda(const DynamicSite& site) { return link_if_ordinary(site, false); }

// Such as Comparator's. The usual three arguments are followed by these flags, and by a count of no bridge methods.
std::optional<SiteTarget> link_serializable_lambda(const DynamicSite& site) {
  constexpr uint64_t serializable_with_bridges = 1 | 4;
  const auto is_number = [&](size_t argument, uint64_t value) {
    return site.pool().tag(site.arguments[argument]) == Tag::integer &&
           site.pool().bits(site.arguments[argument]) == value;
  };
  if (site.arguments.size() != 5 || !is_number(3, serializable_with_bridges) || !is_number(4, 0)) return {};
  return link_if_ordinary({site.from, site.version, site.name, site.descriptor, site.arguments.first(3)}, true);
}

}  // namespace vm
