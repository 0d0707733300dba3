// A row of long multiplication has two chains of carries: one joins the halves of the products, and one adds them to
// the sum. ADX keeps each in a flag of its own, which compilers do not, so this is assembly.
#include "base/os/processor.hpp"
#include "crypto/limbs.hpp"
#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

struct AdxRow {
  // Does `count` limbs, and moves past them.
  template <size_t count>
  [[gnu::always_inline]] static void add_run(Limb*& sum, const Limb*& limbs, Limb factor, Limb& carry) {
    Limb low;
    Limb high;
    Limb zero;
    asm(R"(
          xor %k[zero], %k[zero]
          .set .Lplace, 0
          .rept %c[count]
            mulx .Lplace(%[limbs]), %[low], %[high]
            adcx %[carry], %[low]
            adox .Lplace(%[sum]), %[low]
            mov %[low], .Lplace(%[sum])
            mov %[high], %[carry]
            .set .Lplace, .Lplace + 8
          .endr
          adcx %[zero], %[carry]
          adox %[zero], %[carry]
        )"
        : [carry] "+&r"(carry), [low] "=&r"(low), [high] "=&r"(high), [zero] "=&r"(zero),
          "+m"(*reinterpret_cast<Limb(*)[count]>(sum))
        : [sum] "r"(sum), [limbs] "r"(limbs), "d"(factor), [count] "i"(count),
          "m"(*reinterpret_cast<const Limb(*)[count]>(limbs))
        : "cc");
    sum += count;
    limbs += count;
  }

  [[gnu::always_inline]] static Limb add_product(Limb* sum, const Limb* limbs, size_t size, Limb factor) {
    Limb carry = 0;
    for (size_t runs = size / 16; runs != 0; runs--) add_run<16>(sum, limbs, factor, carry);
    if ((size & 8) != 0) add_run<8>(sum, limbs, factor, carry);
    if ((size & 4) != 0) add_run<4>(sum, limbs, factor, carry);
    if ((size & 2) != 0) add_run<2>(sum, limbs, factor, carry);
    if ((size & 1) != 0) add_run<1>(sum, limbs, factor, carry);
    return carry;
  }
};

}  // namespace

const LimbRoutines* machine_limb_routines() {
  const bool has_instructions = has_cpu_feature(CpuFeature::adx) && has_cpu_feature(CpuFeature::bmi2);
  return has_instructions ? &LongMultiplication<AdxRow>::routines : nullptr;
}

}  // namespace vm::crypto
