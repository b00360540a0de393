package slices

import "iter"

func All[E any](items []E) iter.Seq2[int, E]
func AppendSeq[S any](items S, more any) S
func Backward[E any](items []E) iter.Seq2[int, E]
func Chunk[S any](items S, size int) iter.Seq[S]
func Clip[S any](items S) S
func Clone[S any](items S) S
func Collect[E any](items iter.Seq[E]) []E
func Compact[S any](items S) S
func CompactFunc[S any](items S, equal any) S
func Concat[S any](parts ...S) S
func Delete[S any](items S, start, end int) S
func DeleteFunc[S any](items S, test any) S
func Grow[S any](items S, count int) S
func Insert[S any](items S, index int, more ...any) S
func Max[E any](items []E) E
func MaxFunc[E any](items []E, compare any) E
func Min[E any](items []E) E
func MinFunc[E any](items []E, compare any) E
func Repeat[S any](items S, count int) S
func Replace[S any](items S, start, end int, more ...any) S
func Sorted[E any](items iter.Seq[E]) []E
func SortedFunc[E any](items iter.Seq[E], compare any) []E
func SortedStableFunc[E any](items iter.Seq[E], compare any) []E
func Values[E any](items []E) iter.Seq[E]
