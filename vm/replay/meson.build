subdir('explore')
replay_sources = explore_sources + files(
)
