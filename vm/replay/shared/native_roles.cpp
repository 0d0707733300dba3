#include "replay/shared/native_roles.hpp"

#include <unistd.h>

#include <string_view>

#include "base/digest.hpp"
#include "base/format.hpp"
#include "object/klass.hpp"
#include "object/known_library.hpp"

namespace vm::replay {
namespace {

// A name that ends in a star stands for all that begin so. The first row that fits counts.
struct RoleRow {
  std::string_view holder;
  std::string_view method;
  NativeRole role;
};

using enum NativeRole;

// clang-format off
constexpr RoleRow role_rows[] = {
    {"java/io/FileOutputStream",                 "write*",                   writes_stream},
    {"sun/nio/ch/FileDispatcherImpl",            "write0",                   writes_buffer},
    {"sun/nio/ch/UnixFileDispatcherImpl",        "write0",                   writes_buffer},
    {"sun/nio/ch/FileDispatcherImpl",            "writev0",                  writes_buffers},
    {"sun/nio/ch/UnixFileDispatcherImpl",        "writev0",                  writes_buffers},
    {"sun/nio/ch/FileChannelImpl",               "transfer*",                transfers},
    {"sun/nio/ch/FileDispatcherImpl",            "transfer*",                transfers},
    {"java/lang/invoke/MethodHandle",            "linkToNative",             downcall},
    {"java/util/zip/Inflater",                   "inflateBytesBytes",        zlib_to_array},
    {"java/util/zip/Inflater",                   "inflateBufferBytes",       zlib_to_array},
    {"java/util/zip/Deflater",                   "deflateBytesBytes",        zlib_to_array},
    {"java/util/zip/Deflater",                   "deflateBufferBytes",       zlib_to_array},
    {"java/util/zip/*",                          "*",                        reads_arrays},

    {"java/io/ObjectStreamClass",                "*",                        rerun},
    {"java/lang/Class",                          "*",                        rerun},
    {"java/lang/ClassLoader",                    "*",                        rerun},
    {"java/lang/Module",                         "*",                        rerun},
    {"java/lang/NullPointerException",           "*",                        rerun},
    {"java/lang/Runtime",                        "gc",                       rerun},
    {"java/lang/SecurityManager",                "*",                        rerun},
    {"java/lang/Shutdown",                       "*",                        rerun},
    {"java/lang/Stack*",                         "*",                        rerun},
    {"java/lang/StrictMath",                     "*",                        rerun},
    {"java/lang/String*",                        "*",                        rerun},
    {"java/lang/System",                         "registerNatives",          rerun},
    {"java/lang/System",                         "set*",                     rerun},
    {"java/lang/Thread",                         "getNextThreadIdOffset",    logged},
    {"java/lang/Thread",                         "*",                        rerun},
    {"java/lang/VirtualThread",                  "*",                        rerun},
    {"java/lang/ref/*",                          "*",                        rerun},
    {"java/lang/reflect/*",                      "*",                        rerun},
    {"java/security/AccessController",           "*",                        rerun},
    {"jdk/internal/loader/BootLoader",           "*",                        rerun},
    {"jdk/internal/misc/VM",                     "latestUserDefinedLoader0", rerun},
    {"jdk/internal/reflect/*",                   "*",                        rerun},
    {"jdk/internal/vm/ThreadSnapshot",           "*",                        rerun},
    {"sun/management/ClassLoadingImpl",          "*",                        rerun},
    {"sun/management/Memory*",                   "*",                        rerun},
    {"sun/management/ThreadImpl",                "*",                        rerun},
    {"com/sun/management/internal/GcInfoBuilder", "*",                       rerun},
    {"com/sun/management/internal/GarbageCollectorExtImpl", "*",             rerun},
};
// clang-format on

bool fits_row(std::string_view pattern, std::string_view name) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
}

}  // namespace

NativeRole role_of_native(const Method& method) {
  if (!method.holder()->loader().is_boot()) return logged;
  for (const RoleRow& row : role_rows) {
    if (fits_row(row.holder, method.holder()->name().view()) && fits_row(row.method, method.name().view()))
      return row.role;
  }
  return logged;
}

const Callees::Callee& Callees::of(const Method& method) {
  const auto [entry, is_new] = known_.try_emplace(&method);
  if (is_new)
    entry->second = {role_of_native(method), format("{}.{}", method.holder()->external_name(), method.name().view())};
  return entry->second;
}

uint16_t check_of_arguments(const Slot* arguments, const Method& method) {
  constexpr uint64_t mixer = 0x9e3779b97f4a7c15;
  uint64_t check = 0;
  const Slot* slot = arguments + (method.flags().is_static() ? 0 : 1);
  method.signature().for_each_parameter([&](std::string_view parameter) {
    const BasicType type = basic_type_of(parameter[0]);
    if (type == BasicType::long_) check = (check + *slot) * mixer;
    if (type == BasicType::int_) check = (check + static_cast<uint32_t>(*slot)) * mixer;
    slot += slots_of(type);
  });
  return check >> 50;
}

int standard_descriptor_of(Ref descriptor) {
  const uint32_t offset = known::descriptor_number;
  const int number = descriptor != Ref::null ? Object::at(descriptor)->field<int32_t>(offset) : -1;
  return number == STDOUT_FILENO || number == STDERR_FILENO ? number : -1;
}

// write(int b, boolean append) and writeBytes(byte[] b, int offset, int length, boolean append)
Printed Printed::by(const Slot* arguments, const Method& method) {
  const uint32_t field = known::output_stream_descriptor;
  const int descriptor = standard_descriptor_of(Object::at(from_slot<Ref>(arguments[0]))->field<Ref>(field));
  if (descriptor < 0) return {};
  if (method.name() == "write"_symbol) return {descriptor, {reinterpret_cast<const char*>(&arguments[1]), 1}};
  const auto array = from_slot<Ref>(arguments[1]);
  const auto offset = from_slot<int32_t>(arguments[2]);
  const auto length = from_slot<int32_t>(arguments[3]);
  if (array == Ref::null || offset < 0 || length <= 0 || length > Object::at(array)->length() - offset) return {};
  return {descriptor, {Object::at(array)->elements<char>() + offset, static_cast<size_t>(length)}};
}

uint32_t Printed::checksum() const { return checksum_of(bytes_of(bytes)) >> 43; }

}  // namespace vm::replay
