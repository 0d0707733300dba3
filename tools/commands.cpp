extern "C" [[gnu::visibility("default")]] int codelet_main(int, char**) { return 2; }
