#include "debug/values/expression.hpp"

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/collection_view.hpp"
#include "debug/values/frame_scope.hpp"
#include "debug/values/loaded_classes.hpp"
#include "debug/values/map_lookup.hpp"
#include "debug/values/operands.hpp"
#include "debug/values/simple_contents.hpp"
#include "trace/names.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

// Finds what the names, fields and indices of a tree stand for.
class ExpressionEvaluator {
 public:
  using Node = Expression::Node;

  explicit ExpressionEvaluator(const Scene& scene) : scene_(scene), scope_(scene.frame) {}

  ExpressionOperand operand(const Node& node) { return {node, evaluate(node)}; }

 private:
  // An absent key is an error, but in a comparison it is null, as Map.get() has it.
  enum class AbsentKey { error, null };

  [[noreturn]] static void fail(const Node& node, std::string_view complaint) {
    throw BadCommand(format("{} {}.", node.text, complaint));
  }

  Evaluated evaluate(const Node& node) {
    switch (node.kind) {
      case Node::Kind::constant: return {node.constant};
      case Node::Kind::string: return {.value = TypedValue::of(Ref::null), .literal = node.characters};
      case Node::Kind::object_id: return object_with_id(node);
      case Node::Kind::slot: return local_in_slot(node, node.number);
      case Node::Kind::name:
      case Node::Kind::member: return node.path.empty() ? member(node, operand(*node.left)) : path(node);
      case Node::Kind::index: return indexed(node, AbsentKey::error);
      case Node::Kind::binary: return {binary(node)};
      default: return {apply_unary(node, operand(*node.left))};
    }
  }

  TypedValue binary(const Node& node) {
    if (node.op == BinaryOperator::logical_and)
      return boolean_value(operand(*node.left).truth() && operand(*node.right).truth());
    if (node.op == BinaryOperator::logical_or)
      return boolean_value(operand(*node.left).truth() || operand(*node.right).truth());
    const bool compares = node.op == BinaryOperator::equal || node.op == BinaryOperator::not_equal;
    const auto side = [&](const Node& each) {
      return compares && each.kind == Node::Kind::index ? ExpressionOperand{each, indexed(each, AbsentKey::null)}
                                                        : operand(each);
    };
    const ExpressionOperand left = side(*node.left);
    return apply_binary(node, left, side(*node.right));
  }

  Evaluated object_with_id(const Node& node) const {
    const Ref object = scene_.run.object_with_id(node.number);
    if (object == Ref::null) fail(node, "is not the id of an object that has been shown and is still alive");
    return {TypedValue::of(object)};
  }

  [[noreturn]] void fail_unknown(const Node& node, std::string_view more = {}) const {
    scope_.require_values();
    fail(node,
         format("is no local or field here{}. `locals` lists the locals; compile with javac -g for their names", more));
  }

  Evaluated local_in_slot(const Node& node, uint64_t slot) {
    const std::optional<Evaluated> local = scope_.local_in_slot(slot);
    if (!local) fail_unknown(node);
    return *local;
  }

  std::optional<Evaluated> variable(const std::string& name) {
    // A watch may stop in any method, so its two words go before that one's names.
    if (name == "old" && scene_.old_value) return Evaluated{*scene_.old_value};
    if (name == "new" && scene_.new_value) return Evaluated{*scene_.new_value};
    if (auto local = scope_.local_named(name)) return local;
    if (name == "this") return scope_.receiver();
    if (name == "class") return class_object(scope_.holder());
    if (name == "exception" && scene_.run.exception != Ref::null)
      return Evaluated{TypedValue::of(scene_.run.exception)};
    return scope_.field_named(name);
  }

  static std::optional<Evaluated> class_object(const Klass* klass) {
    if (klass == nullptr || !klass->mirror()) return {};
    return Evaluated{TypedValue::of(klass->mirror().ref())};
  }

  std::optional<Evaluated> class_named_by(const Node& node) const {
    Node::ClassCache& cache = node.class_cache;
    const uint64_t version = loaded_classes_version();
    if (cache.version != version || cache.context != scope_.holder())
      cache = {scope_.holder(), version, class_written_as(node.path, scope_.holder())};
    return class_object(cache.found);
  }

  // As in Java, a variable hides a class of the same name. Nothing if the path may still be the start of a class's
  // name.
  std::optional<Evaluated> start_of_path(const Node& node) {
    if (node.kind == Node::Kind::name) {
      const std::optional<Evaluated> found = variable(node.name);
      return found ? found : class_named_by(node);
    }
    const std::optional<Evaluated> owner = start_of_path(*node.left);
    return owner ? member(node, {*node.left, *owner}) : class_named_by(node);
  }

