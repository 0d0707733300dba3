import java.util.ArrayList;
import java.util.List;

/** Random statements. Every loop ends, and every jump has a condition, so that javac finds nothing unreachable. */
final class Statements {
    private final Dice dice;
    private final Expressions expressions;
    private final int deepestLoop;
    private final List<String> labels = new ArrayList<>();
    private int budget = 24;
    private int names;

    Statements(Dice dice, int helpers, int deepestLoop) {
        this.dice = dice;
        this.expressions = new Expressions(dice, helpers);
        this.deepestLoop = deepestLoop;
    }

    /** Most of the compiler's bets are about loops, so most bodies have one. Small ones leave more unchanged in it. */
    String body() {
        budget = dice.pick(List.of(2, 3, 5, 10, 24));
        if (dice.oneIn(5)) return new ArrayLoops(dice, names++).block() + block(dice.below(2));
        if (dice.oneIn(5)) return new FreshObjects(dice, expressions, this, names++).block();
        return block(dice.below(2)) + loop() + block(dice.below(3));
    }

    String block(int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) text.append(statement());
        return text.toString();
    }

    private String block() {
        return "{\n" + block(1 + dice.below(3)) + "}";
    }

    private String statement() {
        if (--budget < 0) return dice.oneIn(2) ? guarded() : simple();
        return switch (dice.below(22)) {
            case 0, 1, 2, 3, 4, 5 -> guarded();
            case 6, 7, 8 -> labels.size() < deepestLoop ? loop() : guarded();
            case 9, 10 -> "if (" + expressions.condition(1) + ") " + block() + (dice.oneIn(2) ? " else " + block() : "") + "\n";
            case 11 -> "if (" + expressions.condition(1) + ") " + jump();
            case 12, 13 -> attempt();
            case 14 -> "synchronized (" + dice.pick(List.of("LOCK", "LOCK", "o", "c", "a")) + ") " + block() + "\n";
            case 15 -> choice();
            case 16, 17 -> new FreshObjects(dice, expressions, this, names++).block();
            default -> simple();
        };
    }

    private String simple() {
        String number = expressions.number(2);
        return switch (dice.below(12)) {
            case 0, 1, 2, 3 -> "h = h * 31 + " + number + ";\n";
            case 4, 5 -> dice.pick(List.of("k = ", "m += ", "m ^= ", "k += ", "counter += ", "w += ", "d += ", "q = ")) + number + ";\n";
            case 6 -> dice.pick(List.of("t = b;", "t = t == a ? b : a;", "{ int[] old = a; a = b; b = old; }", "t = new int[%s & 7];",
                "t = new int[%s %% 8];", "t = new int[] {%s, k};", "t = a.clone();", "if (c != null) c = c.next;", "c = new Cell(%s);",
                "x = c;", "x = objects[%s & 3];", "if (p < 0) base = new Late();")).formatted(number) + "\n";
            case 7 -> dice.pick(List.of("a[%s & 3] = k;", "b[1] += %s;", "o.v = %s;", "o.flag = %s > 1;", "o.wide += %s;", "o.any = x;",
                "c.data = t;", "o.next = c;", "objects[%s & 3] = x;", "bytes[0] ^= %s;", "System.arraycopy(a, %s & 1, b, 1, 3);",
                "java.util.Arrays.fill(t, 0, 2, %s);", "h += java.util.Objects.checkIndex(%s, 9);")).formatted(number) + "\n";
            case 8 -> unsafeAccess(number);
            default -> "h += " + dice.pick(List.of("a.length", "b.length", "o.v", "b[0]", "100 / n", "bytes.length")) + ";\n";
        };
    }

    // Nothing may come between these guards and their access, since no exception would catch a mistake.
    private String unsafeAccess(String number) {
        String index = expressions.variable();
        boolean isField = dice.oneIn(3);
        String guard = isField ? "o != null" : "a != null && %s >= 0 && %1$s < a.length".formatted(index);
        String access = dice.pick(List.of("h += UNSAFE.getInt(%s)", "h += UNSAFE.getByte(%s)", "UNSAFE.putInt(%s, %s)",
            "UNSAFE.putShort(%s, (short) %s)", "UNSAFE.putOrderedInt(%s, %s)", "h += UNSAFE.getAndAddInt(%s, %s)",
            "h += UNSAFE.compareAndSwapInt(%s, p, %s) ? 1 : 2"));
        return "if (" + guard + ") " + access.formatted(isField ? "o, V_OFFSET" : "a, INT_BASE + 4L * " + index, number) + ";\n";
    }

    // The guards stand together, or apart with other statements between them. At times one is missing.
    private String guarded() {
        Hazard hazard = Hazard.any(dice, expressions);
        String bystander = dice.pick(List.of("", "", "b.length + ", "o.v + ", "a[1] + ", "7 / n + "));
        String text = hazard.isVariable() && dice.oneIn(4) ? hazard.value() + " += " + expressions.simple() + ";\n"
            : "h += " + bystander + hazard.value() + ";\n";
        if (dice.oneIn(3)) return "if (" + hazard.condition() + ") " + text;
        for (int i = hazard.guards().size(); i-- != 0;) {
            String guard = hazard.guards().get(i);
            if (dice.oneIn(4)) text = simple() + text;
            if (dice.oneIn(12)) continue;
            text = dice.oneIn(3) ? "if (!(" + guard + ")) " + jump() + text : "if (" + guard + ") {\n" + text + "}\n";
        }
        return text;
    }

    private String jump() {
        if (!labels.isEmpty() && !dice.oneIn(5)) {
            return (dice.oneIn(3) ? "break " : "continue ") + (dice.oneIn(4) ? dice.pick(labels) : labels.get(labels.size() - 1)) + ";\n";
        }
        return dice.oneIn(3) ? "throw new IllegalStateException();\n" : "return (int) h - k;\n";
    }

    private String loop() {
        String counter = "i" + names++;
        String limit = dice.pick(List.of("n", "n", "n", "a.length", "a.length", "b.length", "t.length", "4", "(q & 7)"));
        String start = dice.pick(List.of("0", "0", "0", "1", "-1", "(p & 3)"));
        // The last four could go on for long, or wrap round.
        String shape = dice.pick(List.of("for (int I = S; I < L; I++) {", "for (int I = S; I < L; I++) {", "for (int I = S; I < L; I++) {",
            "for (int I = S; I <= L; I++) {", "for (int I = S; I < L - 1; I += 2) {", "for (int I = L - 1; I >= S; I--) {",
            "for (int I = L; I > S; I -= 3) {", "for (int I : a) {", "for (long wideI = S; wideI < L; wideI++) { int I = (int) wideI;",
            "int I = S; do {", "for (int I = p; I <= q; I += 2) { if (--fuel < 0) break;", "for (int I = q; I >= p; I--) { if (--fuel < 0) break;",
            "for (int I = p; I < L && --fuel > 0; I++) {", "for (int I = 0; c != null && --fuel > 0; I++, c = c.next) {"));
        String label = "loop" + counter;
        labels.add(label);
        expressions.counters.add(counter);
        String body = block(1 + dice.below(3));
        if (dice.oneIn(3)) {
            body += dice.pick(List.of("h += a[I];\n", "b[I] += a[I];\n", "a[I] = b[I + 1] - k;\n", "h += t[I - 1];\n", "bytes[I]++;\n")).replace("I", counter);
        }
        labels.remove(label);
        expressions.counters.remove(counter);
        String head = shape.replace("I", counter).replace("S", start).replace("L", limit).replaceFirst("for|do", label + ": $0");
        return head + "\n" + body + (shape.endsWith("do {") ? "} while (++" + counter + " < " + limit + ");\n" : "}\n");
    }

    private String attempt() {
        String text = "try " + block();
        boolean catches = !dice.oneIn(3);
        if (catches) {
            String caught = "e" + names++;
            text += " catch (%s %s) {\nh += kindOf(%2$s);\n%s}".formatted(dice.pick(List.of("RuntimeException", "RuntimeException",
                "ArithmeticException", "NullPointerException", "IndexOutOfBoundsException | ClassCastException")), caught, block(dice.below(2)));
        }
        return text + (!catches || dice.oneIn(4) ? " finally {\n" + block(1) + "}\n" : "\n");
    }

    private String choice() {
        StringBuilder text = new StringBuilder("switch (" + expressions.index() + ") {\n");
        int step = dice.pick(List.of(1, 1, 2, 1000));
        for (int i = 0, key = -dice.below(2), cases = 2 + dice.below(6); i < cases; i++, key += i < 3 ? 1 : step) {
            text.append("case ").append(key).append(":\n").append(block(dice.below(2))).append(dice.oneIn(3) ? "" : "break;\n");
        }
        return text + (dice.oneIn(2) ? "default:\n" + block(1) : "") + "}\n";
    }
}
