// The layout of each record is that of HPROF 1.0.2, as the JDK's HeapHprofBinWriter documents it.
#include "service/heap/hprof_writer.hpp"

#include <algorithm>
#include <cstdio>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "object/known_releases.hpp"
#include "runtime/frames.hpp"
#include "service/heap/heap_walk.hpp"
#include "service/heap/hprof_stream.hpp"

namespace vm::hprof {
namespace {

constinit KnownClass array_list{"java/util/ArrayList"};
constinit KnownField list_elements{array_list, "elementData"};
constinit KnownField list_size{array_list, "size"};
constinit KnownField classes_of_loader{known::ClassLoader, "classes"};

// Objects and classes name the trace of their allocation, which is not known. This one has no frames.
constexpr uint32_t empty_trace = 1;
constexpr int32_t native_line = -3;
constexpr size_t object_header_size = sizeof(Id) + sizeof(empty_trace);

// Readers work out the sizes of objects and of references from the distances between ids.
Id id_of(Ref object) { return static_cast<Id>(object) << ref_shift; }
Id id_of(const Klass* klass) { return id_of(class_object_of(klass)); }

// The primitives have the numbers of `newarray` here too.
uint8_t code_of(BasicType type) { return type == BasicType::reference ? 2 : static_cast<uint8_t>(type); }
size_t dumped_size(BasicType type) { return type == BasicType::reference ? sizeof(Id) : size_of(type); }

uint32_t trace_of(uint32_t thread_serial) { return empty_trace + thread_serial; }

// An Object[] that is not in the heap, and stands for references that the VM holds elsewhere.
struct StandIn {
  Id id;
  std::vector<Ref> elements;
};

// Shown as a static, with a name in angle brackets, which readers take for the VM's own.
struct HiddenReference {
  Id name;
  Id target;
};

struct ClassLayout {
  uint32_t serial = 0;
  std::vector<const Field*> statics;
  std::vector<const Field*> fields;  // Of an instance: this class's, then its superclass's, and so on.
  size_t own_fields = 0;
  uint32_t instance_size = 0;
  std::vector<HiddenReference> hidden;
};

class Writer {
 public:
  Writer(DumpFile& file, bool is_for_out_of_memory)
      : out_(file),
        error_constructor_(is_for_out_of_memory ? known::OutOfMemoryError->find_method("<init>"_symbol, "()V"_symbol)
                                                : nullptr) {}

  // Names come first, so that the file can be read in one pass.
  void run() {
    out_.write(Record::trace, empty_trace, uint32_t{0}, uint32_t{0});
    for_each_loaded_class([this](Klass* klass) { declare_class(klass); });
    LoaderData::for_each([this](LoaderData& data) { make_stand_ins(data); });
    Thread::for_each([this](const Thread& thread) {
      if (is_visible_to_java(thread)) write_trace(thread);
    });

    for_each_loaded_class([this](Klass* klass) { write_class(klass); });
    for_each_object([this](Object* object) { write_object(object); });
    for (const StandIn& array : stand_ins_) write_references(array.id, object_array_, array.elements);
    for_each_heap_root([this](const HeapRoot& root) { write_root(root); });
    for (const Id array : rooted_stand_ins_) out_.write(Entry::unknown_root, array);
    out_.finish();
  }

 private:
  // Before the heap's first entry, this also writes a string that is new.
  Id name(std::string_view text) {
    const auto [entry, is_new] = names_.try_emplace(std::string(text), names_.size() + 1);
    if (is_new) {
      out_.begin(Record::string, sizeof(Id) + text.size());
      out_.put(entry->second);
      out_.put_bytes(text);
    }
    return entry->second;
  }

  void declare_class(Klass* klass) {
    ClassLayout& layout = layouts_[klass];
    layout.serial = static_cast<uint32_t>(layouts_.size());
    out_.write(Record::load_class, layout.serial, id_of(klass), empty_trace, name(klass->name().view()));
    for (Klass* holder = klass; holder != nullptr; holder = holder->super()) {
      for (const Field& field : holder->fields()) {
        if (field.is_injected()) continue;
        if (holder == klass) name(field.name.view());
        if (!field.flags.is_static()) {
          layout.fields.push_back(&field);
          layout.instance_size += dumped_size(field.type);
        } else if (holder == klass) {
          layout.statics.push_back(&field);
        }
      }
      if (holder == klass) layout.own_fields = layout.fields.size();
    }
    note_fields_of_class_object(klass, layout);
  }

  // HPROF has no place for these, though a ClassValue, say, can hold much of a heap.
  void note_fields_of_class_object(const Klass* klass, ClassLayout& layout) {
    const Handle mirror = klass->mirror();
    const uint32_t shown_otherwise[] = {known::class_loader, *known::class_signers, *known::class_protection_domain};
    for (const Field& field : mirror.klass()->fields()) {
      if (field.flags.is_static() || field.type != BasicType::reference) continue;
      const auto target = mirror.get<Ref>(field.offset);
      if (target == Ref::null || std::ranges::count(shown_otherwise, field.offset) != 0) continue;
      layout.hidden.push_back({name(format("<{}>", field.name.view())), id_of(target)});
    }
  }

