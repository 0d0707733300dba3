// JVMTI: breakpoints and watches.
#include "service/jvmti/debugging/stops.hpp"

#include <algorithm>

#include "service/jvmti/call.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

bool may_reach(const Method& body, Instruction instruction, const Stops::Watch& watch) {
  const Field& field = *watch.field;
  if (instruction.kind() != (watch.is_for_writes ? BytecodeKind::field_store : BytecodeKind::field_load)) return false;
  const ConstantPool& pool = body.pool();
  const NameAndType named = pool.name_and_type(instruction.pool_index());
  if (named.name != field.name || named.descriptor != field.descriptor) return false;
  const bool is_inherited = !field.flags.is_private() && !field.holder->flags().is_final();
  return is_inherited || pool.class_name(pool.class_index(instruction.pool_index())) == field.holder->file().name;
}

bool may_reach_anywhere(const Method& body, const Stops::Watch& watch) {
  for (const Instruction instruction : body.code().instructions()) {
    if (may_reach(body, instruction, watch)) return true;
  }
  return false;
}

void add_methods_that_may_reach(const Stops::Watch& watch, MethodSet& methods) {
  LoaderData::for_each([&](LoaderData& data) {
    for (const Klass* klass : data.classes()) {
      klass->for_each_body([&](const Method& body) {
        if (may_reach_anywhere(body, watch)) methods.insert(&body.identity());
      });
    }
  });
}

bool is_same_watch(const Stops::Watch& left, const Stops::Watch& right) {
  return left.environment == right.environment && left.field == right.field &&
         left.is_for_writes == right.is_for_writes;
}

uint32_t checked_bci(const Method& method, jlocation location) {
  for (const Instruction instruction : method.current().code().instructions()) {
    if (instruction.bci() == location) return instruction.bci();
  }
  throw Error{JVMTI_ERROR_INVALID_LOCATION};
}

template <auto change>
void change_breakpoint(const Environment& environment, jmethodID id, jlocation location) {
  const Method& method = checked_method(id);
  require(!is_obsolete_id(id), JVMTI_ERROR_INVALID_METHODID);
  Observer::get().change_stops(
      [&](Stops& stops) { return (stops.*change)(environment, method, checked_bci(method, location)); });
}

template <auto change, bool is_for_writes>
void change_watch(const Environment& environment, Klass& /*klass*/, const Field& field) {
  Observer::get().change_stops([&](Stops& stops) { return (stops.*change)({&environment, &field, is_for_writes}); });
}

}  // namespace

template <typename Predicate>
MethodSet Stops::remove_breakpoints_if(Predicate is_removed) {
  MethodSet changed;
  std::erase_if(breakpoints_, [&](const auto& each) {
    if (is_removed(*each.first, each.second)) changed.insert(each.first);
    return is_removed(*each.first, each.second);
  });
  return changed;
}

template <typename Predicate>
MethodSet Stops::remove_watches_if(Predicate is_removed) {
  MethodSet changed;
  std::erase_if(watches_, [&](const Watch& each) {
    if (is_removed(each)) add_methods_that_may_reach(each, changed);
    return is_removed(each);
  });
  return changed;
}

MethodSet Stops::add_breakpoint(const Environment& environment, const Method& method, uint32_t bci) {
  require(!has_breakpoint(method.current(), bci, &environment), JVMTI_ERROR_DUPLICATE);
  breakpoints_.emplace(&method, Breakpoint{&environment, bci, OwnedRoot(new_global_root(method.holder()->mirror()))});
  return {&method};
}

MethodSet Stops::remove_breakpoint(const Environment& environment, const Method& method, uint32_t bci) {
  require(has_breakpoint(method.current(), bci, &environment), JVMTI_ERROR_NOT_FOUND);
  return remove_breakpoints_if([&](const Method& holder, const Breakpoint& each) {
    return &holder == &method && each.environment == &environment && each.bci == bci;
  });
}

MethodSet Stops::remove_breakpoints_in(const Klass& klass) {
  return remove_breakpoints_if(
      [&](const Method& method, const Breakpoint& /*each*/) { return method.holder() == &klass; });
}

MethodSet Stops::add_watch(Watch watch) {
  require(!has_watch(watch), JVMTI_ERROR_DUPLICATE);
  watches_.push_back({watch, OwnedRoot(new_global_root(watch.field->holder->mirror()))});
  MethodSet changed;
  add_methods_that_may_reach(watch, changed);
  return changed;
}

MethodSet Stops::remove_watch(Watch watch) {
  require(has_watch(watch), JVMTI_ERROR_NOT_FOUND);
  return remove_watches_if([&](const Watch& each) { return is_same_watch(each, watch); });
}

MethodSet Stops::remove_those_without_capability() {
  MethodSet changed = remove_breakpoints_if([](const Method& /*method*/, const Breakpoint& each) {
    return !each.environment->has(Capability::breakpoint_events);
  });
  changed.merge(remove_watches_if([](const Watch& each) {
    return !each.environment->has(each.is_for_writes ? Capability::field_modification_events
                                                     : Capability::field_access_events);
  }));
  return changed;
}

bool Stops::has_any_in(const Method& method) const {
  return breakpoints_.contains(&method.identity()) || std::ranges::any_of(watches_, [&](const Watch& watch) {
           return may_reach_anywhere(method.current(), watch) ||
                  (method.is_obsolete() && may_reach_anywhere(method, watch));
         });
}

bool Stops::has_breakpoint(const Method& body, uint32_t bci, const Environment* environment) const {
  const auto [first, end] = breakpoints_.equal_range(&body.identity());
  return !body.is_obsolete() && std::any_of(first, end, [&](const auto& each) {
    return each.second.bci == bci && (environment == nullptr || each.second.environment == environment);
  });
}

bool Stops::has_watch(Watch watch) const {
  return std::ranges::any_of(watches_, [&](const Watch& each) { return is_same_watch(each, watch); });
}

bool Stops::may_be_watched(const Method& body, Instruction instruction) const {
  return std::ranges::any_of(watches_, [&](const Watch& watch) { return may_reach(body, instruction, watch); });
}

void add_stop_functions(FunctionTable& table) {
  using enum Capability;
  table.SetBreakpoint = entry<change_breakpoint<&Stops::add_breakpoint>, when_live, breakpoint_events>;
  table.ClearBreakpoint = entry<change_breakpoint<&Stops::remove_breakpoint>, when_live, breakpoint_events>;
  table.SetFieldAccessWatch = entry<change_watch<&Stops::add_watch, false>, when_live, field_access_events>;
  table.ClearFieldAccessWatch = entry<change_watch<&Stops::remove_watch, false>, when_live, field_access_events>;
  table.SetFieldModificationWatch = entry<change_watch<&Stops::add_watch, true>, when_live, field_modification_events>;
  table.ClearFieldModificationWatch =
      entry<change_watch<&Stops::remove_watch, true>, when_live, field_modification_events>;
}

}  // namespace vm::jvmti
