
// `Scope` is that of a list or of a grid.
fun <T> Scope.items(
    items: Iterable<T>, key: (T) -> Any = {}, contentType: (T) -> Any = {}, span: (T) -> Any = {}, itemContent: (T) -> Unit,
)
fun <T> Scope.itemsIndexed(
    items: Iterable<T>, key: (Int, T) -> Any = {}, contentType: (Int, T) -> Any = {}, span: (Int, T) -> Any = {},
    itemContent: (Int, T) -> Unit,
)
