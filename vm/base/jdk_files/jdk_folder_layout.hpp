#pragma once

// The parts of a JDK folder (docs/build-tools.md) that are not a JDK's own. Paths are from the folder.
namespace vm::jdk_folder {

// A link to the real JDK, through which all the other links lead. It is also what marks a JDK folder.
inline constexpr const char* jdk_link = ".codelet-jdk";
inline constexpr const char* vm_folder = "lib/server";
inline constexpr const char* vm_link = "lib/server/libjvm.so";

// A copy of the JDK's `java`. That takes the folder above the last bin/ of its path for its home, so here it finds no
// VM but this one, even with -server.
inline constexpr const char* stock_folder = "bin/.stock";
inline constexpr const char* stock_java = "bin/.stock/java";
// The feature release that the JDK had when the folder was made.
inline constexpr const char* release_note = "bin/.stock/release";

// Is in each file outside stock_folder that may be replaced when the folder is made again.
inline constexpr const char* maker_mark = "was made by `vm jdk`";

}  // namespace vm::jdk_folder
