/** For one fuzzed class. */
public final class FuzzedLoader extends ClassLoader {}
