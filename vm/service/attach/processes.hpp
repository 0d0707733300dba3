#pragma once

#include <sys/types.h>

// What /proc says of other processes.
namespace vm {

// This process, or one that it has started, directly or not.
bool is_self_or_descendant(pid_t process);
// The id by which it knows itself, which differs if it is in a container.
pid_t own_id_of(pid_t process);

}  // namespace vm
