// The slow paths of streams that profile.
#include "interp/tiers.hpp"

#include "interp/slow_paths.hpp"
#include "interp/translation.hpp"

namespace vm::slow_path {

// Otherwise the count is made again, and then passes.
void hot_method() {
  guarded([] {
    LowAddress& position = Thread::current().anchor.position;
    const Stream& stream = Stream::holding(position);
    Translation& translation = Translation::of(stream.method());
    Profile& profile = *translation.profile();
    if (!translation.is_profiling()) {
      position = translation.stream_after(&stream).address_of(0);
    } else if (const LowAddress compiled = Translation::hot_code_handler->on_hot_method(stream.method(), profile)) {
      position = compiled;
    } else {
      profile.counts().calls_left++;
    }
  });
}

void hot_loop() {
  constexpr int32_t rounds_before_asking_again = 256;
  guarded([] {
    FrameAnchor& anchor = Thread::current().anchor;
    const Stream& stream = Stream::holding(anchor.position);
    Translation& translation = Translation::of(stream.method());
    const Place place = stream.site_at(anchor.position, FrameState::label).place;
    Profile& profile = *translation.profile();
    // Where the frame cannot move, it must not ask again at every round.
    profile.counts().rounds_left = rounds_before_asking_again;
    if (!translation.is_profiling()) {
      anchor.position = translation.stream_after(&stream).label_address(place).value_or(anchor.position);
    } else if (place.copy == 0) {
      if (const LowAddress compiled =
              Translation::hot_code_handler->on_hot_loop(stream.method(), profile, place.bci, anchor.frame))
        anchor.position = compiled;
    }
  });
}

}  // namespace vm::slow_path
