#include "base/cache/record_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <random>

#include "base/cache/cache_folder.hpp"
#include "base/cache/recent_blocks.hpp"
#include "base/cache/record_coding.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

namespace fs = std::filesystem;
using Record = std::vector<uint8_t>;

Digest named(std::string_view name) { return Digest::of(bytes_of(name)); }

struct SampleFile {
  OpenFile open_it() const { return OpenFile(open((scratch / "file").c_str(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR)); }
  void add(const RecordFile::Additions& additions, uint64_t limit = megabyte) const {
    RecordFile::add(open_it(), identity, additions, limit);
  }
  RecordFile reader() const { return {open_it(), identity}; }
  Record read(std::string_view shelf, uint64_t number) const {
    const RecordFile file = reader();
    return file.read(file.table_of(named(shelf)), number);
  }

  Scratch scratch;
  Digest identity = named("this build");
};

TEST_CASE("a record is read as it was written") {
  RecordWriter out;
  out.text("odd");
  out.word(7);
  out.list<uint16_t>({{1, 2, 3}});
  out.text("");
  const Record record = out.finish();
  RecordReader in(record);
  CHECK(in.text() == "odd");
  CHECK(in.word() == 7);
  CHECK(std::ranges::equal(in.list<uint16_t>(), std::array{1, 2, 3}));
  CHECK(in.text().empty());
}

TEST_CASE("reading through the recent blocks gives the file's bytes, up to its end") {
  std::mt19937 random(GENERATE(range(0, 10)));
  Record all(300'000 + random() % 9000);
  std::ranges::generate(all, [&] { return static_cast<uint8_t>(random()); });
  const SampleFile sample;
  const OpenFile file = sample.open_it();
  REQUIRE(file.write_at(0, all));
  RecentBlocks blocks;
  for (int i = 0; i < 500; i++) {
    Record read(1 + random() % 5000);
    const size_t offset = random() % all.size();
    const bool fits = offset + read.size() <= all.size();
    REQUIRE(blocks.read_at(file, offset, read) == fits);
    if (fits) REQUIRE(std::ranges::equal(read, std::span(all).subspan(offset, read.size())));
  }
}

TEST_CASE("additions join what a file of records has, and replace their namesakes") {
  const SampleFile file;
  file.add({{named("a"), {{1, {10}}, {2, {20}}}}, {named("b"), {{1, {30}}}}});
  const RecordFile earlier = file.reader();
  file.add({{named("a"), {{2, {21}}, {3, {40}}}}});
  CHECK(file.read("a", 1) == Record{10});
  CHECK(file.read("a", 2) == Record{21});
  CHECK(file.read("a", 3) == Record{40});
  CHECK(file.read("b", 1) == Record{30});
  CHECK(file.read("b", 2).empty());
  CHECK(file.read("c", 1).empty());
  CHECK(earlier.read(earlier.table_of(named("a")), 2) == Record{20});

  const std::string before = read_file(file.scratch / "file");
  file.add({{named("a"), {{3, {40}}}}});
  CHECK(read_file(file.scratch / "file") == before);
}

TEST_CASE("a file of another identity is empty, and is replaced") {
  SampleFile file;
  file.add({{named("a"), {{1, {10}}}}});
  (GENERATE(false, true) ? file.identity.low : file.identity.high)++;
  CHECK(file.read("a", 1).empty());
  file.add({{named("b"), {{1, {30}}}}});
  CHECK(file.read("a", 1).empty());
  CHECK(file.read("b", 1) == Record{30});
}

TEST_CASE("a full file starts again, and an earlier reader finds nothing wrong in it") {
  const SampleFile file;
  file.add({{named("a"), {{1, Record(600, 1)}}}}, 1000);
  const RecordFile earlier = file.reader();
  const RecordFile::Table table = earlier.table_of(named("a"));
  file.add({{named("b"), {{1, Record(600, 2)}}}}, 1000);
  CHECK(fs::file_size(file.scratch / "file") <= 1000);
  CHECK(file.read("a", 1).empty());
  CHECK(file.read("b", 1) == Record(600, 2));
  CHECK(earlier.read(table, 1).empty());
}

TEST_CASE("nothing is added while another process adds") {
  const SampleFile file;
  const OpenFile other = file.open_it();
  REQUIRE(flock(other.descriptor(), LOCK_EX) == 0);
  file.add({{named("a"), {{1, {10}}}}});
  CHECK(fs::file_size(file.scratch / "file") == 0);
}

TEST_CASE("damage loses records but changes none, and adding them again repairs it") {
  std::mt19937 random(GENERATE(range(0, 200)));
  RecordFile::Additions all;
  for (int i = 0; i < 12; i++) all[named(std::to_string(random() % 4))][random() % 5] = Record(1 + random() % 40, i);
  const SampleFile file;
  file.add(all);
  std::string bytes = read_file(file.scratch / "file");
  const size_t place = random() % bytes.size();
  if (random() % 4 == 0) {
    bytes.resize(place);
  } else {
    bytes[place] = static_cast<char>(bytes[place] ^ (1 << random() % 8));
  }
  file.scratch.write("file", bytes);

  const auto count_lost = [&] {
    const RecordFile reader = file.reader();
    int lost = 0;
    for (const auto& [shelf, records] : all) {
      for (const auto& [number, expected] : records) {
        const Record found = reader.read(reader.table_of(shelf), number);
        CHECK((found.empty() || found == expected));
        lost += found.empty() ? 1 : 0;
      }
    }
    return lost;
  };
  CHECK(count_lost() > 0);
  file.add(all);
  CHECK(count_lost() == 0);
}

TEST_CASE("the caches' folder and its files are made private, and are not used otherwise") {
  const Scratch scratch;
  const CacheFolder folder(scratch / "caches/vm");
  CHECK(!folder.open_to_read("a.cache"));
  CHECK(!fs::exists(scratch / "caches"));
  REQUIRE(folder.open_to_write("a.cache"));
  CHECK(folder.open_to_read("a.cache"));
  CHECK(fs::status(scratch / "caches/vm").permissions() == fs::perms::owner_all);
  CHECK(fs::status(scratch / "caches/vm/a.cache").permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  const std::string spoilt = scratch / GENERATE("caches/vm", "caches/vm/a.cache");
  SECTION("that others may write") { fs::permissions(spoilt, fs::perms::others_write, fs::perm_options::add); }
  SECTION("that another user owns") {
    if (chown(spoilt.c_str(), geteuid() + 1, -1) != 0) return skip_part("only root can give a file away");
  }
  CHECK(!folder.open_to_read("a.cache"));
  CHECK(!folder.open_to_write("a.cache"));
}

TEST_CASE("a link or a pipe in a cache's place is left alone") {
  const Scratch scratch;
  const CacheFolder folder(scratch.path());
  fs::create_symlink(scratch.write("precious", "text"), scratch / "link.cache");
  REQUIRE(mkfifo((scratch / "pipe.cache").c_str(), S_IRUSR | S_IWUSR) == 0);
  for (const char* name : {"link.cache", "pipe.cache"}) {
    CHECK(!folder.open_to_read(name));
    CHECK(!folder.open_to_write(name));
  }
}

TEST_CASE("the caches that have been unused for longest go first") {
  const Scratch scratch;
  time_t when = 1000;
  for (const char* name : {"notes.txt", "kept.cache", "old.cache", "new.cache"}) {
    const timespec times[] = {{when, 0}, {when, 0}};
    when++;
    REQUIRE(utimensat(AT_FDCWD, scratch.write(name, std::string(100, 'x')).c_str(), times, 0) == 0);
  }
  CacheFolder(scratch.path()).trim(250, "kept.cache");
  CHECK(!fs::exists(scratch / "old.cache"));
  for (const char* name : {"notes.txt", "kept.cache", "new.cache"}) CHECK(fs::exists(scratch / name));
}

}  // namespace
}  // namespace vm::test
