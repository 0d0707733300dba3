// The expansions of Unsafe's loads, stores and compare-and-set.
#include <bit>
#include <utility>

#include "base/settings/options.hpp"
#include "interp/intrinsics/intrinsic.hpp"
#include "opto/parse/parser.hpp"
#include "runtime/shadow_memory.hpp"

namespace vm::opto {
namespace {

// The slots of the arguments, after the Unsafe itself. With a null base, the offset is an address outside the heap.
enum UnsafeArgument : size_t { unsafe_base = 1, unsafe_offset = 2, unsafe_value = 4 };

bool is_unsafe_load(Expansion kind) { return kind == Expansion::load || kind == Expansion::ordered_load; }

}  // namespace

bool Parser::expand_unsafe_access(CallSite& site, Method& callee, Expansion kind) {
  const MethodDescriptor signature = callee.signature();
  const BasicType type =
      is_unsafe_load(kind) ? signature.result_type() : basic_type_of(signature.parameters().back()[0]);
  // The byte may hold any value, which the native turns into 0 or 1.
  if (is_unsafe_load(kind) && type == BasicType::boolean) return false;
  Node* base = site.arguments[unsafe_base];
  if (base->type.is_null() || (base->type.may_be_null && has_trapped(TrapReason::intrinsic))) {
    // Once an access has faulted, call the native, which turns the fault into an exception.
    if (has_trapped(TrapReason::fault) || kind == Expansion::compare_and_set) return false;
    Path in_heap = base->type.is_null() ? Path() : split({Condition::equal}, base, values_.null(), 0.5);
    if (ShadowMemory::exists()) {
      access_with_shadow(site, callee, kind, type);
    } else {
      leave_call(site, access_outside_heap(site, kind, type));
    }
    path_ = std::move(in_heap);
    if (path_.control == nullptr) return true;
  } else {
    check({Condition::not_equal}, base, values_.null(), TrapReason::intrinsic);
  }
  leave_call(site, access_in_heap(site, kind, type));
  return true;
}

// A plain access stays on the control path, but loads from the heap may pass it.
Node* Parser::access_outside_heap(const CallSite& site, Expansion kind, BasicType type) {
  Node* address = site.arguments[unsafe_offset];
  if (is_unsafe_load(kind)) {
    Node* loaded = access_raw(type, address, nullptr);
    if (kind == Expansion::ordered_load) append(Op::barrier, {});
    return loaded;
  }
  access_raw(type, address, site.arguments[unsafe_value]);
  return kind == Expansion::volatile_store ? append(Op::fence, {}) : nullptr;
}

// In a recording or a replay. Where an event has to be written or read, the native makes the access.
void Parser::access_with_shadow(CallSite& site, Method& callee, Expansion kind, BasicType type) {
  const CallTarget native{CallTarget::Dispatch::direct, &callee};
  if (is_floating(type) || type == BasicType::reference) return call(site, native);
  const auto long_constant = [&](auto value) {
    return values_.constant(BasicType::long_, std::bit_cast<int64_t>(value));
  };
  const ShadowMemory& memory = ShadowMemory::get();
  const bool is_real = !options().recording.is_replayed;
  Node* address = site.arguments[unsafe_offset];
  Node* offset = values_.binary(Op::and_, address, long_constant(ShadowMemory::size - 1));
  Node* shadow = values_.binary(Op::add, offset, long_constant(memory.at(0)));
  if (!is_unsafe_load(kind)) {
    if (is_real) access_outside_heap(site, kind, type);
    access_raw(type, shadow, site.arguments[unsafe_value]);
    return leave_call(site, nullptr);
  }
  constexpr float seldom = 0.001F;
  Node* known = access_raw(type, shadow);
  Path usual =
      is_real ? split({Condition::not_equal}, access_raw(type, address), known, seldom)
              : split({Condition::below},
                      values_.binary(Op::sub, access_raw(BasicType::long_, long_constant(&memory.awaited)), address),
                      long_constant(uint64_t{size_of(type)}), seldom);
  call(site, native);
  path_ = std::move(usual);
  if (kind == Expansion::ordered_load) append(Op::barrier, {});
  leave_call(site, known);
}

Node* Parser::access_in_heap(const CallSite& site, Expansion kind, BasicType type) {
  Node* base = site.arguments[unsafe_base];
  // A plain access to the bytes of a buffer is no visible effect.
  const bool is_of_bytes = base->type.klass != nullptr && base->type.klass->is_array() &&
                           base->type.klass->element_type == BasicType::byte && type != BasicType::reference;
  const MemoryPlace place{is_of_bytes && kind == Expansion::store ? alias_of_elements(BasicType::byte) : Alias::any,
                          type};
  Node* offset = site.arguments[unsafe_offset];
  if (is_unsafe_load(kind)) {
    Node* loaded = load_in_order(place, base, offset, Type::any(type));
    if (kind == Expansion::ordered_load) append(Op::barrier, {});
    return loaded;
  }
  Node* value = site.arguments[unsafe_value];
  if (kind == Expansion::compare_and_set) {
    Node* replacement = site.arguments[unsafe_value + slots_of(type)];
    return access(Op::compare_and_swap, place, {base, offset, value, replacement}, Type::range(BasicType::int_, 0, 1));
  }
  store(place, base, offset, value);
  return kind == Expansion::volatile_store ? append(Op::fence, {}) : nullptr;
}

}  // namespace vm::opto
