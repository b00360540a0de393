//! Android and Jetpack: view models and observable data, and what the system or generated code calls.

use crate::conventions::Convention;
use crate::{Framework, Stub};

macro_rules! stub {
    ($package:literal, $text:literal) => {
        Stub {
            path: concat!("kotlin/libraries/androidx.", $package, ".kt"),
            text: concat!("package androidx.", $package, "\n", $text),
        }
    };
}

const LIBRARIES: &[&str] = &["android", "androidx"];

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "kotlin/libraries/androidx.lifecycle.kt", text: include_str!("lifecycle.kt") },
        stub!("activity", "fun <T> Any.viewModels(vararg any: Any?): Lazy<T>"),
        stub!(
            "fragment.app",
            "fun <T> Any.viewModels(vararg any: Any?): Lazy<T>\nfun <T> Any.activityViewModels(vararg any: Any?): Lazy<T>"
        ),
        stub!("hilt.navigation.compose", "fun <T> hiltViewModel(vararg any: Any?): T"),
        stub!(
            "lifecycle.compose",
            "fun <T> kotlinx.coroutines.flow.Flow<T>.collectAsStateWithLifecycle(vararg any: Any?): \
             androidx.compose.runtime.State<T>"
        ),
        stub!("lifecycle.viewmodel.compose", "fun <T> viewModel(vararg any: Any?): T"),
    ],
    conventions: &[
        Convention::members(LIBRARIES, "*.{java,kt}", "CREATOR"),
        Convention::implements(&["androidx.room"], "{Database,Entity}"),
        Convention::passive(
            &["androidx.annotation"],
            "{*Res,*Thread,*Range,Color*,Requires*,Visible*,CallSuper,NonNull,Nullable}",
        ),
    ],
    ..Framework::EMPTY
};
