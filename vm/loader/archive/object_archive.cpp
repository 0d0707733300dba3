#include "loader/archive/object_archive.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "heap/object_references.hpp"
#include "loader/loading.hpp"
#include "runtime/objects.hpp"
#include "runtime/runtime.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

// An object that is written by name. Its class is a number in the record's list of classes.
struct Named {
  enum class Kind : uint32_t { mirror, static_value, string };

  Kind kind;
  uint32_t number;  // Of the object: what references to it hold.
  uint32_t klass = 0;
  uint32_t offset = 0;  // Of the static.
  uint32_t hash_bits = 0;
};

// In a copy, the header's first word is the number of its class. Each reference is a number too, and 0 is null.
struct Copied {
  uint32_t number;
  uint32_t start;  // Among the words of all copies.
};

uint32_t hash_bits_of(Object* object) { return object->mark() >> Mark::hash_shift << Mark::hash_shift; }

bool can_be_named(Klass* klass) { return klass->loader().is_boot() && !klass->element_class()->is_hidden(); }

// Each of the others is known to some part of the VM, which a copy would not be.
bool can_be_copied(Klass* klass) {
  return can_be_named(klass) && !klass->is_reference_class() && !klass->has_finalizer() &&
         !klass->is_subtype_of(known::Thread);
}

// Such as ModuleLayer.EMPTY_LAYER. That is not final, so that HotSpot's archive can fill it.
bool is_constant_object(const Field& field) {
  if (!field.flags.is_static() || field.type != BasicType::reference) return false;
  return field.flags.is_final() || field.holder->name() == class_name_of_descriptor(field.descriptor.view());
}

class ObjectWriter {
 public:
  explicit ObjectWriter(const ArchiveRules& rules) : forgotten_(rules.forgotten) {
    constexpr size_t usual_count = 16'000;
    numbers_.reserve(usual_count);
    for (Klass* klass : LoaderData::boot().classes()) {
      // The VM's own fields hold addresses.
      for (const Field& field : klass->fields()) {
        if (field.is_injected()) forgotten_.push_back(&field);
      }
      if (!klass->is_initialized() || !can_be_named(klass) || rules.is_client(*klass)) continue;
      for (const Field& field : klass->fields()) {
        if (is_constant_object(field)) statics_.try_emplace(klass->mirror().get<Ref>(field.offset), &field);
      }
    }
  }

  bool write(RecordWriter& out, std::span<const Handle> roots) {
    std::vector<uint32_t> root_numbers;
    for (const Handle root : roots) root_numbers.push_back(number_of(root.ref()));
    // The list grows meanwhile.
    for (uint32_t number = 1; number < objects_.size(); number++) {
      if (!add(Object::at(objects_[number]), number)) return false;
    }
    out.word(classes_.size());
    for (const Klass* klass : classes_) out.text(klass->name().view());
    out.word(objects_.size());
    out.list<Named>(named_);
    for (const std::string& text : strings_) out.text(text);
    out.list<Copied>(copied_);
    out.list<uint32_t>(words_);
    out.list<uint32_t>(root_numbers);
    return true;
  }

 private:
  uint32_t number_of(Ref object) {
    const auto [entry, is_new] = numbers_.try_emplace(object, objects_.size());
    if (is_new) objects_.push_back(object);
    return entry->second;
  }

  uint32_t number_of(Klass* klass) {
    const auto [entry, is_new] = class_numbers_.try_emplace(klass, classes_.size());
    if (is_new) classes_.push_back(klass);
    return entry->second;
  }

  bool add(Object* object, uint32_t number) {
    const HandleScope scope;
    Klass* klass = object->klass();
    const auto name = [&](Named::Kind kind, Klass* holder, uint32_t offset) {
      named_.push_back({kind, number, number_of(holder), offset, hash_bits_of(object)});
      return can_be_named(holder);
    };
    if (klass->shape == Shape::mirror) {
      Klass* mirrored = Klass::of_mirror(object);
      return !mirrored->is_primitive() && name(Named::Kind::mirror, mirrored, 0);
    }
    if (klass == known::String && is_interned(object->ref())) {
      strings_.push_back(string_text(Handle(object->ref())));
      return name(Named::Kind::string, klass, 0);
    }
    if (const auto found = statics_.find(object->ref()); found != statics_.end())
      return name(Named::Kind::static_value, found->second->holder, found->second->offset);
    copy(object, number);
    return can_be_copied(klass);
  }

