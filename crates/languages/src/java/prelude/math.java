package java.math;

abstract class BigNumber<Self> extends Number implements Comparable<Self> {
    public static final Self ZERO, ONE, TEN;
    public static Self valueOf(Object... any);
    public Self abs();
    public Self add(Object... any);
    public Self divide(Object... any);
    public Self max(Self other);
    public Self min(Self other);
    public Self multiply(Object... any);
    public Self negate();
    public Self pow(int exponent);
    public int signum();
    public Self subtract(Object... any);
}

public class BigInteger extends BigNumber<BigInteger> { public byte[] toByteArray(); }

public class BigDecimal extends BigNumber<BigDecimal> {
    public int scale();
    public BigDecimal setScale(Object... any);
    public BigInteger toBigInteger();
    public String toPlainString();
}
