// What the language has without declaring it: primitives, arrays and operators.
package java.$builtins;

final class boolean {}
final class byte {}
final class char {}
final class short {}
final class int {}
final class long {}
final class float {}
final class double {}

final class $Array<E> implements Cloneable, java.io.Serializable {
    public int length;
    E $element;
    public $Array<E> clone();
    java.util.Iterator<E> iterator();
}

interface $Annotation extends java.lang.annotation.Annotation {}

int $promote(int left, int right);
long $promote(long left, long right);
float $promote(float left, float right);
double $promote(double left, double right);
boolean $promote(boolean left, boolean right);

int $add(int left, int right);
long $add(long left, long right);
float $add(float left, float right);
double $add(double left, double right);
String $add(String left, Object right);
String $add(Object left, String right);
String $add(String left, String right);
