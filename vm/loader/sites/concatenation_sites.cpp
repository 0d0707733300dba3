// What StringConcatFactory.makeConcatWithConstants specifies. The adapter is in java.lang, and calls the helpers that
// the library's method handles would: it measures every part, and then fills one array from the end.
#include <algorithm>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "base/text/modified_utf8.hpp"
#include "loader/sites/site_linkers.hpp"
#include "object/known_releases.hpp"

namespace vm {
namespace {

using enum Bytecode;

constexpr std::string_view object_type = "Ljava/lang/Object;";
constexpr std::string_view string_type = "Ljava/lang/String;";

// The text before each argument, and then that after the last. Empty unless the recipe uses just what it is given.
std::vector<std::string> texts_of(const DynamicSite& site, size_t argument_count) {
  constexpr char takes_argument = 1;
  constexpr char takes_constant = 2;
  std::vector<std::string> texts(1);
  std::span<const uint16_t> constants = site.arguments.subspan(1);
  for (const char each : site.pool().string(site.arguments[0])) {
    if (each == takes_argument) {
      texts.emplace_back();
    } else if (each != takes_constant) {
      texts.back() += each;
    } else {
      if (constants.empty()) return {};
      texts.back() += site.pool().string(constants.front());
      constants = constants.subspan(1);
    }
    if (texts.back().size() > PoolWriter::longest_text) return {};
  }
  return constants.empty() && texts.size() == argument_count + 1 ? texts : std::vector<std::string>();
}

// The helpers keep a length in the low half of a long, and in the high half whether any character needs two bytes.
uint64_t length_and_coder_of(const std::vector<std::string>& texts) {
  uint64_t length = 0;
  bool is_wide = false;
  for (const std::string& text : texts) {
    const std::u16string units = decode_modified_utf8(text);
    if (&text != &texts.back()) length += units.size();  // The helper that makes the array adds the last.
    is_wide |= std::ranges::any_of(units, [](char16_t unit) { return unit > 0xff; });
  }
  return length | uint64_t{is_wide} << 32;
}

class Concatenation {
 public:
  Concatenation(const std::vector<std::string_view>& parameters, std::vector<std::string> texts)
      : texts_(std::move(texts)) {
    for (const std::string_view parameter : parameters) {
      const BasicType type = basic_type_of(parameter[0]);
      arguments_.push_back(
          {type == BasicType::byte || type == BasicType::short_ ? BasicType::int_ : type, next_local_});
      next_local_ += slots_of(type);
    }
  }

  std::optional<SiteTarget> link() {
    write_code();
    if (lacks_helper_) return {};
    code_.op(areturn);
    std::string parameters;
    for (const Argument& argument : arguments_) parameters += argument.descriptor(object_type);
    constexpr uint16_t spare = 6;
    writer_.add_method(AccessFlags::static_, adapter_name, format("({}){}", parameters, string_type), code_, spare);
    return SiteTarget{define_adapter(nullptr, class_name, writer_)};
  }

 private:
  static constexpr std::string_view class_name = "java/lang/String$$Concatenation";

  struct Argument {
    bool is_object() const { return type == BasicType::reference; }
    std::string descriptor(std::string_view of_object) const {
      return is_object() ? std::string(of_object) : std::string{descriptor_letter(type)};
    }

    BasicType type;
    uint32_t local;
  };

  void load(Argument argument) { code_.load(argument.type, argument.local); }

  // The helpers are private to the library, so an update of it may lack one.
  void call_helper(std::string_view name, const std::string& descriptor) {
    lacks_helper_ |= known::StringConcatHelper->find_method(Symbol::of(name), Symbol::of(descriptor)) == nullptr;
    code_.call(invokestatic, {known::StringConcatHelper.name(), name, descriptor});
  }

  void load_as_string(Argument argument, std::string_view helper_for_object) {
    load(argument);
    const std::string descriptor = format("({}){}", argument.descriptor(object_type), string_type);
    if (argument.is_object()) return call_helper(helper_for_object, descriptor);
    code_.call(invokestatic, {known::String.name(), "valueOf", descriptor});
  }

  void write_code() {
    const size_t parts = arguments_.size() + texts_.size() - std::ranges::count(texts_, "");
    if (parts == 1 && arguments_.size() == 1) return load_as_string(arguments_[0], "newStringOf");
    if (parts != 2 || !std::ranges::all_of(arguments_, &Argument::is_object)) return write_general_code();
    for (size_t i = 0; i < texts_.size(); i++) {
      if (!texts_[i].empty()) code_.push(texts_[i]);
      if (i < arguments_.size()) load(arguments_[i]);
    }
    call_helper("simpleConcat", format("({0}{0}){1}", object_type, string_type));
  }

  void write_general_code() {
    std::vector<Argument> parts = arguments_;
    for (Argument& part : parts) {
      if (!part.is_object() && !is_floating(part.type)) continue;
      load_as_string(part, "stringOf");
      part.type = BasicType::reference;
      code_.store(part.type, part.local);
    }
    const Argument position{BasicType::long_, next_local_};
    const Argument array{BasicType::reference, next_local_ + 2};
    const bool has_suffix = !texts_.back().empty();
    if (has_suffix) code_.push(texts_.back());
    code_.push_long(length_and_coder_of(texts_));
    for (const Argument& part : parts) {
      load(part);
      call_helper("mix", format("(J{})J", part.descriptor(string_type)));
    }
    code_.op(dup2);
    code_.store(position.type, position.local);
    call_helper(has_suffix ? "newArrayWithSuffix" : "newArray", format("({}J)[B", has_suffix ? string_type : ""));
    code_.op(dup);
    code_.store(array.type, array.local);
    load(position);
    for (size_t i = parts.size(); i-- != 0;) {
      load(array);
      load(parts[i]);
      code_.push(texts_[i]);
      call_helper("prepend", format("(J[B{}{})J", parts[i].descriptor(string_type), string_type));
    }
    call_helper("newString", format("([BJ){}", string_type));
  }

  const std::vector<std::string> texts_;
  std::vector<Argument> arguments_;
  uint32_t next_local_ = 0;
  ClassWriter writer_{class_name, static_cast<uint16_t>(class_version_of(options().release))};
  CodeWriter code_ = writer_.new_code();
  bool lacks_helper_ = false;
};

}  // namespace

std::optional<SiteTarget> link_concatenation(const DynamicSite& site) {
  constexpr uint32_t most_slots = 199;  // Releases differ about 200, and refuse more.
  const MethodDescriptor descriptor(site.descriptor.view());
  const auto is_string = [&](uint16_t index) { return site.pool().tag(index) == Tag::string; };
  if (descriptor.result() != string_type || descriptor.parameter_slots() > most_slots) return {};
  if (site.arguments.empty() || !std::ranges::all_of(site.arguments, is_string)) return {};
  const std::vector<std::string_view> parameters = descriptor.parameters();
  std::vector<std::string> texts = texts_of(site, parameters.size());
  return texts.empty() ? std::nullopt : Concatenation(parameters, std::move(texts)).link();
}

}  // namespace vm
