package shop.billing;

public class Voucher {
    public int amount;
}
