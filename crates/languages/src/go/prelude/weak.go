package weak

type Pointer[T any] struct{}

func Make[T any](value *T) Pointer[T]
func (p Pointer[T]) Value() *T
