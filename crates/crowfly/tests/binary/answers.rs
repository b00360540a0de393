//! The answers as an agent reads them. Review a changed snapshot by asking: could I edit from this alone?

use insta::assert_snapshot;

use crate::project::Project;

const CART: &str = r#"
-- src/cart.ts --
export class Cart {
  items: number[] = [];

  /** Sums the items. Tax is not included. */
  total(): number {
    return this.items.reduce((sum, item) => sum + item, 0);
  }
}
-- src/index.ts --
export { Cart as Basket } from "./cart";
-- src/pay.ts --
import { Basket } from "./index";

export function pay(basket: Basket, other: any) {
  const grand_total = basket.total(); // The total is never negative.
  return grand_total + other.total() + other["total" + 1];
}
-- README.md --
Call `total` for the sum.
"#;

#[test]
fn an_inherited_field_among_namesakes() {
    assert_snapshot!(Project::shop().text(&["symbol", "Order.amount"]));
}

#[test]
fn an_ambiguous_name() {
    assert_snapshot!(Project::shop().text(&["symbol", "amount"]));
}

#[test]
fn an_override_reached_through_its_base() {
    assert_snapshot!(Project::shop().text(&["symbol", "Order.due"]));
}

#[test]
fn callers_and_callees() {
    assert_snapshot!(Project::shop().text(&["callers", "Order.due,Checkout.pay", "--depth", "2"]));
}

#[test]
fn a_misspelt_name() {
    assert_snapshot!(Project::shop().text(&["symbol", "Voucher.amuont"]));
}

#[test]
fn possible_uses_and_mentions() {
    let project = Project::new(CART);
    assert_snapshot!(project.text(&["symbol", "total"]));
    assert_snapshot!(project.text(&["symbol", "total", "--role", "mention"]));
}

#[test]
fn a_class_used_under_another_name() {
    assert_snapshot!(Project::new(CART).text(&["symbol", "Cart"]));
}

#[test]
fn the_outline_of_a_file() {
    assert_snapshot!(Project::new(CART).text(&["symbol", "src/cart.ts"]));
}
