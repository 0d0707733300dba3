#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "object/klass.hpp"

namespace vm {

// A class file on its way to becoming a class.
struct ClassSource {
  std::vector<uint8_t> bytes;
  std::unique_ptr<ClassFile> parsed = nullptr;  // In place of the bytes, for a class of the runtime image.
  std::string_view name = {};                   // With slashes; empty to take the file's.
  std::string_view origin = {};                 // A URL or the like, for -verbose:class.
  Handle protection_domain = {};
  bool is_from_jdk = false;                                // See Klass::is_from_jdk.
  bool is_written_by_vm = false;                           // It may have names that no class file can.
  bool is_transformed = false;                             // An agent has changed the bytes.
  std::optional<std::vector<uint8_t>> untransformed = {};  // As in a ClassVersion.
};

// For a file that nobody vouches for.
ParseOptions parse_options_of_run();

// JVMS 5.3.5. Neither links nor initialises. Throws JavaException.
Klass* define_class(LoaderData& loader, ClassSource source);

// For the boot loader's own search, in which a thread that loses a race takes the winner's class.
Klass* define_boot_class(ClassSource source);

struct HiddenClassOptions {
  bool is_nestmate = false;
  bool is_strong = false;  // Lives as long as its loader.
  bool honours_vm_annotations = false;
  Handle class_data = {};
};

// In the loader of `lookup`. The result is the Class object, which alone keeps a weak hidden class alive.
Handle define_hidden_class(Klass* lookup, ClassSource source, const HiddenClassOptions& hidden);

}  // namespace vm
