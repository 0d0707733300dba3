import java.util.List;
import java.util.Locale;

/** A random block with a loop over long arrays, of the kinds that are vectorised, unrolled or deleted. */
final class ArrayLoops {
    private static final List<String> TYPES = List.of("byte", "short", "char", "int", "int", "int", "long", "float", "double");

    private final Dice dice;
    private final String suffix;
    private final String type;
    private final String otherType;

    ArrayLoops(Dice dice, int number) {
        this.dice = dice;
        this.suffix = "_" + number;
        this.type = dice.pick(TYPES);
        this.otherType = dice.oneIn(2) ? type : dice.pick(TYPES);
    }

    // U and V have one type, and may be one array.
    String block() {
        String second = dice.pick(List.of("%s", "%s", "p == 2 ? U : %s", "U")).formatted(copyOfRow(type));
        String text = "{ %s[] U = %s, V = %s; %s[] W = %s; int S = k, J = m & 3; long T = w;\n"
            .formatted(type, copyOfRow(type), second, otherType, copyOfRow(otherType));
        text += dice.pick(List.of("for (int I = 0; I < U.length - 9; I++) {", "for (int I = 2; I < 60 + n; I++) {", "for (int I = q & 15; I <= 66; I++) {",
            "for (int I = 3; I < n * 15; I++) {", "for (int I = 65; I >= 2; I--) {", "for (int I = 60 + n; I > 1; I--) {",
            "for (int I = 2; I < 64 + (p & 3); I += 3) {", "for (int I = 2; 61 > I + 1; I++) {"));
        for (int count = 1 + dice.below(2); count != 0; count--) text += "\n" + statement();
        text += "\n}\nh = h * 31 + digest(U, V, W) + S + T + J; }\n";
        return text.replaceAll("\\b([UVWSTIJ])\\b", "lane$1" + suffix);
    }

    private static String copyOfRow(String type) {
        return type.toUpperCase(Locale.ROOT) + "_ROW.clone()";
    }

    private String statement() {
        return switch (dice.below(8)) {
            case 0 -> dice.pick(List.of("S += (int) %s;", "S -= (int) %s;", "S ^= (int) %s;", "S |= (int) %s;", "S &= (int) %s;", "S *= (int) %s | 1;",
                "S = Math.max(S, (int) %s);", "S = Math.min((int) %s, S);", "S = S * 31 + (int) %s;",
                "{ int seen = (int) %s; if (seen > S) S = seen; }")).formatted(value(1));
            case 1 -> dice.pick(List.of("T += (long) %s;", "T ^= (long) %s;", "T = Math.max(T, (long) %s);", "T = Math.min(T, (long) %s);", "T *= (long) %s | 1;"))
                .formatted(value(1));
            case 2 -> dice.pick(List.of("S += q;", "T += w;", "J++;", "S = I;"));
            case 3 -> "W[%s] = (%s) %s;".formatted(index(), otherType, value(2));
            default -> "%s[%s] %s (%s) %s;".formatted(dice.oneIn(3) ? "V" : "U", index(), dice.pick(List.of("=", "=", "+=")), type, value(2));
        };
    }

    private String index() {
        return dice.oneIn(2) ? "I" : dice.pick(List.of("I + 1", "I - 1", "I + 8", "I - 2", "I + p", "I + (q & 7)", "I + (n & 1) * 8", "3", "J", "69 - I"));
    }

    private String value(int depth) {
        if (depth == 0 || dice.oneIn(4)) {
            return dice.oneIn(4) ? dice.pick(List.of("p", "k", "7", "I", "J", "w", "(float) d")) : dice.pick(List.of("U", "U", "V", "V", "W")) + "[" + index() + "]";
        }
        String left = value(depth - 1);
        String right = value(depth - 1);
        boolean isReal = type.equals("float") || type.equals("double");
        if (dice.oneIn(2)) return "(%s %s %s)".formatted(left, dice.pick(List.of("+", "-", "*")), right);
        if (isReal) return dice.pick(List.of("(%s / (double) %s)", "Math.abs(%s)", "Math.sqrt(%s)", "(- %s)", "((float) %s / 3)", "Math.min(%s, %s)", "Math.max(%s, %s)",
            "(int) %s", "Math.fma(%s, %s, 0.3f)")).formatted(left, right);
        String width = type.equals("long") && !dice.oneIn(4) ? "long" : "int";
        return dice.pick(List.of("(%s & %s)", "(%s | %s)", "(%s ^ %s)", "(%s << %s)", "(%s >> %s)", "(%s >>> %s)", "(%s >> 3)", "Math.min(%s, %s)", "Math.max(%s, %s)",
            "Math.abs(%s)", "(- %s)", "(byte) %s", "(char) %s", "(short) %s", "(%s / 7)", "(%1$s < %2$s ? p : %1$s)", "(%1$s != %2$s ? %2$s : 1)", "(%1$s << 5 | %1$s >>> -5)"))
            .formatted("(" + width + ") " + left, "(" + width + ") " + right);
    }
}
