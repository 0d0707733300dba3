// Folds calls whose callee is known: getters, empty constructors, and intrinsics.
#include <optional>
#include <vector>

#include "interp/intrinsics/intrinsic.hpp"
#include "interp/layouts.hpp"
#include "interp/stream.hpp"
#include "interp/translator/block_translator.hpp"
#include "interp/translator/operation.hpp"
#include "loader/access.hpp"

namespace vm {
namespace {

using enum Bytecode;

bool starts_with(const Code& code, Bytecode first, Bytecode second) {
  return code.at(0).code() == first && code.at(1).code() == second;
}

// Adds the constructors that it would run to `chain`.
bool is_empty_constructor(Method& method, std::vector<const Method*>& chain) {
  constexpr size_t deepest = 8;
  const Code& code = method.code();
  if (!method.is_constructor() || !may_lose_its_frame(method) || chain.size() > deepest) return false;
  chain.push_back(&method);
  if (code.bytes.size() == 1) return code.at(0).code() == return_;
  if (code.bytes.size() != 5 || !starts_with(code, aload_0, invokespecial) || code.at(4).code() != return_)
    return false;
  const std::optional<Quickened> call = try_quicken(method, code.at(1));
  return call && call->sole_target != nullptr && is_empty_constructor(*call->sole_target, chain);
}

// If the method only returns a field of its receiver, the read of that field.
std::optional<Quickened> read_of_getter(Method& method) {
  const Code& code = method.code();
  if (code.bytes.size() != 5 || method.flags().is_static() || method.argument_slots() != 1 || code.handler_count != 0 ||
      !starts_with(code, aload_0, getfield) || !code.at(4).info().returns_value()) {
    return {};
  }
  const std::optional<Quickened> read = try_quicken(method, code.at(1));
  const bool is_whole =
      read && read->field->type == method.signature().result_type() && !read->field->flags.is_volatile();
  return is_whole ? read : std::nullopt;
}

FixedWords words_of_shortcut(const Replacement& replacement, const Method& callee, layout::FrameOffset callee_frame) {
  const auto offset_of = [&](const char* field) { return callee.holder()->find_field(Symbol::of(field))->offset; };
  const layout::Shortcut call{low_address(&callee), callee_frame};
  if (replacement.first_field == nullptr) return call;
  if (replacement.second_field == nullptr) return layout::FieldShortcut{call, offset_of(replacement.first_field)};
  return layout::StringShortcut{call, offset_of(replacement.first_field), offset_of(replacement.second_field)};
}

}  // namespace

// An accessor for deserialisation may construct any subclass of the constructor's class.
bool may_construct_finalizable(const Method& caller, const Method& constructor) {
  return constructor.holder()->registers_instances() || (caller.is_constructor() && caller.is_overridden()) ||
         is_reflection_accessor(caller.holder());
}

bool may_lose_its_frame(const Method& callee) {
  return !callee.flags().is_synchronized() && callee.holder()->state >= ClassState::linked && may_skip_bytecode(callee);
}

bool BlockTranslator::fold_call(Method& callee) {
  if (!may_lose_its_frame(callee)) return false;
  std::vector<const Method*>& folded = program_.folded_methods;
  if (uses(Technique::intrinsics) && fold_intrinsic(callee)) {
    folded.push_back(&callee);
    return true;
  }
  if (!uses(Technique::call_folding)) return false;
  std::vector<const Method*> chain;
  if (is_empty_constructor(callee, chain) && !may_construct_finalizable(method_, callee)) {
    folded.insert(folded.end(), chain.begin(), chain.end());
    stack_.drop(callee.argument_slots());
    return true;
  }
  const std::optional<Quickened> read = read_of_getter(callee);
  if (read && !fold_field_read(*read->field)) {
    const TemplateId id = read->field->type == BasicType::boolean ? Quick::get_low_bit : read->id;
    stack_.apply(id, {BasicType::reference}, read->field->type).words = layout::InstanceField{read->field->offset};
  }
  if (read) folded.push_back(&callee);
  return read.has_value();
}

bool BlockTranslator::fold_intrinsic(const Method& callee) {
  const Replacement& replacement = intrinsic_of(callee).replacement;
  if (replacement.kind == Replacement::Kind::none) return false;
  const BasicType result = callee.signature().result_type();
  if (replacement.kind == Replacement::Kind::same_bits) {
    stack_.reinterpret_top(result);
    return true;
  }
  std::vector<BasicType> operands;
  if (!callee.flags().is_static()) operands.push_back(BasicType::reference);
  callee.signature().for_each_parameter(
      [&](std::string_view parameter) { operands.push_back(basic_type_of(parameter[0])); });
  const TemplateId id = template_named(replacement.template_name);
  if (template_of(id).has(Template::calls)) prepare_to_end_run(callee.argument_slots());
  Operation& operation = stack_.apply(id, operands, result);
  if (result == BasicType::void_) operation.result = unused_result();
  operation.words = words_of_shortcut(replacement, callee, callee_frame_offset());
  return true;
}

}  // namespace vm
