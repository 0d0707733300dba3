#include "opto/evaluator/observation.hpp"

#include <cmath>
#include <map>

#include "object/klass.hpp"
#include "opto/evaluator/fault.hpp"
#include "runtime/boxing.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/monitors.hpp"
#include "runtime/strings.hpp"

namespace vm::opto {
namespace {

void append(std::string& list, const char* separator, const std::string& item) {
  list += list.empty() ? item : separator + item;
}

// Java does not say which NaN an operation gives.
std::string real_text(double number) { return std::isnan(number) ? "NaN" : format("{}", number); }

// It allocates nothing in the heap, so objects keep their addresses.
class HeapText {
 public:
  std::string of(Value value, BasicType type) {
    switch (type) {
      case BasicType::reference: return of(value.handle());
      case BasicType::float_: return real_text(value.as<float>());
      case BasicType::double_: return real_text(value.as<double>());
      case BasicType::long_: return std::to_string(value.as<int64_t>());
      default: return std::to_string(value.as<int32_t>());
    }
  }

  std::string of_root(Handle root) {
    if (root.klass() != known::Class.get()) return of(root);
    return format("static {}{{{}}}", Klass::of_mirror(root)->external_name(),
                  fields(root, Klass::of_mirror(root), true));
  }

 private:
  std::string of(Handle object) {
    if (!object) return "null";
    Klass* klass = object.klass();
    if (klass == known::String.get()) return format("\"{}\"", string_text(object));
    if (const BasicType type = boxed_type(object); type != BasicType::reference) return of(unbox(object, type), type);
    const auto [known, is_new] = numbers_.try_emplace(object.ref(), numbers_.size());
    if (!is_new) return format("#{}", known->second);
    if (klass->is_array()) return format("[{}]", elements(object));
    if (klass->is_subtype_of(known::Throwable)) {
      const Handle message = object.get_ref(known::throwable_message);
      return message ? format("{}({})", klass->external_name(), string_text(message)) : klass->external_name();
    }
    return format("{}{{{}}}", klass->external_name(), fields(object, klass, false));
  }

  std::string elements(Handle array) {
    const BasicType type = array.klass()->component_class()->value_type();
    std::string text;
    for (size_t i = 0; i < static_cast<size_t>(array.length()); i++)
      append(text, " ", of(load_value(array, Object::elements_offset + i * size_of(type), type), type));
    return text;
  }

  std::string fields(Handle object, Klass* klass, bool wants_static) {
    std::string text;
    for (; klass != nullptr && !klass->loader().is_boot(); klass = wants_static ? nullptr : klass->super()) {
      for (const Field& field : klass->fields()) {
        if (field.flags.is_static() != wants_static) continue;
        append(text, " ",
               format("{}={}", field.name.view(), of(load_value(object, field.offset, field.type), field.type)));
      }
    }
    return text;
  }

  std::map<Ref, size_t> numbers_;
};

}  // namespace

std::string observe(const Method& method, std::span<const Value> roots, const std::function<Value()>& call) {
  Value result;
  Handle exception;
  std::string fault;
  try {
    result = call();
  } catch (const JavaException&) {
    exception = take_pending_exception();
  } catch (const EvaluationFault& error) {
    fault = error.what();
  }
  const Thread& thread = Thread::current();
  const ptrdiff_t locks = thread.locks_top - thread.locks_begin;
  while (thread.locks_top != thread.locks_begin) unlock_entry(thread.locks_top - 1);
  if (!fault.empty()) return "fails at " + fault;

  HeapText heap;
  std::string objects;
  for (const Value& root : roots) {
    if (root.handle()) append(objects, ", ", heap.of_root(root.handle()));
  }
  const BasicType type = method.signature().result_type();
  std::string text = exception                  ? "throws " + heap.of(exception, BasicType::reference)
                     : type == BasicType::void_ ? "returns"
                                                : "returns " + heap.of(result, type);
  if (!objects.empty()) text += " with " + objects;
  return locks == 0 ? text : format("{} holding {} locks", text, locks);
}

}  // namespace vm::opto
