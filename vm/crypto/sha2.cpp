// FIPS 180-4. SHA-256 and SHA-512 differ only in their words, their constants and how far they rotate.
#include <bit>

#include "crypto/digests.hpp"
#include "crypto/machine_routines.hpp"
#include "crypto/sha2_constants.hpp"
#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

struct Sha256Parameters {
  using Word = uint32_t;
  static constexpr const auto& constants = sha256_constants;
  static constexpr int big_sigmas[2][3] = {{2, 13, 22}, {6, 11, 25}};
  static constexpr int small_sigmas[2][3] = {{7, 18, 3}, {17, 19, 10}};
  static Word big_endian(Word word) { return __builtin_bswap32(word); }
};

struct Sha512Parameters {
  using Word = uint64_t;
  static constexpr const auto& constants = sha512_constants;
  static constexpr int big_sigmas[2][3] = {{28, 34, 39}, {14, 18, 41}};
  static constexpr int small_sigmas[2][3] = {{1, 8, 7}, {19, 61, 6}};
  static Word big_endian(Word word) { return __builtin_bswap64(word); }
};

template <typename Parameters>
struct Sha2Blocks {
  using Word = typename Parameters::Word;
  // A word of the schedule needs the one before the last, so two can be made at once.
  using Pair = Vector<Word, 2 * sizeof(Word)>;
  static constexpr int word_bits = 8 * sizeof(Word);
  static constexpr size_t rounds = Parameters::constants.size();

  [[gnu::always_inline]] static Word big_sigma(size_t which, Word word) {
    const auto& by = Parameters::big_sigmas[which];
    return std::rotr(word, by[0]) ^ std::rotr(word, by[1]) ^ std::rotr(word, by[2]);
  }

  [[gnu::always_inline]] static Pair small_sigma(size_t which, Pair words) {
    const auto& by = Parameters::small_sigmas[which];
    return (words >> by[0] | words << (word_bits - by[0])) ^ (words >> by[1] | words << (word_bits - by[1])) ^
           words >> by[2];
  }

  [[gnu::always_inline]] static Pair straddling(Pair first, Pair second) {
    return __builtin_shufflevector(first, second, 1, 2);
  }

  // The schedule is a ring of 16 words. This replaces its oldest pair.
  [[gnu::always_inline]] static void extend(Pair (&ring)[8], size_t oldest) {
    ring[oldest] += small_sigma(0, straddling(ring[oldest], ring[(oldest + 1) % 8])) +
                    straddling(ring[(oldest + 4) % 8], ring[(oldest + 5) % 8]) + small_sigma(1, ring[(oldest + 7) % 8]);
  }

  // The working variables stay where they are, and their names move.
  [[gnu::always_inline]] static void mix(Word (&variables)[8], size_t round, Word input) {
    const size_t first = 8 - round % 8;
    const Word a = variables[first % 8], b = variables[(first + 1) % 8], c = variables[(first + 2) % 8];
    const Word e = variables[(first + 4) % 8], f = variables[(first + 5) % 8], g = variables[(first + 6) % 8];
    Word& d = variables[(first + 3) % 8];
    Word& h = variables[(first + 7) % 8];
    h += input + ((e & (f ^ g)) ^ g) + big_sigma(1, e);
    d += h;
    h += (((a ^ b) & (b ^ c)) ^ b) + big_sigma(0, a);
  }

  template <size_t width>
  [[gnu::always_inline]] static void run(Word* state, const uint8_t* blocks, size_t count) {
    for (; count != 0; count--, blocks += 16 * sizeof(Word)) {
      Word variables[8];
      Pair ring[8];
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; i++) {
        variables[i] = state[i];
        const uint8_t* pair = blocks + i * sizeof(Pair);
        ring[i] =
            Pair{Parameters::big_endian(load<Word>(pair)), Parameters::big_endian(load<Word>(pair + sizeof(Word)))};
      }
      for (size_t done = 0; done < rounds; done += 16) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
          const Pair inputs = ring[i] + load<Pair>(&Parameters::constants[done + 2 * i]);
          if (done + 16 < rounds) extend(ring, i);
          mix(variables, 2 * i, inputs[0]);
          mix(variables, 2 * i + 1, inputs[1]);
        }
      }
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; i++) state[i] += variables[i];
    }
  }
};

}  // namespace

void sha256(uint32_t* state, const uint8_t* blocks, size_t count) {
  if (const DigestRoutine routine = machine_sha256()) return routine(state, blocks, count);
  run_up_to_avx2<Sha2Blocks<Sha256Parameters>>(state, blocks, count);
}

void sha512(uint64_t* state, const uint8_t* blocks, size_t count) {
  run_widest<Sha2Blocks<Sha512Parameters>>(state, blocks, count);
}

}  // namespace vm::crypto
