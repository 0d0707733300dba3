// The dynamic linker finds symbols only in libraries. So a stand-in is defined by a library that is made in memory, and
// holds nothing but one absolute symbol, whose value is the address of a function here.
#include "base/jdk_files/late_imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/immortal.hpp"
#include "base/memory/memory.hpp"

namespace vm {
namespace {

constexpr size_t most_stand_ins = 128;

struct StandIns {
  std::mutex mutex;
  std::array<std::string, most_stand_ins> names;
  size_t count = 0;
};

std::atomic<void (*)(const char*)> missing_function_handler = +[](const char* message) { fatal(message); };

[[gnu::noinline]] intptr_t report_missing(size_t index) {
  const std::string message =
      format("{} is a function that this VM does not have. Use a newer Codelet VM, or an earlier update of the JDK.",
             immortal<StandIns>().names[index]);
  missing_function_handler.load()(message.c_str());
  return 0;
}

template <size_t... indices>
constexpr std::array<intptr_t (*)(), most_stand_ins> stand_in_functions(std::index_sequence<indices...>) {
  return {+[] { return report_missing(indices); }...};
}

// The whole file, which is also its one segment.
struct OneSymbolLibrary {
  OneSymbolLibrary(const std::string& name, uintptr_t address) {
#ifdef __x86_64__
    header.e_machine = EM_X86_64;
#else
    header.e_machine = EM_AARCH64;
#endif
    std::ranges::copy(std::initializer_list<uint8_t>{ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      header.e_ident);
    header.e_type = ET_DYN;
    header.e_version = EV_CURRENT;
    header.e_phoff = offsetof(OneSymbolLibrary, segments);
    header.e_ehsize = sizeof header;
    header.e_phentsize = sizeof segments[0];
    header.e_phnum = std::size(segments);

    constexpr size_t dynamic_at = offsetof(OneSymbolLibrary, dynamic);
    segments[0] = {PT_LOAD, PF_R | PF_W, 0, 0, 0, sizeof *this, sizeof *this, page_size()};
    segments[1] = {PT_DYNAMIC, PF_R | PF_W, dynamic_at, dynamic_at, dynamic_at, sizeof dynamic, sizeof dynamic, 8};
    segments[2] = {PT_GNU_STACK, PF_R | PF_W, 0, 0, 0, 0, 0, 0};  // Or the stacks would become executable.

    dynamic[0] = {DT_HASH, {offsetof(OneSymbolLibrary, hash)}};
    dynamic[1] = {DT_SYMTAB, {offsetof(OneSymbolLibrary, symbols)}};
    dynamic[2] = {DT_SYMENT, {sizeof symbols[0]}};
    dynamic[3] = {DT_STRTAB, {offsetof(OneSymbolLibrary, strings)}};
    dynamic[4] = {DT_STRSZ, {sizeof strings}};

    symbols[1] = {1, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), STV_DEFAULT, SHN_ABS, address, 0};
    name.copy(strings + 1, sizeof strings - 2);
  }

  Elf64_Ehdr header{};
  Elf64_Phdr segments[3]{};
  Elf64_Dyn dynamic[6]{};
  Elf64_Sym symbols[2]{};
  uint32_t hash[5]{1, 2, 1, 0, 0};  // One bucket and two chains. The bucket leads to the symbol.
  char strings[256]{};
};

// The descriptor stays open, since the linker would take another library with the same path for this one.
bool load_from_memory(const OneSymbolLibrary& library) {
  const int file = memfd_create("codelet-vm import", MFD_CLOEXEC);
  if (file < 0) return false;
  if (write(file, &library, sizeof library) == sizeof library &&
      dlopen(format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr) {
    return true;
  }
  close(file);
  return false;
}

// True if it has one now.
bool add_stand_in(const std::string& name) {
  static constexpr auto functions = stand_in_functions(std::make_index_sequence<most_stand_ins>());
  auto& all = immortal<StandIns>();
  std::unique_lock lock(all.mutex);
  if (all.count == most_stand_ins) return false;
  const size_t index = all.count++;
  all.names[index] = name;
  lock.unlock();  // A library's constructor, which holds the linker's lock, may load another.
  return load_from_memory({name, reinterpret_cast<uintptr_t>(functions[index])});
}

// From "libjava.so: undefined symbol: JVM_Foo, version SUNWprivate_1.1", in any language. Empty for another failure.
std::string missing_vm_function(std::string_view reason) {
  const size_t colon = reason.rfind(": JVM_");
  if (colon == std::string_view::npos) return "";
  const std::string_view rest = reason.substr(colon + 2);
  return {rest.begin(), std::ranges::find_if(rest, [](uint8_t c) { return std::isalnum(c) == 0 && c != '_'; })};
}

}  // namespace

void* open_native_library(const char* path, int flags, const char*& reason) {
  static thread_local std::string failure;
  for (std::string previous;;) {
    if (void* library = dlopen(path, flags)) return library;
    failure = dlerror();
    reason = failure.c_str();
    const std::string name = missing_vm_function(failure);
    if (name.empty() || name == std::exchange(previous, name) || !add_stand_in(name)) return nullptr;
  }
}

void set_missing_function_handler(void (*handler)(const char* message)) { missing_function_handler = handler; }

}  // namespace vm
