#include "crypto/chacha20.hpp"

#include <algorithm>
#include <utility>

#include "crypto/vectors.hpp"

namespace vm::crypto {
namespace {

// As many blocks as a vector has words. A vector holds the same word of each.
template <size_t width>
class ChaChaBatch {
 public:
  static constexpr size_t blocks = width / 4;
  using Piece = Vector<uint32_t, 16>;

  [[gnu::always_inline]] ChaChaBatch(const uint32_t* start, uint32_t counter) {
    Words state[chacha20_words];
#pragma GCC unroll 16
    for (size_t i = 0; i < chacha20_words; i++) state[i] = first_value(start, counter, i);
    for (int double_round = 0; double_round < 10; double_round++) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; i++) {
        const size_t slant = i / 4;  // The columns, and then the diagonals.
        quarter_round(state[i % 4], state[4 + (i + slant) % 4], state[8 + (i + 2 * slant) % 4],
                      state[12 + (i + 3 * slant) % 4]);
      }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < chacha20_words; i++) state[i] += first_value(start, counter, i);
#pragma GCC unroll 4
    for (size_t i = 0; i < chacha20_words; i += 4) transpose(state + i, transposed_ + i);
  }

  // A quarter of a block's key stream.
  [[gnu::always_inline]] Piece piece(size_t block, size_t quarter) const {
    return load<Piece>(reinterpret_cast<const Piece*>(&transposed_[4 * quarter + block % 4]) + block / 4);
  }

 private:
  using Words = Vector<uint32_t, width>;
  using Bytes = Vector<uint8_t, width>;
  static constexpr std::make_index_sequence<blocks> each_word{};

  [[gnu::always_inline]] static Words first_value(const uint32_t* start, uint32_t counter, size_t index) {
    constexpr size_t counter_index = 12;
    static constexpr uint32_t ascending[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (index == counter_index) return load<Words>(ascending) + counter;
    if (index < 4) return Words{} + load<uint32_t>(&"expand 32-byte k"[4 * index]);
    return Words{} + start[index];
  }

  template <int bytes, size_t... i>
  [[gnu::always_inline]] static Words rotated_by_bytes(const Words& words, std::index_sequence<i...> /*each_byte*/) {
    return Words(__builtin_shufflevector(Bytes(words), Bytes(words), (i / 4 * 4 + (i + 4 - bytes) % 4)...));
  }

  // AVX2 has no rotation, but moves bytes in one instruction.
  template <int bits>
  [[gnu::always_inline]] static Words rotated(const Words& words) {
    if constexpr (width == 32 && bits % 8 == 0) {
      return rotated_by_bytes<bits / 8>(words, std::make_index_sequence<width>());
    } else {
      return words << bits | words >> (32 - bits);
    }
  }

  [[gnu::always_inline]] static void quarter_round(Words& a, Words& b, Words& c, Words& d) {
    d = rotated<16>(d ^ (a += b));
    b = rotated<12>(b ^ (c += d));
    d = rotated<8>(d ^ (a += b));
    b = rotated<7>(b ^ (c += d));
  }

  // In each 16 bytes, takes words by turns from that half of the two vectors.
  template <size_t half, size_t... i>
  [[gnu::always_inline]] static Words interleaved(const Words& left, const Words& right,
                                                  std::index_sequence<i...> /*each_word*/) {
    return __builtin_shufflevector(left, right, (i / 4 * 4 + 2 * half + i % 4 / 2 + i % 2 * blocks)...);
  }

  // Four vectors, as a square of words for each 16 bytes.
  [[gnu::always_inline]] static void transpose(const Words* from, Words* to) {
    const Words even_low = interleaved<0>(from[0], from[2], each_word);
    const Words even_high = interleaved<1>(from[0], from[2], each_word);
    const Words odd_low = interleaved<0>(from[1], from[3], each_word);
    const Words odd_high = interleaved<1>(from[1], from[3], each_word);
    to[0] = interleaved<0>(even_low, odd_low, each_word);
    to[1] = interleaved<1>(even_low, odd_low, each_word);
    to[2] = interleaved<0>(even_high, odd_high, each_word);
    to[3] = interleaved<1>(even_high, odd_high, each_word);
  }

  Words transposed_[chacha20_words];
};

struct ChaChaStream {
  template <size_t width>
  [[gnu::always_inline]] static void run(const uint32_t* start, uint32_t counter, const uint8_t* in, uint8_t* out,
                                         size_t size, uint8_t* last_block) {
    using Batch = ChaChaBatch<width>;
    using Piece = typename Batch::Piece;
    for (; size != 0; counter += Batch::blocks) {
      const Batch batch(start, counter);
      const size_t whole = std::min(size / chacha20_block_size, Batch::blocks);
      for (size_t block = 0; block < whole; block++) {
#pragma GCC unroll 4
        for (size_t quarter = 0; quarter < 4; quarter++, in += sizeof(Piece), out += sizeof(Piece))
          store(out, load<Piece>(in) ^ batch.piece(block, quarter));
      }
      size -= whole * chacha20_block_size;
      if (whole == Batch::blocks || size == 0) continue;
      for (size_t quarter = 0; quarter < 4; quarter++)
        store(last_block + quarter * sizeof(Piece), batch.piece(whole, quarter));
      for (size_t i = 0; i < size; i++) out[i] = in[i] ^ last_block[i];
      return;
    }
  }
};

}  // namespace

void chacha20(const uint32_t* start, uint32_t counter, const uint8_t* in, uint8_t* out, size_t size,
              uint8_t* last_block) {
  run_widest<ChaChaStream>(start, counter, in, out, size, last_block);
}

}  // namespace vm::crypto
