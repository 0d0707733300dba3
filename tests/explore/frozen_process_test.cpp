#include "base/os/frozen_process.hpp"

#include <fcntl.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <thread>

#include "support/scratch.hpp"

namespace vm::test {
namespace {

int status_of_child(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// Counts the copies in which a waiting thread goes on with its own data, and reads the file from where it was.
int count_good_copies(const std::string& path) {
  static thread_local char own = 0;
  const int file = open(path.c_str(), O_RDONLY);
  sem_t is_ready;
  sem_t may_go_on;
  sem_init(&is_ready, 0, 0);
  sem_init(&may_go_on, 0, 0);
  char next = 0;
  std::thread reader([&] {
    if (read(file, &own, 1) != 1) return;
    sem_post(&is_ready);
    while (sem_wait(&may_go_on) != 0) {
    }
    if (own != 'a' || read(file, &next, 1) != 1) next = 0;
  });
  sem_wait(&is_ready);
  const FrozenProcess process;
  int good = 0;
  for (int i = 0; i < 3; i++) {
    const pid_t child = process.copy();
    if (child == 0) {
      process.thaw();
      sem_post(&may_go_on);
      reader.join();
      _exit(next);
    }
    good += status_of_child(child) == 'b' ? 1 : 0;
  }
  reader.detach();
  return good;
}

TEST_CASE("each copy of a frozen process has its threads, and its own position in a file") {
  const Scratch scratch;
  const std::string path = scratch.write("letters", "abcd");
  const pid_t child = fork();
  if (child == 0) _exit(count_good_copies(path));
  CHECK(status_of_child(child) == 3);
}

}  // namespace
}  // namespace vm::test
