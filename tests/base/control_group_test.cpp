#include "base/os/control_group.hpp"

#include <catch2/catch.hpp>

#include "support/scratch.hpp"

namespace vm::test {
namespace {

TEST_CASE("without control groups there are no limits") {
  const Scratch root;
  CHECK_FALSE(ControlGroup(root.path()).memory_limit());
  CHECK_FALSE(ControlGroup(root.path()).processor_limit());
}

TEST_CASE("in version 2, a limit is the lowest on the way to the process's group, and may change") {
  const Scratch root;
  root.write("proc/self/mountinfo",
             "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 25 0:26 / /mnt/my\\040groups rw shared:4 - cgroup2 cgroup2 rw\n");
  root.write("proc/self/cgroup", "0::/user.slice/run:1.scope\n");
  const std::string above = "mnt/my groups/user.slice/";
  const std::string own = above + "run:1.scope/";
  root.write(own + "memory.max", "max\n");
  root.write(own + "cpu.max", "max 100000\n");
  const ControlGroup group(root.path());
  CHECK_FALSE(group.memory_limit());
  CHECK_FALSE(group.processor_limit());

  root.write(above + "memory.max", "200000000\n");
  root.write(above + "cpu.max", "250000 100000\n");
  CHECK(group.memory_limit() == 200000000U);
  CHECK(group.processor_limit() == 3);

  root.write(own + "memory.max", "100000000\n");
  root.write(own + "cpu.max", "1000 50000\n");
  CHECK(group.memory_limit() == 100000000U);
  CHECK(group.processor_limit() == 1);
}

TEST_CASE("in version 1, each controller has a mount, which in a container starts at the container's group") {
  const Scratch root;
  root.write("proc/self/mountinfo",
             "31 30 0:27 /docker/abc /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
             "32 30 0:28 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
             "33 30 0:29 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
             "34 30 0:30 / /sys/fs/cgroup/unified ro - cgroup2 cgroup2 rw\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "100000000\n");

  SECTION("a group under the top") {
    root.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc/job\n4:memory:/docker/abc\n3:cpuset:/docker/abc\n0::/\n");
    CHECK(ControlGroup(root.path()).processor_limit() == 2);
    CHECK(ControlGroup(root.path()).memory_limit() == 100000000U);
  }
  SECTION("a path that is not under the top") {
    root.write("proc/self/cgroup", "5:cpu,cpuacct:/job\n4:memory:/docker/abcd/job\n");
    CHECK_FALSE(ControlGroup(root.path()).processor_limit());
    CHECK(ControlGroup(root.path()).memory_limit() == 100000000U);
  }
  SECTION("a limit on a group that is not mounted") {
    root.write("proc/self/cgroup", "4:memory:/docker/abc\n");
    root.write("sys/fs/cgroup/memory/memory.stat", "cache 4096\nhierarchical_memory_limit 50000000\n");
    CHECK(ControlGroup(root.path()).memory_limit() == 50000000U);
  }
}

}  // namespace
}  // namespace vm::test
