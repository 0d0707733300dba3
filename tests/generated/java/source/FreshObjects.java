import java.util.List;

/** A random block about objects that it makes itself. They mostly stay in it, so escape analysis has work to do. */
final class FreshObjects {
    private final Dice dice;
    private final Expressions expressions;
    private final Statements others;
    private final String suffix;

    FreshObjects(Dice dice, Expressions expressions, Statements others, int number) {
        this.dice = dice;
        this.expressions = expressions;
        this.others = others;
        this.suffix = "_" + number;
    }

    String block() {
        String text = "{ Cell F = new Cell(p), G = new Cell(%s); int[] R = {q, k, 3}; Integer B = %s; Pair P = new Pair(k, w);\n"
            .formatted(expressions.simple(), dice.pick(List.of("n", "p * 100", "1000")));
        text += statements(2 + dice.below(4), 2);
        for (String use : List.of("F.v + F.tiny", "G.v + G.wide", "R[1]", "B", "P.second()", "kindOf(F.any)", "(F == G ? 1 : 2)")) {
            if (dice.oneIn(2)) text += "h = h * 31 + " + use + ";\n";
        }
        return (text + "}\n").replaceAll("\\b([FGRBP])\\b", "fresh$1" + suffix);
    }

    private String statements(int count, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) text.append(statement(depth));
        return text.toString();
    }

    private String statement(int depth) {
        String number = expressions.number(1);
        switch (dice.below(depth == 0 ? 8 : 14)) {
            case 0, 1:
                return dice.pick(List.of("F.v += %s;", "G.v = F.v ^ %s;", "F.tiny = (byte) %s;", "G.unit += %s;", "F.flag = %s > 1;", "G.wide -= %s;",
                    "F.shared += %s;", "R[1] += %s;", "R[0] = R[2] + %s;", "h += F.weigh(%s);", "h += G.bump(%s);")).formatted(number) + "\n";
            case 2:
                return dice.pick(List.of("F.next = G;", "F.data = R;", "G.any = B;", "G.any = P;", "F.any = x;", "G.next = o;", "F.next = F;",
                    "if (F.next != null) h += F.next.v;", "if (F.data != null) h += F.data[1] + F.data.length;", "if (G.any instanceof Pair) h++;",
                    "if (F.next == G) h += 5;", "if (G == o) h += 7;", "if ((Object) B == x) h += 9;", "h += F.shared + G.unit + (F.flag ? 1 : 0);")) + "\n";
            case 3, 4:
                return dice.pick(List.of("F = new Cell(F.v + %s);", "G = new Cell(%s);", "B += %s;", "B = B * 50 + %s;", "P = P.plus(%s);", "R = new int[] {R[1], %s, 0};",
                    "{ Cell old = F; F = G; G = old; }", "F = F.copy();", "G = F;", "P = %s > 1 ? Pair.ORIGIN : new Pair(1, w);",
                    "{ Cell maybe = %s > 1 ? null : new Cell(k); if (maybe != null) h += maybe.v; }", "R = (new int[2][3])[%s & 1];")).formatted(number) + "\n";
            case 5:
                return others.block(1);
            case 6:
                return "h += a[%s] + F.v / %s;\n".formatted(expressions.index(), expressions.variable());
            case 7:
                return "if (%s) { %s }\n".formatted(dice.pick(List.of("p == 2", "q > 2", "p < 0", "n == 4")), escape());
            case 8, 9:
                return "if (%s) {\n%s} else {\n%s}\n".formatted(expressions.condition(0), statements(1, depth - 1), statements(dice.below(2), depth - 1));
            case 10:
                return "for (int turn%1$s%2$d = 0; turn%1$s%2$d < (n & 7); turn%1$s%2$d++) {\n%3$s}\n".formatted(suffix, depth, statements(1 + dice.below(2), depth - 1));
            case 11, 12:
                return "synchronized (%s) {\n%s}\n".formatted(dice.pick(List.of("F", "G", "R", "LOCK")), statements(1 + dice.below(2), depth - 1));
            default:
                return "try {\n%s} catch (RuntimeException e%s%d) { h += F.v + R[1]; }\n".formatted(statements(2, depth - 1), suffix, depth);
        }
    }

    // Identity shows in what a later store does to the copy that escaped.
    private String escape() {
        String text = dice.pick(List.of("c = F;", "x = G;", "t = R;", "h += inspect(F);", "h += inspect(G) + inspect(F);", "x = P;", "x = B;",
            "Cell seen = keep(F); F.v++; h += seen.v;", "h += Thread.holdsLock(F) ? 3 : 4;"));
        return text + (dice.oneIn(2) ? " return (int) h + kindOf(x) + (c != null ? inspect(c) : 0);" : "");
    }
}
