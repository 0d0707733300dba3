#include "heap/sizing_policy.hpp"

#include <catch2/catch.hpp>

#include "base/memory/memory.hpp"

namespace vm::test {
namespace {

// Eden's size in megabytes after that many young collections, in each of which that share of it survives.
size_t eden_after(SizingPolicy& policy, int collections, double survival, size_t threads = 1) {
  for (int i = 0; i < collections; i++) {
    const auto survived = static_cast<size_t>(static_cast<double>(policy.eden()) * survival);
    policy.set_eden(policy.note_young_collection({policy.eden(), policy.eden(), survived, 0, 0, threads}));
  }
  return policy.eden() / megabyte;
}

TEST_CASE("eden grows while much survives, and shrinks after a long time in which little does") {
  SizingPolicy policy(4 * gigabyte, 0);
  CHECK(eden_after(policy, 100, 0) == 8);
  CHECK(eden_after(policy, 3, 0.5) == 32);
  CHECK(eden_after(policy, 100, 0.5) == 128);
  CHECK(eden_after(policy, 100, 0.05) == 128);
  CHECK(eden_after(policy, 16, 0) == 64);
  CHECK(eden_after(policy, 100, 0) == 32);
}

TEST_CASE("eden stays modest while all survives, until it turns out that such objects die later") {
  SizingPolicy policy(4 * gigabyte, 0);
  CHECK(eden_after(policy, 20, 1) == 32);
  policy.note_full_collection(32 * megabyte, 31 * megabyte, {});
  CHECK(eden_after(policy, 4, 1) == 32);
  policy.note_full_collection(64 * megabyte, 40 * megabyte, {});
  CHECK(eden_after(policy, 2, 1) == 128);
}

TEST_CASE("a full collection is tried once a squeezed eden has cost as much") {
  SizingPolicy policy(256 * megabyte, 0);
  policy.note_full_collection(110 * megabyte, 110 * megabyte, {});
  policy.set_eden(64 * megabyte);
  constexpr size_t old = 200 * megabyte;
  int collections = 0;
  for (; collections < 100 && !policy.is_full_collection_next(old); collections++) {
    policy.note_young_collection({24 * megabyte, 36 * megabyte, 12 * megabyte, 0, old, 1});
  }
  CHECK(collections == 17);
}

TEST_CASE("ten times the threads get ten times the eden") {
  SizingPolicy policy(4 * gigabyte, 0);
  CHECK(eden_after(policy, 100, 0, 2048) == 16);
  CHECK(eden_after(policy, 100, 0, 20480) == 160);
}

TEST_CASE("the survivor space is passed over while nearly all survives") {
  SizingPolicy policy(4 * gigabyte, 0);
  eden_after(policy, 1, 0.99);
  CHECK(policy.survivor_room() == 0);
  eden_after(policy, 1, 0.3);
  CHECK(policy.survivor_room() == policy.eden() / 2);
}

TEST_CASE("a full collection takes the place of a young one that would pass the limit") {
  SizingPolicy policy(4 * gigabyte, 0);
  REQUIRE(policy.old_limit() == 32 * megabyte);
  policy.note_young_collection({8 * megabyte, 8 * megabyte, 8 * megabyte, 8 * megabyte, 20 * megabyte, 1});
  CHECK_FALSE(policy.is_full_collection_next(20 * megabyte));
  CHECK(policy.is_full_collection_next(28 * megabyte));
}

TEST_CASE("a large old space is reviewed, and ever more rarely while it stays live") {
  SizingPolicy policy(4 * gigabyte, 0);
  constexpr size_t old = 100 * megabyte;
  const auto gigabytes_until_review = [&](size_t live) {
    size_t allocated = 0;
    for (; !policy.is_review_due(old); allocated += policy.eden()) eden_after(policy, 1, 0);
    CHECK_FALSE(policy.is_review_due(10 * megabyte));
    policy.note_full_collection(old, live, {});
    policy.note_review(old, live);
    return allocated / gigabyte;
  };
  CHECK(gigabytes_until_review(old) == 6);
  CHECK(gigabytes_until_review(old) == 12);
  CHECK(gigabytes_until_review(megabyte) == 25);
  CHECK(gigabytes_until_review(old) == 6);
}

}  // namespace
}  // namespace vm::test
