//! What the estimates for untyped code need to know of Python.

use crowfly_facts::{Expr, ExprId};
use crowfly_resolve::untyped::{Adder, Untyped};

use super::lowering::Lowering;

pub(super) static UNTYPED: Untyped = Untyped {
    applies_to: |_| true,
    adders: &[
        Adder { name: "add", argument: 0, takes_many: false },
        Adder { name: "append", argument: 0, takes_many: false },
        Adder { name: "appendleft", argument: 0, takes_many: false },
        Adder { name: "extend", argument: 0, takes_many: true },
        Adder { name: "insert", argument: 1, takes_many: false },
        Adder { name: "put", argument: 0, takes_many: false },
        Adder { name: "setdefault", argument: 1, takes_many: false },
        Adder { name: "update", argument: 0, takes_many: true },
    ],
    library_members: "accept acquire add add_argument append bind cancel clear close commit connect copy count cursor \
        date debug decode digest discard done dump dumps encode end error exception execute executemany exists extend \
        fetchall fetchmany fetchone fileno find flush format get getvalue group groups hexdigest index info insert \
        isoformat items join json keys kill listen load loads match name notify open parse poll pop popitem put read \
        readline readlines recv release remove replace resolve result reverse rollback run search seek send set \
        setdefault shutdown sort split start stop strip sub submit tell terminate time truncate update value values \
        wait warning write writelines",
    surplus_arguments: None,
};

impl Lowering<'_> {
    /// Records what `orders[key] = value` puts in. The flow of a function does not follow items.
    pub(super) fn note_stored_item(&mut self, item: ExprId, value: ExprId) {
        if item != ExprId::UNKNOWN && value != ExprId::UNKNOWN {
            self.builder.add(Expr::Assigned { target: item, value });
        }
    }
}
