// Only in a `vm` that is run under an emulator. The kernel cannot start a program of the emulated machine, such as `vm`
// itself or the JDK's jspawnhelper, so these replace the C library's functions and start it through the emulator.
#include <dlfcn.h>
#include <elf.h>
#include <spawn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

// Zero for a file that is not ELF.
Elf64_Half machine_of(const std::string& path) {
  Elf64_Ehdr header{};
  std::ifstream(path).read(reinterpret_cast<char*>(&header), sizeof header);
  return std::string_view(reinterpret_cast<char*>(header.e_ident), SELFMAG) == ELFMAG ? header.e_machine : 0;
}

// Calls the C library's function `name`, by way of `call`, with the path and words that the kernel can start.
template <typename Function, typename Call>
int start(Function* /*type*/, const char* name, const char* path, char* const* words, Call call) {
  auto* original = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
  std::string program = path == std::string_view("/proc/self/exe") ? self.native() : path;
  if (machine_of(program) != machine_of(self)) return call(original, path, words);
  std::string emulator = self.parent_path() / "emulate";
  std::vector<char*> emulated{emulator.data(), program.data()};
  while (*words++ != nullptr) emulated.push_back(*words);
  return call(original, emulator.c_str(), emulated.data());
}

int spawn(const char* name, pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
          const posix_spawnattr_t* attributes, char* const* words, char* const* environment) {
  return start(posix_spawn, name, path, words, [&](auto original, const char* program, char* const* arguments) {
    return original(child, program, actions, attributes, arguments, environment);
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)

int execv(const char* path, char* const* words) noexcept {
  return start(execv, "execv", path, words,
               [](auto original, const char* program, char* const* arguments) { return original(program, arguments); });
}

int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* words, char* const* environment) {
  return spawn("posix_spawn", child, path, actions, attributes, words, environment);
}

int posix_spawnp(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* words, char* const* environment) {
  return spawn("posix_spawnp", child, path, actions, attributes, words, environment);
}

#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
