# What a stub can say besides types. `semantics/markers.rs` gives each its meaning.

class FieldPath[T]:
    __row__: T

def members_of(key): ...
def linked(key): ...
