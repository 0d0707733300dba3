#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "base/part.hpp"
#include "loader/boot_sources.hpp"
#include "loader/class_dump.hpp"
#include "loader/module_table.hpp"
#include "loader/polymorphic.hpp"
#include "object/metadata.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

// The loader layer's state. What belongs to one class loader is in its LoaderTables, and to one class in its Linkage.
class Loader : public Part<Loader>, private ClassProvider {
 public:
  // Starts to open the runtime image of options().jdk. Throws std::runtime_error, with a message for the user, if the
  // folder of --dump-classes cannot be used.
  Loader(Metadata& metadata, VmEvents& events);

  // Loads Object, Class and String, and makes the primitive classes, all with their Class objects. Needs a running
  // Thread and the interpreter, but runs no Java code.
  void load_first_classes();

  ClassDump dump;
  BootSources boot_sources;

  // One for all dictionaries, since constraints tie them together.
  std::mutex dictionary_mutex;
  std::atomic<LoaderData*> system_loader;

  std::mutex module_mutex;
  std::atomic<ModuleId> next_module_id = 0;
  // Exists from the first class on, long before Java defines it.
  ModuleRecord& java_base;

  // Shared by all classes, since threads rarely wait for one.
  std::mutex initialization_mutex;
  std::condition_variable some_class_initialized;

  LinkerMethods linkers;
  // java.lang.Class, once it is loaded.
  Klass* class_of_mirrors = nullptr;

  std::atomic<uint64_t> classes_defined = 0;
  std::atomic<uint64_t> hidden_classes_named = 0;
  std::atomic<uint64_t> lambdas_named = 0;
  // -verbose:class, which ClassLoadingMXBean can change. Its times count from `start`.
  std::atomic<bool> reports_classes;
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

 private:
  void create_first_mirrors(Klass* class_class);

  Klass* load_known_class(Symbol name) override;
  Klass* primitive_class(BasicType type) override { return primitive_classes_[static_cast<size_t>(type)]; }
  Klass* make_array_class(Klass* component) override;
  void initialize_class(Klass* klass) override;
  Method* select_method(Klass* receiver, const Selector& selector) override;

  std::array<Klass*, static_cast<size_t>(BasicType::void_) + 1> primitive_classes_{};
};

}  // namespace vm