  Evaluated path(const Node& node) {
    if (const std::optional<Evaluated> found = start_of_path(node)) return *found;
    const Node* first = &node;
    while (first->left) first = first->left.get();
    if (first->name == "exception") fail(*first, "has no value here, since none is being thrown");
    if (first->name == "old" || first->name == "new") fail(*first, "has a value only in the condition of a watch");
    fail_unknown(*first, first == &node ? "" : ", nor does it begin the name of a class that is loaded");
  }

  static Ref object_with_parts(const ExpressionOperand& owner) {
    if (owner.result.literal != nullptr) owner.reject("is a string literal, which has no parts");
    if (!is_object(owner.result.value))
      owner.reject(format("is {}, which has no parts", value_text(owner.result.value)));
    return owner.result.value.ref();
  }

  static std::optional<size_t> size_of_contents(const TypedValue& value) {
    if (const auto collection = CollectionView::of(value)) return collection->size();
    if (const auto text = string_characters(value)) return text->length;
    if (const auto text = builder_characters(value)) return text->length;
    return {};
  }

  Evaluated member(const Node& node, const ExpressionOperand& owner) const {
    const Ref object = object_with_parts(owner);
    Klass& klass = class_of(object);
    Klass* mirrored = class_mirrored_by(object);
    if (mirrored != nullptr) {
      if (node.name == "class") return {owner.result.value};
      if (auto found = static_field(*mirrored, node.name)) return *found;
      if (auto nested = node.path.empty() ? std::nullopt : class_named_by(node)) return *nested;
      fail(node,
           format("is no static field of {}. Print the class to see its statics", escaped(source_name(*mirrored))));
    }
    if (auto found = instance_field(object, klass, node.name)) return *found;
    if (node.name == "length" || node.name == "size") {
      if (const auto size = size_of_contents(owner.result.value))
        return {{BasicType::int_, static_cast<uint32_t>(*size)}};
    }
    if (auto found = static_field(klass, node.name)) return *found;
    fail(node, format("is no field of {}. Print the object to see its fields", escaped(source_name(klass))));
  }

  int64_t index_in(const Node& node) {
    const TypedValue index = unboxed(evaluate(*node.right).value);
    if (!is_integral_type(index.type)) fail(*node.left, "needs a number in brackets, as in [0]");
    return integer_in(index);
  }

  size_t index_below(const Node& node, size_t count) {
    const int64_t index = index_in(node);
    if (static_cast<uint64_t>(index) >= count)
      fail(*node.left, format("has {} elements, and none at {}", count, index));
    return index;
  }

  Evaluated indexed(const Node& node, AbsentKey absent) {
    const Node& left = *node.left;
    if (left.path == "stack" && !scope_.local_named("stack")) {
      scope_.require_values();
      const std::vector<TypedValue>& stack = scope_.values().stack;
      return FrameScope::kept_in_slot(stack[index_below(node, stack.size())]);
    }
    if (left.path == "local" && !variable("local")) return local_in_slot(node, index_in(node));

    const ExpressionOperand owner = operand(left);
    const std::optional<CollectionView> collection = CollectionView::of(TypedValue::of(object_with_parts(owner)));
    if (!collection) owner.reject("is not an array, nor a collection whose layout the debugger knows");
    if (collection->is_map()) {
      const std::optional<Evaluated> found = value_for_key(*collection, evaluate(*node.right));
      if (!found && absent == AbsentKey::error) owner.reject(format("has no key {}", node.right->text));
      return found.value_or(Evaluated{TypedValue::of(Ref::null)});
    }
    const std::vector<CollectionItem> items = collection->items(index_below(node, collection->size()), 1);
    if (items.empty()) owner.reject("is being changed, and that element cannot be reached just now");
    return items[0].value;
  }

  const Scene& scene_;
  FrameScope scope_;
};

}  // namespace

Expression::Expression(const std::string& text) : root_(parse_expression(text)) {}

Evaluated evaluate_part(const Expression::Node& node, const Scene& scene) {
  return ExpressionEvaluator(scene).operand(node).result;
}

Evaluated Expression::evaluate(const Scene& scene) const { return evaluate_part(*root_, scene); }

bool Expression::is_true(const Scene& scene) const { return ExpressionEvaluator(scene).operand(*root_).truth(); }

}  // namespace vm::debugger
