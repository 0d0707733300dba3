#include "replay/format/chunks.hpp"

#include <unistd.h>
#include <zstd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <new>
#include <utility>

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/memory/memory.hpp"
#include "base/os/open_descriptors.hpp"
#include "base/outputs/output_checks.hpp"
#include "replay/format/coding.hpp"

namespace vm::replay {
namespace {

constexpr size_t largest_chunk = 256 * kilobyte;
constexpr int compression_level = -3;  // Half the time of level 1, for a file that is a third larger.
constexpr int window_log = 21;

// The guard tells a damaged size from a file that is cut, and finds chunks that are out of order.
struct ChunkHead {
  static ChunkHead of(std::string_view chunk, uint32_t number) {
    ChunkHead head{static_cast<uint32_t>(chunk.size()), static_cast<uint32_t>(checksum_of(bytes_of(chunk))), 0};
    head.guard = head.guard_as(number);
    return head;
  }
  uint32_t guard_as(uint32_t number) const {
    return static_cast<uint32_t>(checksum_of(bytes_of<uint32_t>({{size, checksum, number}})));
  }

  uint32_t size;
  uint32_t checksum;
  uint32_t guard;
};

}  // namespace

void ChunkWriter::Free::operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }

ChunkWriter::ChunkWriter(OpenFile file)
    : file_(std::move(file)), context_(ZSTD_createCCtx()), chunk_(sizeof(ChunkHead) + largest_chunk, '\0') {
  if (context_ == nullptr) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, compression_level);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, window_log);
}

int ChunkWriter::write(std::string_view bytes) {
  if (size_ == 0) {
    const std::string line = format("{}{}\n", recording_mark, format_version);
    if (!write_fully(file_.descriptor(), line)) return errno;
    size_ = line.size();
  }
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  for (size_t left = bytes.size(); left != 0;) {
    ZSTD_outBuffer output{chunk_.data() + sizeof(ChunkHead), largest_chunk, 0};
    left = ZSTD_compressStream2(context_.get(), &output, &input, ZSTD_e_flush);
    if (ZSTD_isError(left) != 0) return ENOMEM;
    const ChunkHead head = ChunkHead::of({chunk_.data() + sizeof head, output.pos}, chunks_++);
    std::memcpy(chunk_.data(), &head, sizeof head);
    if (!write_fully(file_.descriptor(), {chunk_.data(), sizeof head + output.pos})) return errno;
    size_ += sizeof head + output.pos;
  }
  return 0;
}

int ChunkWriter::move_to(OpenFile other) {
  for (uint64_t done = 0; done < size_; done += chunk_.size()) {
    const std::span piece(reinterpret_cast<uint8_t*>(chunk_.data()), std::min<size_t>(size_ - done, chunk_.size()));
    if (!file_.read_at(done, piece)) return EIO;
    if (!write_fully(other.descriptor(), text_of(piece))) return errno;
  }
  file_ = std::move(other);
  return 0;
}

void ChunkReader::Free::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

ChunkReader::ChunkReader(OpenFile file) : file_(std::move(file)), context_(ZSTD_createDCtx()) {
  constexpr size_t longest_line = 32;
  if (context_ == nullptr) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, window_log);
  while (!incoming_.ends_with('\n') && incoming_.size() < longest_line && take_in(incoming_.size() + 1)) {
  }
  const std::string line = std::exchange(incoming_, {});
  if (line.empty()) throw BadRecording("it is empty");
  if (recording_mark.starts_with(line)) throw BadRecording("it is cut short before the run begins");
  if (!line.starts_with(recording_mark)) throw BadRecording("it is not a recording");
  int version = 0;
  const char* end = std::from_chars(line.data() + recording_mark.size(), line.data() + line.size(), version).ptr;
  if (*end != '\n' || version < 1) throw BadRecording("its first line is damaged");
  if (version > format_version) {
    throw BadRecording(format("it has version {} of the format, which needs a later release of Codelet VM", version));
  }
}

bool ChunkReader::take_in(size_t size) {
  for (size_t done = incoming_.size(); done < size; done = incoming_.size()) {
    incoming_.resize(size);
    const ssize_t count = ::read(file_.descriptor(), incoming_.data() + done, size - done);
    incoming_.resize(done + std::max<ssize_t>(count, 0));
    offset_ += std::max<ssize_t>(count, 0);
    if (count == 0) return false;
    if (count < 0 && errno != EINTR) throw BadRecording(format("it cannot be read: {}", std::strerror(errno)));
  }
  return true;
}

bool ChunkReader::read_chunk() {
  const uint64_t start = offset_ - incoming_.size();
  ChunkHead head{};
  if (!take_in(sizeof head)) return false;
  std::memcpy(&head, incoming_.data(), sizeof head);
  if (head.guard != head.guard_as(chunks_) || head.size > largest_chunk) {
    throw BadRecording(format("it is damaged at byte {}", start));
  }
  if (!take_in(sizeof head + head.size)) return false;
  if (ChunkHead::of(std::string_view(incoming_).substr(sizeof head), chunks_).checksum != head.checksum) {
    throw BadRecording(format("it is damaged between bytes {} and {}", start, offset_));
  }
  chunks_++;
  chunk_.swap(incoming_);
  incoming_.clear();
  used_ = sizeof head;
  return true;
}

bool ChunkReader::read(std::string& bytes) {
  if (used_ == chunk_.size() && !has_more_ && !read_chunk()) return false;
  std::array<char, 32 * kilobyte> buffer;
  ZSTD_inBuffer input{chunk_.data(), chunk_.size(), used_};
  ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
  if (const size_t result = ZSTD_decompressStream(context_.get(), &output, &input); ZSTD_isError(result) != 0) {
    throw BadRecording(format("it is damaged before byte {}: {}", offset_, ZSTD_getErrorName(result)));
  }
  used_ = input.pos;
  has_more_ = output.pos == output.size;
  bytes.append(buffer.data(), output.pos);
  return true;
}

}  // namespace vm::replay
