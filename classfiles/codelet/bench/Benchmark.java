package codelet.bench;

/** A built-in program of `vm bench`, whose table in tools/bench/subjects.cpp names it. */
interface Benchmark {
    /** Does a fixed amount of work, and returns a checksum that is the same on every JVM. */
    long round();
}
