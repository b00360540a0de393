package unique

type Handle[T any] struct{}

func Make[T any](value T) Handle[T]
func (h Handle[T]) Value() T
