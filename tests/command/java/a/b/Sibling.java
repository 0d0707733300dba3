package a.b;

class Sibling {
    static String greeting() {
        return "hello";
    }
}
