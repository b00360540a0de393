package sync

func OnceValue[F any](compute F) F
func OnceValues[F any](compute F) F
