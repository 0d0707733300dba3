// FIPS 197, and the modes of SP 800-38A, with AES-NI and VAES.
#include <algorithm>
#include <utility>

#include "arch/x86_64/crypto/blocks.hpp"
#include "crypto/machine_routines.hpp"

namespace vm::crypto {
namespace {

enum class Direction : uint8_t { encrypt, decrypt };

template <Direction direction, bool is_last>
[[gnu::target("aes")]] inline Block aes_round(Block state, Block key) {
  if (direction == Direction::encrypt) return is_last ? _mm_aesenclast_si128(state, key) : _mm_aesenc_si128(state, key);
  return is_last ? _mm_aesdeclast_si128(state, key) : _mm_aesdec_si128(state, key);
}

template <Direction direction, bool is_last>
[[gnu::target("avx2,vaes")]] inline Blocks<32> aes_round(Blocks<32> state, Blocks<32> key) {
  if (direction == Direction::encrypt)
    return is_last ? _mm256_aesenclast_epi128(state, key) : _mm256_aesenc_epi128(state, key);
  return is_last ? _mm256_aesdeclast_epi128(state, key) : _mm256_aesdec_epi128(state, key);
}

template <Direction direction, bool is_last>
[[gnu::target("avx512f,vaes")]] inline Blocks<64> aes_round(Blocks<64> state, Blocks<64> key) {
  if (direction == Direction::encrypt)
    return is_last ? _mm512_aesenclast_epi128(state, key) : _mm512_aesenc_epi128(state, key);
  return is_last ? _mm512_aesdeclast_epi128(state, key) : _mm512_aesdec_epi128(state, key);
}

// A round's key is loaded where it is used. That is off the critical path, and leaves no copy on the stack.
template <typename V>
[[gnu::always_inline]] inline V round_key(AesKey key, size_t index) {
  return reverse_words(in_each_block<V>(load<Block>(key.words + 4 * index)));
}

template <Direction direction, typename V, size_t count>
[[gnu::always_inline]] inline void apply_cipher(AesKey key, V (&states)[count]) {
  constexpr size_t first = direction == Direction::encrypt ? 0 : 1;
  const V first_key = round_key<V>(key, first);
#pragma GCC unroll 8
  for (V& state : states) state ^= first_key;
  for (size_t round = 1; round < key.rounds; round++) {
    const V next_key = round_key<V>(key, first + round);
#pragma GCC unroll 8
    for (V& state : states) state = aes_round<direction, false>(state, next_key);
  }
  const V last_key = round_key<V>(key, direction == Direction::encrypt ? key.rounds : 0);
#pragma GCC unroll 8
  for (V& state : states) state = aes_round<direction, true>(state, last_key);
}

// Each mode's `step` does `count` vectors.
template <Direction direction>
struct CodebookMode {
  template <typename V, size_t count>
  [[gnu::always_inline]] void step(AesKey key, const uint8_t* in, uint8_t* out) {
    V states[count];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) states[i] = load<V>(in + i * sizeof(V));
    apply_cipher<direction>(key, states);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) store(out + i * sizeof(V), states[i]);
  }
};

struct ChainedDecryption {
  template <typename V, size_t count>
  [[gnu::always_inline]] void step(AesKey key, const uint8_t* in, uint8_t* out) {
    V states[count];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) states[i] = load<V>(in + i * sizeof(V));
    apply_cipher<Direction::decrypt>(key, states);
    states[0] ^= after_chain<V>(in, std::make_index_sequence<sizeof(V) / 8>());
#pragma GCC unroll 8
    for (size_t i = 1; i < count; i++) states[i] ^= load<V>(in + i * sizeof(V) - sizeof(Block));
    chain = load<Block>(in + count * sizeof(V) - sizeof(Block));
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) store(out + i * sizeof(V), states[i]);
  }

  // The blocks that come before each of the first vector's.
  template <typename V, size_t... i>
  [[gnu::always_inline]] V after_chain(const uint8_t* in, std::index_sequence<i...> /*each_half_block*/) const {
    return __builtin_shufflevector(in_each_block<V>(chain), load<V>(in), (sizeof...(i) - 2 + i)...);
  }

  Block chain;
};

