// The JDK's JMX agent, with real clients on the loopback interface.
#include <filesystem>
#include <regex>

#include "attach/target.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

// Port 0 lets the system choose.
Command remote_agent(const Command& settings) {
  Command options{"-Djava.rmi.server.hostname=127.0.0.1"};
  for (const std::string& setting : Command{"host=127.0.0.1", "port=0", "ssl=false"} + settings) {
    options.push_back("-Dcom.sun.management.jmxremote." + setting);
  }
  return options;
}

// The agent publishes it as a counter.
std::string remote_address(const Target& target) {
  const std::string counters = read_file(target.counter_file());
  std::smatch address;
  REQUIRE(std::regex_search(counters, address, std::regex("service:jmx:rmi:///jndi/rmi://127.0.0.1:\\d+/jmxrmi")));
  return address[0];
}

Outcome run_jmx_client(const Command& vm, const Command& arguments) {
  return run(vm + attach_classes() + Command{"JmxClient"} + arguments);
}

TEST_CASE("the agent of the command line asks for a password", "[each_release]") {
  const Scratch secrets;
  const std::string passwords = secrets.write("passwords", "monitorRole sesame\n");
  std::filesystem::permissions(passwords, std::filesystem::perms(0600));
  const Target target(
      remote_agent({"password.file=" + passwords, "access.file=" + secrets.write("rights", "monitorRole readonly\n")}));
  const std::string address = remote_address(target);
  CHECK(run_jmx_client(quick_hotspot(), {address, "monitorRole", "sesame"}).output == target.pid() + "\n");
  CHECK(run_jmx_client(quick_hotspot(), {address}).output == "refused\n");
}

TEST_CASE("an agent that cannot start ends the run as on HotSpot", "[each_release]") {
  const Command options = GENERATE(remote_agent({"password.file=missing"}), remote_agent({"port=none"}),
                                   Command{"-Dcom.sun.management.config.file=missing"});
  const Command program = options + attach_classes() + Command{"Waiting"};
  const Outcome expected = run(quick_hotspot() + program);
  const Outcome ours = run(vm_run() + program);
  CHECK(expected.status == 1);
  CHECK(ours.status == 1);
  CHECK(ours.output == "");
  CHECK_THAT(ours.errors,
             Catch::StartsWith(expected.errors.substr(0, expected.errors.find('\n'))) && Contains("Error: "));
}

TEST_CASE("jcmd starts and stops the agent", "[each_release]") {
  const Target target(listening + Command{"-Djava.rmi.server.hostname=127.0.0.1"});
  CHECK_THAT(target.ask("ManagementAgent.status"), Contains("disabled"));
  CHECK_THAT(target.ask("ManagementAgent.start"), Catch::StartsWith("-1\n") && Contains("AgentConfigurationError"));
  CHECK(target.ask("ManagementAgent.start jmxremote.host=127.0.0.1 jmxremote.port=0 jmxremote.ssl=false "
                   "jmxremote.authenticate=false") == "0\n");
  const std::string address = remote_address(target);
  CHECK(run_jmx_client(quick_hotspot(), {address}).output == target.pid() + "\n");
  CHECK_THAT(target.ask("ManagementAgent.status"), Contains("Connection Type: remote"));
  CHECK(target.ask("ManagementAgent.stop") == "0\n");
  CHECK_THAT(target.ask("ManagementAgent.status"), Contains("disabled"));
}

TEST_CASE("a client on this VM finds a local process as jconsole does", "[each_release]") {
  const Target target({"-Djava.rmi.server.hostname=127.0.0.1"});
  const Outcome outcome = run_jmx_client(vm_run(), {target.pid()});
  CAPTURE(outcome.errors);
  CHECK(outcome.output == target.pid() + "\n");
  CHECK_THAT(read_file(target.counter_file()), Contains("service:jmx:rmi://"));
}

TEST_CASE("a run with the agent is recorded and replayed") {
  Target target(remote_agent({"authenticate=false"}) + Command{"--record=run.rec"});
  CHECK(run_jmx_client(quick_hotspot(), {remote_address(target)}).output == target.pid() + "\n");
  CHECK(target.finish() == 0);
  const Outcome replayed = run({in_build("tools/vm"), "replay", "run.rec"}, target.folder.path());
  CHECK(replayed.errors == "");
  CHECK(replayed.output == target.output());
}

}  // namespace
}  // namespace vm::test
