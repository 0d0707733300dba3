#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "service/attach/owned_path.hpp"

// The files /tmp/hsperfdata_USER/PID, by which the JDK's tools find a VM. Anybody can write to /tmp.
namespace vm {

// Makes this process's file with those bytes, maps it, and removes what dead processes have left.
// Empty if that cannot be done safely, or at all.
std::span<uint8_t> create_counter_file(std::string_view temporary_folder, std::span<const uint8_t> bytes,
                                       OwnedPath& path);

// Empty if the process has no file that this user may trust and read.
std::span<uint8_t> map_counter_file(std::string_view temporary_folder, pid_t process);

}  // namespace vm
