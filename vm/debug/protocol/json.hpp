#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <typeinfo>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

// For a message that has no members.
#define CODELET_EMPTY_MESSAGE(Type)                                      \
  inline void to_json(nlohmann::json& /*out*/, const Type& /*value*/) {} \
  inline void from_json(const nlohmann::json& /*in*/, std::add_lvalue_reference_t<Type> /*value*/) {}

namespace vm::debugger {

using Json = nlohmann::json;

// Both ends of a channel are the same program, so a type's name is enough to tell messages apart.
struct Message {
  template <typename Body>
  static Message of(const Body& body) {
    return {typeid(Body).name(), body};
  }
  template <typename Body>
  bool is() const {
    return kind == typeid(Body).name();
  }
  template <typename Body>
  Body as() const {
    return body.get<Body>();
  }

  std::string kind;
  Json body;
};

}  // namespace vm::debugger
