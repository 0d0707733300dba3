#include "jdk/binding/jni_binding.hpp"

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace vm {

bool JniBinding::operator<(const JniBinding& other) const {
  return std::tie(function, is_static, result_type, signature) <
         std::tie(other.function, other.is_static, other.result_type, other.signature);
}

void* JniBindings::binding_for(const Method& method, void* function) {
  using Kind = NativeParameter::Kind;
  const bool is_static = method.flags().is_static();
  std::vector<NativeParameter> parameters;
  uint32_t slot = is_static ? 0 : 1;
  const std::string_view result = method.signature().for_each_parameter([&](std::string_view parameter) {
    const BasicType type = basic_type_of(parameter[0]);
    // The collector updates a reference's slot, so its address serves as the jobject.
    const Kind kind = type == BasicType::reference ? Kind::cell : is_floating(type) ? Kind::floating : Kind::integer;
    parameters.push_back({static_cast<uint8_t>(slot), kind});
    slot += slots_of(type);
  });
  const BasicType result_type = basic_type_of(result[0]);
  JniBinding binding{function, is_static, result_type, {parameters, is_floating(result_type)}};
  const std::lock_guard lock(mutex_);
  return const_cast<JniBinding*>(&*bindings_.insert(std::move(binding)).first);
}

}  // namespace vm
