package shop.api;

import shop.billing.Order;

public class OrderConverter {
    public OrderDto toDto(Order order) {
        int cents = order.getAmount();
        OrderDto dto = new OrderDto();
        dto.amount = String.format("%d.%02d", cents / 100, cents % 100);
        return dto;
    }
}