  // Their ids lie past the heap.
  Id add_stand_in(std::vector<Ref> elements) {
    const Id id = next_stand_in_;
    next_stand_in_ += object_array_->array_size(elements.size());
    stand_ins_.push_back({id, std::move(elements)});
    return id;
  }

  // Readers expect a loader's classes in its `classes` list, which this VM leaves empty. The objects that those classes
  // have linked to hang on the first of them, or are roots if they are never unloaded.
  void make_stand_ins(LoaderData& data) {
    std::vector<Klass*> classes = data.classes();
    std::erase_if(classes, [](const Klass* klass) { return !klass->has_mirror() || !klass->has_file(); });
    std::vector<Ref> linked;
    for_each_linked_object(data, [&](Ref object) { linked.push_back(object); });
    if (data.is_pinned() && !linked.empty())
      rooted_stand_ins_.push_back(add_stand_in(std::move(linked)));
    else if (!linked.empty() && !classes.empty()) {
      layouts_[classes.front()].hidden.push_back({name("<resolved_references>"), add_stand_in(std::move(linked))});
    }

    if (data.is_boot() || &data.loader() != &data || classes.empty()) return;
    std::vector<Ref> mirrors(classes.size());
    std::ranges::transform(classes, mirrors.begin(), class_object_of);
    class_lists_[data.loader_object().get<Ref>(classes_of_loader)] = stand_ins_.size();
    add_stand_in(std::move(mirrors));
  }

  // Readers know the thread that ran out of memory by the error's constructor on top of its stack.
  bool shows_error_frame(const Thread& thread) const {
    return error_constructor_ != nullptr && &thread == &Thread::current();
  }

  void write_trace(const Thread& thread) {
    const Id first = last_frame_ + 1;
    if (shows_error_frame(thread)) write_frame(*error_constructor_, 0);
    for (FrameIterator frames(StackView::whole(thread)); !frames.done(); frames.next())
      write_frame(*frames->method, frames->bci());
    const auto serial = static_cast<uint32_t>(thread_serials_.size() + 1);
    const auto count = static_cast<uint32_t>(last_frame_ + 1 - first);
    thread_serials_[&thread] = serial;
    out_.begin(Record::trace, 3 * sizeof(uint32_t) + count * sizeof(Id));
    out_.put(trace_of(serial), serial, count);
    for (Id frame = first; frame <= last_frame_; frame++) out_.put(frame);
  }

  void write_frame(const Method& method, int bci) {
    const Symbol source = source_file(method.file());
    const Id names[] = {name(method.name().view()), name(method.descriptor().view()),
                        name(source ? source.view() : "")};
    const int32_t line = method.flags().is_native() ? native_line : method.line_number_at(bci);
    out_.write(Record::frame, ++last_frame_, names[0], names[1], names[2], layouts_[method.holder()].serial, line);
  }

  void put_field(Object* holder, const Field& field) {
    if (field.type == BasicType::reference) return out_.put(id_of(holder->field<Ref>(field.offset)));
    const uint64_t bits = primitive_bits(holder, field);
    out_.put_values(reinterpret_cast<const uint8_t*>(&bits), size_of(field.type), 1);
  }

  void write_class(Klass* klass) {
    const ClassLayout& layout = layouts_[klass];
    const auto fields = std::span(layout.fields).first(layout.own_fields);
    const auto hidden =
        std::span(layout.hidden).first(std::min(layout.hidden.size(), UINT16_MAX - layout.statics.size()));
    const size_t static_count = layout.statics.size() + hidden.size();
    size_t size = object_header_size + 6 * sizeof(Id) + sizeof(layout.instance_size) + 3 * sizeof(uint16_t) +
                  (static_count + fields.size()) * (sizeof(Id) + 1) + hidden.size() * sizeof(Id);
    for (const Field* field : layout.statics) size += dumped_size(field->type);

    const ClassContext context(klass);
    constexpr Id reserved = 0;
    constexpr uint16_t constants = 0;
    out_.begin(Entry::class_, size);
    out_.put(id_of(klass), empty_trace, id_of(klass->super()), id_of(context.loader), id_of(context.signers),
             id_of(context.protection_domain), reserved, reserved, layout.instance_size, constants);
    out_.put(static_cast<uint16_t>(static_count));
    for (const Field* field : layout.statics) {
      out_.put(name(field->name.view()), code_of(field->type));
      put_field(Object::at(class_object_of(klass)), *field);
    }
    for (const HiddenReference& each : hidden) out_.put(each.name, code_of(BasicType::reference), each.target);
    out_.put(static_cast<uint16_t>(fields.size()));
    for (const Field* field : fields) out_.put(name(field->name.view()), code_of(field->type));
  }

