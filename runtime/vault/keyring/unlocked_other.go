//go:build !linux

package keyring

import "context"

func readUnlocked(context.Context, string) (value []byte, ok bool) { return nil, false }