// The counter's lower half must not overflow.
struct CounterMode {
  template <typename V, size_t count>
  [[gnu::always_inline]] void step(AesKey key, const uint8_t* in, uint8_t* out) {
    static constexpr uint64_t ascending[] = {0, 0, 1, 0, 2, 0, 3, 0};
    using Halves = Vector<uint64_t, sizeof(V)>;
    constexpr size_t blocks = sizeof(V) / sizeof(Block);
    auto counters = Halves(in_each_block<V>(Block(counter))) + load<Halves>(ascending);
    V states[count];
#pragma GCC unroll 8
    for (V& state : states) {
      state = reverse_blocks(V(counters));
      counters += Halves(in_each_block<V>(Block{blocks, 0}));
    }
    counter += Vector<uint64_t, 16>{count * blocks, 0};
    apply_cipher<Direction::encrypt>(key, states);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) store(out + i * sizeof(V), states[i] ^ load<V>(in + i * sizeof(V)));
  }

  Vector<uint64_t, 16> counter;  // The lower half first.
};

// For a mode whose blocks are independent. Eight vectors at once hide the latency of a round.
struct ParallelBlocks {
  template <size_t width, typename Mode>
  [[gnu::always_inline]] static void run(Mode mode, AesKey key, const uint8_t* in, uint8_t* out, size_t count) {
    const size_t size = count * sizeof(Block);
    size_t at = 0;
    for (; at + 8 * width <= size; at += 8 * width) mode.template step<Blocks<width>, 8>(key, in + at, out + at);
    for (; at + width <= size; at += width) mode.template step<Blocks<width>, 1>(key, in + at, out + at);
    for (; at < size; at += sizeof(Block)) mode.template step<Block, 1>(key, in + at, out + at);
  }
};

struct ChainedEncryption {
  template <size_t width>
  [[gnu::always_inline]] static void run(AesKey key, uint8_t* chain, const uint8_t* in, uint8_t* out, size_t count) {
    Block state[] = {load<Block>(chain)};
    for (size_t at = 0; at < count * sizeof(Block); at += sizeof(Block)) {
      state[0] ^= load<Block>(in + at);
      apply_cipher<Direction::encrypt>(key, state);
      store(out + at, state[0]);
    }
    store(chain, state[0]);
  }
};

template <typename Mode>
void run_mode(Mode mode, AesKey key, const uint8_t* in, uint8_t* out, size_t count) {
  if (count == 1) return run_with_sse4<ParallelBlocks>(mode, key, in, out, count);
  run_widest_with<ParallelBlocks, CpuFeature::vaes, void>(mode, key, in, out, count);
}

template <Direction direction>
void apply_codebook(AesKey key, const uint8_t* in, uint8_t* out, size_t count) {
  run_mode(CodebookMode<direction>{}, key, in, out, count);
}

void encrypt_chained(AesKey key, uint8_t* chain, const uint8_t* in, uint8_t* out, size_t count) {
  run_with_sse4<ChainedEncryption>(key, chain, in, out, count);
}

void decrypt_chained(AesKey key, uint8_t* chain, const uint8_t* in, uint8_t* out, size_t count) {
  if (count == 0) return;
  const ChainedDecryption mode{load<Block>(chain)};
  store(chain, load<Block>(in + (count - 1) * sizeof(Block)));
  run_mode(mode, key, in, out, count);
}

void apply_counter(AesKey key, uint8_t* counter, const uint8_t* in, uint8_t* out, size_t count) {
  uint64_t high = __builtin_bswap64(load<uint64_t>(counter));
  uint64_t low = __builtin_bswap64(load<uint64_t>(counter + 8));
  for (size_t done = 0; done < count;) {
    const size_t run = std::min(count - done - 1, ~low) + 1;
    run_mode(CounterMode{{low, high}}, key, in + done * sizeof(Block), out + done * sizeof(Block), run);
    done += run;
    low += run;
    if (low == 0) high++;
  }
  store(counter, Vector<uint64_t, 16>{__builtin_bswap64(high), __builtin_bswap64(low)});
}

}  // namespace

const AesRoutines* machine_aes() {
  static constexpr AesRoutines routines{apply_codebook<Direction::encrypt>, apply_codebook<Direction::decrypt>,
                                        encrypt_chained, decrypt_chained, apply_counter};
  return has_sse4() && has_cpu_feature(CpuFeature::aes) ? &routines : nullptr;
}

}  // namespace vm::crypto
