//! Jetpack Compose: state, composition locals, lazy lists and test rules. Tools call a function with `@Preview`.

use crate::conventions::Convention;
use crate::{Framework, Stub};

macro_rules! lazy {
    ($name:literal, $package:literal, $scope:literal, $($layout:literal),*) => {
        Stub {
            path: concat!("kotlin/libraries/compose-", $name, ".kt"),
            text: concat!(
                "package androidx.compose.foundation.", $package, "\n",
                "interface ", $scope, "\nprivate typealias Scope = ", $scope, "\n",
                $("fun ", $layout, "(vararg any: Any?, content: Scope.() -> Unit)\n",)*
                include_str!("lazy.kt")
            ),
        }
    };
}

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "kotlin/libraries/compose-runtime.kt", text: include_str!("runtime.kt") },
        Stub { path: "kotlin/libraries/compose-saveable.kt", text: include_str!("saveable.kt") },
        Stub { path: "kotlin/libraries/compose-test.kt", text: include_str!("test.kt") },
        lazy!("list", "lazy", "LazyListScope", "LazyColumn", "LazyRow"),
        lazy!("grid", "lazy.grid", "LazyGridScope", "LazyVerticalGrid", "LazyHorizontalGrid"),
        lazy!(
            "staggered-grid",
            "lazy.staggeredgrid",
            "LazyStaggeredGridScope",
            "LazyVerticalStaggeredGrid",
            "LazyHorizontalStaggeredGrid"
        ),
    ],
    conventions: &[Convention::passive(
        &["androidx.compose.runtime"],
        "{Composable,Immutable,Stable,*Composable}",
    )],
    ..Framework::EMPTY
};
