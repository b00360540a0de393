package cmp

func Compare(left, right any) int
func Or[T any](values ...T) T