  void write_object(Object* object) {
    const Klass* klass = object->klass();
    if (klass->shape == Shape::primitive_array) {
      write_primitives(object);
    } else if (klass->shape == Shape::reference_array) {
      write_references(id_of(object->ref()), klass, {object->elements<Ref>(), static_cast<size_t>(object->length())});
    } else if (class_described_by(object) == nullptr) {
      write_instance(object);
    }
  }

  void write_instance(Object* object) {
    const ClassLayout& layout = layouts_[object->klass()];
    out_.begin(Entry::instance, object_header_size + sizeof(Id) + sizeof(layout.instance_size) + layout.instance_size);
    out_.put(id_of(object->ref()), empty_trace, id_of(object->klass()), layout.instance_size);
    const auto list = object->klass() == list_class_ ? class_lists_.find(object->ref()) : class_lists_.end();
    for (const Field* field : layout.fields) {
      if (list != class_lists_.end() && field->offset == list_elements) {
        out_.put(stand_ins_[list->second].id);
      } else if (list != class_lists_.end() && field->offset == list_size) {
        out_.put(static_cast<uint32_t>(stand_ins_[list->second].elements.size()));
      } else {
        put_field(object, *field);
      }
    }
  }

  // Writes an array's header up to its length, and returns that. `type_size` bytes and the elements must follow.
  uint32_t begin_array(Entry entry, Id id, const Klass* klass, size_t length, size_t type_size) {
    const size_t header_size = object_header_size + sizeof(uint32_t) + type_size;
    const size_t element_size = dumped_size(klass->element_type);
    const size_t count = std::min(length, (Stream::largest_body - header_size) / element_size);
    if (count < length) {
      std::fprintf(stderr, "vm: warning: HPROF has room for only the first %zu of an array's %zu elements.\n", count,
                   length);
    }
    out_.begin(entry, header_size + count * element_size);
    out_.put(id, empty_trace, static_cast<uint32_t>(count));
    return static_cast<uint32_t>(count);
  }

  void write_primitives(Object* array) {
    const BasicType type = array->klass()->element_type;
    const uint32_t count = begin_array(Entry::primitive_array, id_of(array->ref()), array->klass(), array->length(), 1);
    out_.put(code_of(type));
    out_.put_values(array->elements<uint8_t>(), size_of(type), count);
  }

  void write_references(Id id, const Klass* klass, std::span<const Ref> elements) {
    const uint32_t count = begin_array(Entry::object_array, id, klass, elements.size(), sizeof(Id));
    out_.put(id_of(klass));
    for (const Ref element : elements.first(count)) out_.put(id_of(element));
  }

  void write_root(const HeapRoot& root) {
    using Kind = HeapRoot::Kind;
    const Id id = id_of(root.object);
    const uint32_t thread = root.thread != nullptr ? thread_serials_[root.thread] : 0;
    const int32_t depth = root.depth + (root.depth != HeapRoot::no_frame && shows_error_frame(*root.thread) ? 1 : 0);
    switch (root.kind) {
      case Kind::jni_global: return out_.write(Entry::jni_global_root, id, Id{++last_global_});
      case Kind::system_class: return out_.write(Entry::sticky_class_root, id);
      case Kind::thread: return out_.write(Entry::thread_root, id, thread, trace_of(thread));
      case Kind::java_frame: return out_.write(Entry::java_frame_root, id, thread, depth);
      case Kind::jni_local: return out_.write(Entry::jni_local_root, id, thread, depth);
      case Kind::monitor: return out_.write(Entry::monitor_root, id);
      case Kind::other: return out_.write(Entry::unknown_root, id);
    }
  }

  Stream out_;
  // These are found before the world stops.
  const Method* const error_constructor_;  // Null unless the dump is for an OutOfMemoryError.
  const Klass* const list_class_ = array_list;
  const Klass* const object_array_ = known::Object->array_class;

  std::unordered_map<std::string, Id> names_;
  std::unordered_map<const Klass*, ClassLayout> layouts_;
  std::unordered_map<const Thread*, uint32_t> thread_serials_;
  std::vector<StandIn> stand_ins_;
  std::vector<Id> rooted_stand_ins_;
  std::unordered_map<Ref, size_t> class_lists_;  // A loader's list, and the index of its elements' stand-in.
  Id next_stand_in_ = heap_reach;
  Id last_frame_ = 0;
  Id last_global_ = 0;
};

}  // namespace
}  // namespace vm::hprof

namespace vm {

void write_hprof(DumpFile& file, bool live_only, bool is_for_out_of_memory) {
  hprof::Writer writer(file, is_for_out_of_memory);
  with_stopped_heap(live_only, [&] { writer.run(); });
}

}  // namespace vm