  static bool is_interned(Ref string) {
    return Runtime::get().strings.find_or_add(StringContent::of(string), {}).first.ref() == string;
  }

  void copy(Object* object, uint32_t number) {
    Klass* klass = object->klass();
    const auto start = static_cast<uint32_t>(words_.size());
    copied_.push_back({number, start});
    words_.insert(words_.end(), &object->field<uint32_t>(0), &object->field<uint32_t>(object->size()));
    auto* copy = reinterpret_cast<Object*>(&words_[start]);
    for (const Field* field : forgotten_) {
      if (klass->is_subtype_of(field->holder)) std::memset(copy->bytes() + field->offset, 0, size_of(field->type));
    }
    for_each_reference(copy, klass, [&](Ref& reference) { reference = Ref{number_of(reference)}; });
    copy->field<uint32_t>(Object::klass_offset) = number_of(klass);
    copy->field<uint32_t>(Object::mark_offset) = hash_bits_of(object);
  }

  std::vector<const Field*> forgotten_;
  std::unordered_map<Ref, const Field*> statics_;
  std::vector<Ref> objects_{Ref::null};
  std::unordered_map<Ref, uint32_t> numbers_{{Ref::null, 0}};
  std::vector<Klass*> classes_;
  std::unordered_map<Klass*, uint32_t> class_numbers_;
  std::vector<Named> named_;
  std::vector<std::string> strings_;
  std::vector<Copied> copied_;
  std::vector<uint32_t> words_;
};

Handle find_named(const Named& named, Klass* klass, RecordReader& in) {
  if (named.kind == Named::Kind::string) return intern_string(in.text());
  if (named.kind == Named::Kind::mirror) return klass->mirror();
  initialize_class(klass);
  return klass->mirror().get_ref(named.offset);
}

bool takes_hash(Handle object, uint32_t hash_bits) {
  if (hash_bits == 0) return true;
  if (hash_bits_of(object.operator->()) == 0) object->mark() |= hash_bits;
  return hash_bits_of(object.operator->()) == hash_bits;
}

}  // namespace

bool write_objects(RecordWriter& out, std::span<const Handle> roots, const ArchiveRules& rules) {
  return ObjectWriter(rules).write(out, roots);
}

std::optional<ReadObjects> read_objects(RecordReader& in) {
  std::vector<Klass*> classes(in.word());
  for (Klass*& klass : classes) klass = load_class(LoaderData::boot(), Symbol::of(in.text()));
  std::vector<Handle> objects(in.word());
  for (const Named& named : in.list<Named>()) {
    objects[named.number] = find_named(named, classes[named.klass], in);
    if (!objects[named.number] || !takes_hash(objects[named.number], named.hash_bits)) return {};
  }

  // The collector may run while they are allocated, so they are filled only afterwards.
  const std::span<const Copied> copies = in.list<Copied>();
  const std::span<const uint32_t> words = in.list<uint32_t>();
  std::vector<bool> has_instances(classes.size());
  for (const auto [number, start] : copies) {
    Klass* klass = classes[words[start]];
    has_instances[words[start]] = true;
    const auto length = [&, at = start] {
      return static_cast<int32_t>(words[at + Object::length_offset / sizeof(uint32_t)]);
    };
    objects[number] = klass->is_array() ? new_array(klass, length()) : new_instance(klass);
  }
  for (const auto [number, start] : copies) {
    Object* object = objects[number].operator->();
    const size_t size = size_of(object, object->klass());
    std::memcpy(object->bytes() + Object::mark_offset, &words[start + 1], size - Object::mark_offset);
    for_each_reference(object, object->klass(),
                       [&](Ref& reference) { reference = objects[static_cast<uint32_t>(reference)].ref(); });
    object->remember(0, size);
  }

  ReadObjects read;
  for (const uint32_t number : in.list<uint32_t>()) read.roots.push_back(objects[number]);
  for (size_t i = 0; i < classes.size(); i++) {
    if (has_instances[i]) read.classes.push_back(classes[i]);
  }
  return read;
}

}  // namespace vm
