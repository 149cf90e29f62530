//go:build !cgo

package store

const cgo = false

func damaged(error) bool { return false }
