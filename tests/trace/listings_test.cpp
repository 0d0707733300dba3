#include "trace/traced.hpp"

namespace vm::test {
namespace {

Outcome vm(const Command& words) { return run(Command{in_build("tools/vm")} + words); }

const std::string tour = in_build("tests/trace/a/b/Tour.class");

TEST_CASE("disasm lists bytecode with its lines and handlers") {
  CHECK_THAT(vm({"disasm", tour}).output,
             StartsWith("class a.b.Tour extends java.lang.Object, version 61.0, from Tour.java\n") && Contains(R"(
walk(Ljava/lang/Object;J)I  stack 1, locals 4
  line 11
       0  aload_0
       1  getfield 7 <a/b/Tour.depth/I>
       4  invokestatic 13 <a/b/Tour.factorial(I)I>
       7  ireturn
)"));
  CHECK_THAT(vm({"disasm", in_build("tests/trace/Values.class")}).output,
             Contains("  from 0 to 3, catch <java/lang/ArithmeticException> at 4\n"));
}

TEST_CASE("disasm --folded shows the stream beside the bytecode, and runs nothing") {
  const Outcome outcome = vm({"disasm", "--folded", tour});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, StartsWith("class a.b.Tour") && Contains("  |   if_icmpge slot0, 2 => 9\n") &&
                                 Contains("       2  if_icmpge 9  "));
}

TEST_CASE("disasm lists damaged code as far as it goes, and explains what it cannot read") {
  const Scratch scratch;
  std::string bytes = read_file(tour);
  bytes[bytes.find("\x1a\x05\xa2") + 1] = '\xfe';
  const std::string damaged = scratch.write("a/b/Tour.class", bytes);
  CHECK_THAT(vm({"disasm", damaged}).output,
             Contains("0  iload_0\n       1  (byte 0xfe starts no whole instruction") && Contains("walk("));
  CHECK_THAT(vm({"disasm", "--folded", damaged}).errors, Contains("cannot translate") && Contains("VerifyError"));
  CHECK_THAT(vm({"disasm", scratch.write("Cut.class", bytes.substr(0, 50))}).errors, Contains("Cut.class is damaged"));
  CHECK(vm({"disasm", scratch / "absent"}).status == 1);
  CHECK(vm({"disasm"}).status == 2);
}

TEST_CASE("codelets lists the templates") {
  std::istringstream table(vm({"codelets"}).output);
  std::string name, flags, tos_in, tos_out;
  size_t variants = 0;
  size_t bytes = 0;
  while (table >> name && name != "iaload") continue;
  table >> flags >> tos_in >> tos_out >> variants >> bytes;
  CHECK(flags + ' ' + tos_in + ' ' + tos_out == "can_throw itos itos");
  CHECK(variants > 1);
  CHECK(bytes > variants);
}

TEST_CASE("codelets wide lists the wide table") {
  CHECK_THAT(vm({"codelets", "wide"}).output, Contains("\nwide iload ") && Contains("\nwide iinc ") &&
                                                  Contains("\nwide ret ") && Contains("\n12 templates "));
}

TEST_CASE("codelets disassembles a bytecode's variants with their comments") {
  const std::string code = vm({"codelets", "--traced", "iand"}).output;
  CHECK_THAT(code, Contains("iand slot, slot -> slot  (plain, ") && Contains("(folded, ") && Contains("  and  "));
  CHECK_THAT(code, Contains(";; traced entry") && Contains("<single_step>") && !Contains("(data)"));
  CHECK_THAT(vm({"codelets", "get_field"}).output, Contains("get_field_int ") && Contains("get_field_long "));
  const Outcome unknown = vm({"codelets", "iadder"});
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.errors, Contains("no bytecode or template called iadder"));
}

TEST_CASE("a codelet's slow path is listed with it, and lies far from it") {
  const std::string code = vm({"codelets", "new_instance"}).output;
  const auto address_after = [](const std::string& text, const std::string& mark) {
    const size_t place = text.find(mark);
    REQUIRE(place != std::string::npos);
    return std::stoul(text.substr(place + mark.size()), nullptr, 16);
  };
  const size_t to_slow_path = address_after(code, ";; slow path\n") - address_after(code, " bytes)\n");
  CHECK(to_slow_path > 256 * 1024);
  CHECK_THAT(code, Contains("<new_instance -> slot (slow path)>"));
}

TEST_CASE("--perf-map names the codelets") {
  const Outcome outcome =
      run(Command{"sh", "-c", R"(printf $$ >&2; exec "$@")", "sh"} + vm_run() + Command{"--perf-map", tour});
  const std::string map = "/tmp/perf-" + outcome.errors + ".map";
  CHECK_THAT(read_file(map), Contains(" iadd slot, slot -> slot\n") && Contains(" new_instance -> slot (slow path)\n"));
  std::filesystem::remove(map);
}

}  // namespace
}  // namespace vm::test
