//! The quick parser against tree-sitter.

use super::{parse, tokens};
use crate::quick::comparing;

const SAMPLE: &str = r#"// A header.
package shop

import "fmt"
import ( . "a"; _ "b"
	c `d` )

const ( A, B uint8 = iota, 0x1F /* within */ ; C
)
var ( x, y = 1.5e-3, 'a' // after
	z [2 * N]chan<- func(int, ...string) (n int, err error)
)
type ( Id = a.Id; Grid [N][]*int )
type Set[K comparable, V ~int | ~string,] map[K]<-chan (V)
type Cart struct {
	*Base; a.Log; Set[int, a.B]
	id, size int `json:"id"`
	rows []struct{} "a\n\x41\101\u00e9b"
}
type Sink interface { io.Closer; Put(a, b int, c ...Id) error; int | []byte }

func external(a.B, *T, Set[K])
func (c *Cart[T]) Total(rows [2]int, _ func() T) (sum int) {
outer:
	for i, n := 0, len(rows); i < n && !done || -i >= 017; i++ {
		if v, ok := c.rows[i].id.(*a.B); ok { continue outer } else if v == nil { break } else { goto end }
		sum += rows[i]<<2 | 1_000 &^ 0b11 % 2i
	}
	for key := range (Cart{}).rows { grid[key][0]--; c.out <- &Cart{id: 1, rows: {{true}, {},}} }
	for range []int{1, 2} { defer func(a int) int { return a }(*p) }
	for ; ; {}
	for x != y { go run(rows[1:], rows[:2:3], []byte(""), (*[2]int)(p), (*T)(p), rows...) }
	switch n := make([]int, 0, 1); len(n) {
	case 1, 2: fallthrough

	case 3:
	default:
		var local = new(a.B)
	}
	switch v := c.id.(type) { case nil, []int: use(v); default: }
	select {
	case v, ok := <-in: return
	case out <- [...]string{0: ``}:
	case <-a.Set[int]{}.done:
	}
	{ _ = map[string]interface{}{"a": interface{}(false), "b": struct{ a int }{1}} }
end:
}
func Sum[T any](all ...T) {}
"#;

#[test]
fn everyday_syntax_gives_the_same_tree() {
    assert_eq!(comparing::difference(parse, SAMPLE), Some(None));
}

#[test]
fn a_text_that_lacks_or_repeats_a_token_is_left_alone_or_gives_the_same_tree() {
    assert_eq!(comparing::when_garbled(parse, &tokens::of(SAMPLE).unwrap()), [""; 0]);
}

#[test]
#[ignore = "it reads the Go files under the folder in SOURCES"]
fn a_whole_project_gives_the_same_trees() {
    comparing::assert_same_in_project(parse, "go");
}
