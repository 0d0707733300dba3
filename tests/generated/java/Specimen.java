import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.function.Supplier;

/** For Mutants: the parts of a class file that the other classes here lack. */
@Specimen.Note(names = {"a", "b"}, kind = Thread.State.NEW)
sealed interface Specimen<T> {
    long LIMIT = 1L << 40;
    String TITLE = "specimen";

    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String[] names() default {};

        Thread.State kind() default Thread.State.BLOCKED;
    }

    record Pair<T>(@Note T first, double second) implements Specimen<T> {}

    final class Guarded extends java.io.FilterReader implements Specimen<String> {
        private volatile int[][] grid;

        Guarded(boolean empty) {
            super(empty ? null : new java.io.StringReader(TITLE));
        }

        @Deprecated
        int measure(@Note Object subject) throws java.io.IOException {
            try (java.io.Reader reader = in) {
                synchronized (lock) {
                    grid = new int[2][reader.read()];
                    return subject instanceof int[] numbers ? numbers.clone().length : super.read();
                }
            } catch (IllegalStateException | ArithmeticException e) {
                return Specimen.super.copies("").size();
            }
        }
    }

    default List<T> copies(T value) {
        Supplier<T> supplier = new Supplier<>() {
            @Override
            public T get() {
                return value;
            }
        };
        return List.of(supplier.get(), same(supplier::get));
    }

    private T same(Supplier<T> supplier) {
        return supplier.get();
    }
}
