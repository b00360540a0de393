package shop.api;

public class OrderDto {
    public String amount;
}
