// The predeclared names, and the containers that Go spells with syntax. A container's `__key` is the
// first variable of a range over it, and its `__element` is what indexing or receiving gives.
package builtin

type __Slice[E any] struct {
	__key     int
	__element E
}

type __Map[K any, V any] struct {
	__key     K
	__element V
}

type __Channel[E any] struct {
	__key     E
	__element E
}

type string struct {
	__key     int
	__element byte
}

type (
	any        interface{}
	comparable interface{}
	error      interface{ Error() string }
	bool       struct{}
	int        struct{ __key int }
	int8       struct{}
	int16      struct{}
	int32      struct{}
	int64      struct{}
	uint       struct{}
	uint8      struct{}
	uint16     struct{}
	uint32     struct{}
	uint64     struct{}
	uintptr    struct{}
	float32    struct{}
	float64    struct{}
	complex64  struct{}
	complex128 struct{}
	byte       = uint8
	rune       = int32
)

func append[S any](items S, more ...any) S
func cap(container any) int
func copy(to, from any) int
func len(container any) int
func max[T any](values ...T) T
func min[T any](values ...T) T
func recover() any
