#pragma once

#include <cstdint>

namespace vm {

struct AccessFlags {
  static constexpr uint16_t public_ = 0x1, private_ = 0x2, protected_ = 0x4, static_ = 0x8, final_ = 0x10, super = 0x20,
                            synchronized_ = 0x20, volatile_ = 0x40, bridge = 0x40, transient = 0x80, varargs = 0x80,
                            native = 0x100, interface = 0x200, abstract = 0x400, strict = 0x800, synthetic = 0x1000,
                            annotation = 0x2000, enum_ = 0x4000, module = 0x8000;

  bool has(uint16_t any_of) const { return (bits & any_of) != 0; }
  bool is_public() const { return has(public_); }
  bool is_private() const { return has(private_); }
  bool is_protected() const { return has(protected_); }
  bool is_package_private() const { return !has(public_ | private_ | protected_); }
  bool is_static() const { return has(static_); }
  bool is_final() const { return has(final_); }
  bool is_synchronized() const { return has(synchronized_); }
  bool is_volatile() const { return has(volatile_); }
  bool is_native() const { return has(native); }
  bool is_interface() const { return has(interface); }
  bool is_abstract() const { return has(abstract); }

  uint16_t bits = 0;
};

}  // namespace vm
