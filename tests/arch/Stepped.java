/** Stepped SCENE LIBRARY runs compiled code one instruction at a time. The methods named compiled* are compiled. */
public final class Stepped {
  private static final int COUNT = 1;
  private static final int REPORT_CRASH = 2;
  private static final int PAUSE = 3;
  private static final int WARM_UP = 100_000;
  private static final RuntimeException NEGATIVE = new RuntimeException();

  private static native void startStepping(int action);

  /** Returns how many instructions of compiled code have run. */
  private static native int stopStepping();

  private static native void awaitPause();

  private static native void resume();

  private static int requirePositive(int x) {
    if (x < 0) {
      throw NEGATIVE;
    }
    return x;
  }

  /** The remainder is a call into the runtime. */
  private static int compiledLeaf(int x) {
    return (int) (x % 2.5);
  }

  private static int compiledMiddle(int x) {
    return compiledLeaf(x) + requirePositive(x) + x;
  }

  private static int compiledOuter(int x) {
    return compiledMiddle(x) + 1;
  }

  private static int compiledSign(int x) {
    return x > 0 ? 1 : -1;
  }

  private static int call(int x) {
    try {
      return compiledOuter(x);
    } catch (RuntimeException e) {
      return -1;
    }
  }

  private static void reportEachStep(int x) {
    for (int i = 0; i < WARM_UP; i++) {
      call(i % 2 == 0 ? i : -i);
    }
    startStepping(REPORT_CRASH);
    int result = call(x);
    stopStepping();
    System.out.println(result);
  }

  /** Another thread makes the code trap until it is retired, while this one is at its first instruction. */
  private static void enterRetiredCode() {
    for (int i = 1; i < WARM_UP; i++) {
      compiledSign(i);
    }
    startStepping(COUNT);
    compiledSign(1);
    int usualSteps = stopStepping();

    new Thread(Stepped::retireDuringPause).start();
    startStepping(PAUSE);
    int result = compiledSign(1);
    int steps = stopStepping();
    System.out.println(result + (steps > 0 && steps < usualSteps ? " without the body" : " in " + steps + " steps"));
  }

  private static void retireDuringPause() {
    awaitPause();
    for (int i = 0; i < 20; i++) {
      compiledSign(-1);
    }
    resume();
  }

  public static void main(String[] arguments) {
    System.load(arguments[1]);
    switch (arguments[0]) {
      case "return" -> reportEachStep(4);
      case "throw" -> reportEachStep(-4);
      default -> enterRetiredCode();
    }
  }
}
