// The cases in which a back end has to choose between encodings. The `generated` tests cover Java's results.
#include "arch/macro_assembler.hpp"

#include <bit>
#include <catch2/catch.hpp>
#include <cstring>

#include "base/memory/low_memory.hpp"
#include "codegen/code_buffer.hpp"
#include "with_code_cache.hpp"

namespace vm::test {
namespace {

using enum Reg;
using enum BasicType;

// The arguments come in thread, t0 and frame, and the result is tos.
using Generated = uint64_t (*)(const void* in_thread, uint64_t in_t0, uint64_t in_frame);

// Many functions in one buffer, since each buffer takes a page.
class Functions : WithCodeCache {
 public:
  template <typename Body>
  void add(Body body) {
    entries_.push_back(reinterpret_cast<Generated>(buffer_.here()));
    masm_->enter_from_c();
    body(*masm_);
    masm_->return_to_c();
  }

  std::vector<Generated> finish() {
    buffer_.make_executable("test");
    return entries_;
  }

 private:
  CodeBuffer buffer_{allocate_low_pages(128 * kilobyte), {.stubs = 256, .constants = 64}};
  std::unique_ptr<MacroAssembler> masm_ = make_macro_assembler(buffer_);
  std::vector<Generated> entries_;
};

// Around the limits of each kind of immediate.
const std::vector<int32_t> constants = {
    0,    1,    -1,   8,     -8,    31,    33,    63,     65,     255,        256,        -256,      -264,
    4088, 4095, 4096, -4095, -4096, 32760, 32768, -70000, 0xff00, 0x12345678, -0x4000000, INT32_MAX, INT32_MIN};

uint64_t as_in_register(uint64_t bits, BasicType type) {
  if (type == byte) return static_cast<uint32_t>(static_cast<int8_t>(bits));
  if (type == short_) return static_cast<uint32_t>(static_cast<int16_t>(bits));
  return bits & ~uint64_t{0} >> (64 - 8 * size_of(type));
}

std::vector<Address> addresses_for(BasicType type) {
  std::vector<Address> addresses;
  for (const int32_t offset : constants) {
    for (const Address address : {Address{thread, offset}, Address{thread, offset, t0}, Address{thread, offset, t0, 2},
                                  Address{thread, offset, t0, 3}}) {
      addresses.push_back(address);
      if (offset % static_cast<int32_t>(size_of(type)) == 0) addresses.push_back(ordered(address));
    }
  }
  return addresses;
}

TEST_CASE("a store and a load reach exactly their bytes, by every form of address") {
  const BasicType type = GENERATE(boolean, byte, char_, short_, int_, float_, long_, double_, reference);
  const std::vector<Address> addresses = addresses_for(type);
  Functions functions;
  for (const Address address : addresses) {
    functions.add([&](MacroAssembler& masm) {
      const Reg value = is_floating(type) ? f0 : t1;
      const Reg old = is_floating(type) ? f1 : t2;
      masm.move(long_, value, frame);
      masm.load(type, old, address);
      masm.store(type, address, value);
      masm.move(size_of(type) == 8 ? long_ : int_, tos, old);
    });
  }
  const std::vector<Generated> exchanges = functions.finish();
  for (size_t i = 0; i < addresses.size(); i++) {
    const Address address = addresses[i];
    CAPTURE(type, address.offset, address.index, address.shift, address.is_ordered);
    constexpr uint64_t before = 0xf1e2d3c4b5a69788;
    constexpr uint64_t stored = 0x0102030405060708;
    constexpr uint64_t index = 24;
    std::array memory{before, before, before};
    std::array expected = memory;
    std::memcpy(&expected[1], &stored, size_of(type));
    const uintptr_t base =
        reinterpret_cast<uintptr_t>(&memory[1]) - address.offset - (address.index == none ? 0 : index << address.shift);
    REQUIRE(exchanges[i](std::bit_cast<void*>(base), index, stored) == as_in_register(before, type));
    REQUIRE(memory == expected);
  }
}

template <typename Unsigned>
Unsigned java_result(Arithmetic operation, Unsigned left, Unsigned right) {
  const Unsigned count = right % (8 * sizeof left);
  switch (operation) {
    case Arithmetic::add: return left + right;
    case Arithmetic::sub: return left - right;
    case Arithmetic::and_: return left & right;
    case Arithmetic::or_: return left | right;
    case Arithmetic::xor_: return left ^ right;
    case Arithmetic::shl: return left << count;
    case Arithmetic::shr: return static_cast<std::make_signed_t<Unsigned>>(left) >> count;
    default: return left >> count;
  }
}

TEST_CASE("arithmetic takes any constant") {
  using enum Arithmetic;
  const BasicType type = GENERATE(int_, long_);
  const Arithmetic operation = GENERATE(add, sub, and_, or_, xor_, shl, shr, ushr);
  std::vector<int32_t> operands = constants;
  if (operation >= shl) std::erase_if(operands, [](int32_t count) { return count < 0 || count > 255; });
  Functions functions;
  for (const int32_t constant : operands) {
    functions.add([&](MacroAssembler& masm) { masm.arithmetic(operation, type, tos, t0, constant); });
  }
  const std::vector<Generated> operations = functions.finish();
  for (size_t i = 0; i < operands.size(); i++) {
    CAPTURE(type, operation, operands[i]);
    const uint64_t left = as_in_register(0x8badf00ddeadbeef, type);
    REQUIRE(operations[i](nullptr, left, 0) == (type == int_ ? java_result<uint32_t>(operation, left, operands[i])
                                                             : java_result<uint64_t>(operation, left, operands[i])));
  }
}

// Leaves 1 in tos if `test` branches, and 0 if not.
template <typename Test>
void note_branch(MacroAssembler& masm, Test test) {
  const Label taken = masm.new_label();
  masm.move_constant(t3, 1);
  test(taken);
  masm.move_constant(t3, 0);
  masm.bind(taken);
  masm.move(int_, tos, t3);
}

TEST_CASE("a branch compares with any constant") {
  const BasicType type = GENERATE(int_, long_);
  const auto condition = static_cast<Condition>(GENERATE(range(0, 8)));
  Functions functions;
  for (const int32_t constant : constants) {
    functions.add([&](MacroAssembler& masm) {
      note_branch(masm, [&](Label taken) { masm.branch(condition, type, t0, constant, taken); });
    });
  }
  const std::vector<Generated> branches = functions.finish();
  for (size_t i = 0; i < constants.size(); i++) {
    const int64_t right = constants[i];
    for (const int64_t left : constants) {
      const bool is_below = static_cast<uint64_t>(left) < static_cast<uint64_t>(right);
      const std::array holds{left == right,  left != right, (left < right), left >= right,
                             (left > right), left <= right, is_below,       !is_below};
      if ((branches[i](nullptr, as_in_register(left, type), 0) == 1) == holds[static_cast<size_t>(condition)]) continue;
      FAIL(left << " against " << right << " under condition " << static_cast<int>(condition));
    }
  }
}

TEST_CASE("a branch takes its first operand from memory") {
  Functions functions;
  const Address word{thread, 4};
  for (const Source right : {Source(0), Source(5), Source(0x12345678), Source(t0)}) {
    functions.add([&](MacroAssembler& masm) {
      note_branch(masm, [&](Label taken) { masm.branch(Condition::less, int_, word, right, taken); });
    });
  }
  functions.add([&](MacroAssembler& masm) {
    note_branch(masm, [&](Label taken) { masm.branch_on_bits(Condition::not_equal, word, 2, taken); });
  });
  const std::vector<Generated> branches = functions.finish();
  for (const int32_t value : constants) {
    const std::array words{~value, value, ~value};
    const std::array<bool, 5> holds{value < 0, value < 5, value < 0x12345678, value < 33, (value & 2) != 0};
    for (size_t i = 0; i < holds.size(); i++) CHECK((branches[i](words.data(), 33, 0) == 1) == holds[i]);
  }
}

TEST_CASE("set_bit and clear_bit change one bit, and set_bit branches if it was set") {
  Functions functions;
  functions.add([](MacroAssembler& masm) {
    note_branch(masm, [&](Label was_set) { masm.set_bit({thread, 4}, 8, was_set); });
  });
  functions.add([](MacroAssembler& masm) { masm.clear_bit({thread, 4}, 8); });
  const std::vector<Generated> set_and_clear = functions.finish();
  using Words = std::array<uint32_t, 3>;
  Words words{1, 0x80000003, 9};
  CHECK(set_and_clear[0](words.data(), 0, 0) == 0);
  CHECK(set_and_clear[0](words.data(), 0, 0) == 1);
  CHECK(words == Words{1, 0x8000000B, 9});
  set_and_clear[1](words.data(), 0, 0);
  CHECK(words == Words{1, 0x80000003, 9});
}

TEST_CASE("load_address takes an index with no base") {
  Functions functions;
  functions.add([](MacroAssembler& masm) { masm.load_address(tos, {none, 20, t0, 3}); });
  CHECK(functions.finish().at(0)(nullptr, 0x80000000, 0) == 0x400000014);
}

uint64_t twice(uint64_t value) { return 2 * value; }

TEST_CASE("out-of-line code in the stubs section calls C through the constants section") {
  Functions functions;
  functions.add([](MacroAssembler& masm) {
    const Label back = masm.new_label();
    masm.jump(masm.out_of_line([&] {
      masm.jump(masm.out_of_line([&] {
        masm.call_c(reinterpret_cast<const void*>(twice), {t0});
        masm.jump(back);
      }));
    }));
    masm.switch_to(SectionKind::stubs);
    masm.emit_out_of_line();
    masm.switch_to(SectionKind::instructions);
    masm.bind(back);
  });
  CHECK(functions.finish().at(0)(nullptr, 21, 0) == 42);
}

}  // namespace
}  // namespace vm::test
