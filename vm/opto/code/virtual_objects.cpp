#include "opto/code/virtual_objects.hpp"

#include <algorithm>

#include "runtime/boxing.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/monitors.hpp"
#include "runtime/objects.hpp"

namespace vm::opto {
namespace {

// A collection that fails still leaves a little room, which the second try finds.
Handle allocate_virtual_object(Klass* klass, int32_t length) {
  const auto allocate = [&] { return klass->is_array() ? new_array(klass, length) : new_instance(klass); };
  try {
    return allocate();
  } catch (const JavaException&) {
    take_pending_exception();
    return allocate();
  }
}

}  // namespace

VirtualObjects::VirtualObjects(const SiteTable& table, const CodeSite& site, const Slot* return_slot) {
  const std::span<const SiteObject> listed = table.objects_at(site);
  for (const SiteObject& each : listed) {
    const ObjectShape& shape = table.shapes[each.shape];
    objects_.push_back({each.shape, shape.klass, shape.length, each.locks});
  }
  for (size_t i = 0; i < listed.size(); i++) {
    Pending& object = objects_[i];
    const ValuePlace* places = &table.places[listed[i].first_place];
    const auto origin = from_slot<int32_t>(table.value_at(places[ObjectStateNode::origin_operand], return_slot));
    object.is_wanted = static_cast<ObjectOrigin>(origin) == ObjectOrigin::not_made;
    object.handle = from_slot<Handle>(table.value_at(places[ObjectStateNode::real_operand], return_slot));
    places += ObjectStateNode::first_field_operand;
    for (const MemoryPlace& field : table.shapes[object.shape].fields) {
      const ValuePlace place = *places++;
      const Slot bits = table.value_at(place, return_slot);
      object.fields.push_back({field,
                               field.stored_type == BasicType::reference ? Value(from_slot<Handle>(bits)) : Value(bits),
                               place.is_object() ? std::optional(index_of(place)) : std::nullopt});
    }
  }
}

size_t VirtualObjects::index_of(ValuePlace place) const {
  return std::ranges::find(objects_, place.shape(), &Pending::shape) - objects_.begin();
}

bool VirtualObjects::is_elided(size_t lock) const {
  return std::ranges::any_of(objects_, [&](const Pending& object) { return object.locks.has(lock); });
}

void VirtualObjects::make(std::span<const Slot* const> lockers) {
  for (Pending& object : objects_) {
    if (object.is_wanted) object.handle = allocate_virtual_object(object.klass, object.length);
  }
  for (const Pending& object : objects_) {
    for (const FieldValue& field : object.is_wanted ? object.fields : std::span<const FieldValue>()) {
      store_value(object.handle, field.place.offset, field.place.stored_type,
                  field.object ? Value(objects_[*field.object].handle) : field.value);
    }
  }
  for (const auto& [object, slot] : slots_) *slot = to_slot(objects_[object].handle);
  take_locks(lockers);
}

// Each goes on top of the lock stack, and then down to its place. No other thread knows the object, so none waits.
void VirtualObjects::take_locks(std::span<const Slot* const> lockers) const {
  Thread& thread = Thread::current();
  for (size_t lock = 0; lock < lockers.size(); lock++) {
    const auto object = std::ranges::find_if(objects_, [&](const Pending& each) { return each.locks.has(lock); });
    if (object == objects_.end()) continue;
    lock_object(object->handle,
                low_address(lockers[lock]) | (object->locks.is_of_method(lock) ? LockEntry::for_method : 0));
    ptrdiff_t later = 0;
    for (size_t other = lock + 1; other < lockers.size(); other++) later += is_elided(other) ? 0 : 1;
    std::rotate(thread.locks_top - 1 - later, thread.locks_top - 1, thread.locks_top);
  }
}

}  // namespace vm::opto
